"""Putting letters in the outbox, and writing each as it leaves, from the book as it is then."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.core.mail import EmailMessage
from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from rankbook.club.awards.holders import Held
from rankbook.club.awards.printing import held_pdf
from rankbook.club.book import signals
from rankbook.club.book.club import the_club
from rankbook.club.book.models import AuditEntry
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import present_players
from rankbook.club.config import public_url
from rankbook.club.database import snapshot
from rankbook.club.letters import drafting
from rankbook.club.letters.drafting import Addressee, LetterDraft, Mailing
from rankbook.club.letters.models import Letter, LetterChild, OptOut, Subject
from rankbook.club.outbox import delivery
from rankbook.club.outbox.failures import NotYet, Withdrawn
from rankbook.club.outbox.models import Message
from rankbook.club.outbox.smtp import mail_server
from rankbook.club.publishing.families import family_of, give_missing_links
from rankbook.club.publishing.site import the_site
from rankbook.club.publishing.web_space import web_space
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal


def write_letters(actor: Actor, mailing: Mailing, stamp: str) -> int:
    """Those of the preview with this stamp, and gives their number: none, if they have been written already.

    They are worked out before the write lock is taken, so that a whole school's hold no result up.
    """
    if not mail_server():
        raise Refusal(Reason("outbox.no_mail"))
    written = Letter.objects.filter(preview=stamp)
    if (seen := drafting.preview(mailing)).stamp != stamp:
        if written.exists():
            return 0
        raise Refusal(Reason("letters.changed"))
    linkless = [it.children[0].id for draft in seen.ready for it in draft.tidings if it.has_link and not it.link]
    if linkless:
        give_missing_links(actor, linkless)
    now = drafting.preview(mailing) if linkless else seen
    previewed, club = {draft.contact.recipient for draft in seen.ready}, the_club()
    drafts = [draft for draft in now.ready if draft.contact.recipient in previewed]
    messages = [
        Message(address=it.contact.address, subject=drafting.heading(it, club), is_letter=True) for it in drafts
    ]
    asked = {"subjects": sorted(mailing.subjects), "event": mailing.event, "is_reminder": mailing.is_reminder}
    letters = [
        Letter(
            message_key=message.key,
            recipient=draft.contact.recipient,
            message=message,
            preview=stamp,
            told=sorted(draft.marks),
            **asked,
        )
        for draft, message in zip(drafts, messages, strict=True)
    ]
    with operation(actor) as op:
        if not letters or written.exists():
            return 0
        children = {child for draft in drafts for child in draft.children}
        overtaken = Letter.objects.filter(id__gt=seen.last_letter, recipient__in=previewed).exists()
        if overtaken or present_players().filter(id__in=children).count() < len(children):
            raise Refusal(Reason("letters.changed"))
        Message.objects.bulk_create(messages)
        LetterChild.objects.bulk_create(
            LetterChild(letter=letter, player_id=child)
            for letter, draft in zip(Letter.objects.bulk_create(letters), drafts, strict=True)
            for child in draft.children
        )
        op.log(Reason("outbox.letters_written", count=len(letters)))
        delivery.call()
    return len(letters)


def call_back(actor: Actor) -> int:
    """Takes every letter that has not left out of the outbox, and gives their number."""
    with operation(actor) as op:
        waiting = Message.objects.filter(id__in=drafting.waiting_letters().values("message"))
        if count := waiting.count():
            waiting.delete()
            op.log(Reason("outbox.letters_called_back", count=count))
    return count


def hold_after_restore() -> None:
    """The letters that were waiting in a backup have most likely left since. The teacher can write them again."""
    waiting = Message.objects.filter(is_letter=True, due__isnull=False)
    waiting.update(due=None, stored_trouble=Reason("letters.restored").to_json())


def contacts_of(player: PlayerId) -> list[tuple[Addressee, OptOut | None]]:
    """The addresses at which this child's family is written to."""
    (tidings,) = drafting.tidings_of(Mailing([child.id for child in family_of(player).children], ()))
    stopped = OptOut.objects.in_bulk([each.recipient for each in tidings.contacts], field_name="recipient")
    return [(each, stopped.get(each.recipient)) for each in tidings.contacts]


def set_opted_out(actor: Actor, player: PlayerId, recipient: str, opted_out: bool) -> None:
    """For one of the addresses of this child's family."""
    with operation(actor):
        if recipient not in {contact.recipient for contact, _ in contacts_of(player)}:
            raise Refusal(Reason("book.not_found"))
        _set_opted_out(actor, player, recipient, opted_out)


def answer_letter(letter: Letter, opted_out: bool) -> None:
    """By the link in it."""
    child = letter.children.order_by("id").values_list("player", flat=True).first()
    _set_opted_out(Actor("a family"), child, letter.recipient, opted_out)


def has_opted_out(recipient: str) -> bool:
    return OptOut.objects.filter(recipient=recipient).exists()


def _set_opted_out(actor: Actor, player: PlayerId | None, recipient: str, opted_out: bool) -> None:
    with operation(actor) as op:
        if opted_out == has_opted_out(recipient):
            return
        if opted_out:
            OptOut.objects.create(recipient=recipient)
            Message.objects.filter(letter__recipient=recipient, sent=None).delete()
        else:
            OptOut.objects.filter(recipient=recipient).delete()
        if player:
            op.log(Reason("outbox.letters_stopped" if opted_out else "outbox.letters_resumed", player=player))


@receiver(delivery.sending_letter)
def _write(message: Message, mail: EmailMessage, **_: Any) -> None:
    with snapshot():
        letter = Letter.objects.filter(message=message).first()
        if not (letter and (draft := _still_to_tell(letter))):
            raise Withdrawn(Reason("letters.withdrawn"))
        _wait_for_site(draft)
        club, attached = the_club(), _attach_certificates(draft, mail)
    stop_link = f"{url}/letters/{letter.key}/" if (url := public_url()) else ""
    mail.subject, mail.body = drafting.heading(draft, club), drafting.mail_text(draft, club, attached, stop_link)
    mail.extra_headers["Content-Language"] = draft.contact.language.replace("_", "-")
    ways = stop_link, (server := mail_server()) and f"mailto:{server.address}?subject=unsubscribe"
    mail.extra_headers["List-Unsubscribe"] = ", ".join(f"<{way}>" for way in ways if way)
    Letter.objects.filter(id=letter.id).update(told=sorted(draft.marks))
    Message.objects.filter(id=message.id).update(subject=mail.subject)


def _still_to_tell(letter: Letter) -> LetterDraft | None:
    """None once the address is no longer that of the children's family, or has heard all that is still true."""
    children = list(letter.children.values_list("player", flat=True))
    tidings = drafting.tidings_of(Mailing(children, [Subject(each) for each in letter.subjects], letter.event))
    for each in tidings:
        each.has_link = bool(each.link)  # one that was withdrawn is not made again
    if not (draft := drafting.drafts_of(tidings).get(letter.recipient)) or has_opted_out(letter.recipient):
        return None
    since = Q(sent__gte=letter.created) if letter.is_reminder else Q(sent__isnull=False)
    told = Letter.objects.filter(since, recipient=letter.recipient).values_list("told", flat=True)
    draft.leave_out(heard := {mark for marks in told for mark in marks})
    return draft if draft.marks - heard else None


def _wait_for_site(draft: LetterDraft) -> None:
    """A link to a page that has yet to be published would seem not to work. Only a web space tells when it is."""
    made = [each.family.links[0].made for each in draft.tidings if each.link]
    if not (made and the_site().families and (space := web_space()).destination):
        return
    made += (
        AuditEntry.objects.filter(action="publishing.site_edited").order_by("-id").values_list("time", flat=True)[:1]
    )
    if not space.published_at or datetime.fromisoformat(space.published_at) < max(made):
        raise NotYet(Reason("letters.not_published"))


def _attach_certificates(draft: LetterDraft, mail: EmailMessage) -> Collection[int]:
    """Those that the family could open on its page."""
    attached = []
    for tidings in draft.tidings:
        children = {child.id: child for child in tidings.children}
        for each in tidings.certificates:
            if each.id not in tidings.withheld:
                with suppress(Refusal):  # a name that no font prints, or a guest's from their own school
                    pdf = held_pdf([Held(each, children[each.player_id], "")])
                    mail.attach(f"{each.serial}.pdf", pdf, "application/pdf")
                    attached.append(each.id)
    return attached


@receiver(delivery.letter_sent)
def _sent(message: Message, **_: Any) -> None:
    Letter.objects.filter(message_key=message.key).update(sent=timezone.now())


@receiver(signals.player_erased)
def _erase(ids: list[PlayerId], **_: Any) -> None:
    """A letter stays for a brother or a sister, if its address is also their family's."""
    for letter in Letter.objects.filter(children__player__in=ids).distinct():
        letter.children.filter(player__in=ids).delete()
        others = drafting.tidings_of(Mailing(list(letter.children.values_list("player", flat=True)), ()))
        if letter.recipient not in drafting.drafts_of(others):
            Message.objects.filter(id=letter.message_id or 0).delete()
            letter.delete()


@receiver(signals.player_exported)
def _export(ids: list[PlayerId], data: dict[str, Any], **_: Any) -> None:
    letters = Letter.objects.filter(children__player__in=ids).distinct().order_by("id")
    data["letters"] = [{"time": it.sent.isoformat(), "about": it.subjects} for it in letters if it.sent]
