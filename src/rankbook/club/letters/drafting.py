"""What there is to tell each family today, who has heard it already, and the words. Nothing here changes the book."""

import hmac
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from rankbook.club.awards.models import Certificate
from rankbook.club.awards.status import rank_awards, title_awards
from rankbook.club.book.club import the_club
from rankbook.club.book.models import Club, Guardian, PlayerRow
from rankbook.club.config import public_url
from rankbook.club.database import snapshot
from rankbook.club.fees import accounts
from rankbook.club.letters.models import Letter, OptOut, Subject
from rankbook.club.outbox.smtp import is_address
from rankbook.club.publishing.families import Family, families, household_key
from rankbook.club.publishing.site import family_address, the_site
from rankbook.documents.certificates import rank_in_full
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.wording import say

_LATELY_ISSUED, _LATELY_EARNED = timedelta(days=30), timedelta(days=90)
"""Both, since a history that is imported and issued in one go is no news."""


class Mailing(NamedTuple):
    """What a teacher asks for."""

    players: Collection[PlayerId]
    subjects: Collection[Subject] = tuple(Subject)
    event: EventId | None = None
    """Whose certificates are told of. With none, the recent ones."""
    is_reminder: bool = False
    """It goes also to those who have had all of it."""


class Addressee(NamedTuple):
    name: str
    address: str
    """As it was typed, so perhaps none that can be written to."""
    language: str
    recipient: str


@dataclass
class Tidings:
    """What there is to tell one family."""

    family: Family
    children: list[PlayerRow]
    """Those of them whom the teacher chose."""
    contacts: list[Addressee]
    language: str
    has_link: bool = False
    """Their link is told, and is made first if they have none."""
    link: str = ""
    certificates: list[Certificate] = field(default_factory=list)
    doubtful: bool = False
    """One is left out, since the results no longer support it."""
    withheld: set[int] = field(default_factory=set)
    fees: list[accounts.Fee] = field(default_factory=list)

    @property
    def marks(self) -> set[str]:
        """One for each thing told. It changes with the link, with an amount, and when a certificate is paid for."""
        links = [f"link {sha256(self.link.encode()).hexdigest()[:16]}"] if self.has_link else []
        fees = (f"fee {fee.id} {fee.due}" for fee in self.fees if fee.due)
        return {*links, *map(self.mark_of, self.certificates), *fees}

    def mark_of(self, certificate: Certificate) -> str:
        return f"certificate {certificate.id}{' unpaid' * (certificate.id in self.withheld)}"


class Standing(StrEnum):
    """Whether an address is written to, or why not."""

    READY = "ready"
    WAITING = "waiting"
    TOLD = "told"
    NOTHING = "nothing"
    OPTED_OUT = "opted out"
    BAD_ADDRESS = "bad address"


@dataclass
class LetterDraft:
    """For one address, however many guardians, children and households share it."""

    contact: Addressee
    tidings: list[Tidings] = field(default_factory=list)
    standing: Standing = Standing.READY
    trouble: Reason | None = None
    """Why its last letter has not arrived."""

    @property
    def marks(self) -> set[str]:
        return {mark for each in self.tidings for mark in each.marks}

    @property
    def children(self) -> list[PlayerId]:
        return [child.id for each in self.tidings for child in each.children]

    def leave_out(self, heard: Collection[str]) -> None:
        """A certificate is announced once. The link and what is due bear repeating in a letter that has other news."""
        self.tidings = [
            replace(each, certificates=[it for it in each.certificates if each.mark_of(it) not in heard])
            for each in self.tidings
        ]


class MailingPreview(NamedTuple):
    tidings: list[Tidings]
    drafts: dict[str, LetterDraft]
    """By recipient."""
    stamp: str
    """Differs once anything that it shows would, and after any letter to those who are ready."""
    last_letter: int

    @property
    def ready(self) -> list[LetterDraft]:
        return [draft for draft in self.drafts.values() if draft.standing == Standing.READY]


def recipient_of(address: str, club: Club) -> str:
    return hmac.new(club.salt.bytes, address.strip().lower().encode(errors="replace"), "sha256").hexdigest()


def links_work_at_home() -> bool:
    return the_site().families or bool(public_url())


def preview(mailing: Mailing) -> MailingPreview:
    """More families take no more queries."""
    with snapshot():
        drafts = drafts_of(tidings := tidings_of(mailing))
        stopped = set(OptOut.objects.values_list("recipient", flat=True))
        sent: dict[str, set[str]] = defaultdict(set)
        waiting: dict[str, set[str]] = defaultdict(set)
        latest: dict[str, int] = {}
        columns = "id", "recipient", "told", "sent", "message__due", "message__stored_trouble"
        letters = Letter.objects.filter(recipient__in=drafts).order_by("id")
        for id, recipient, told, when, due, trouble in letters.values_list(*columns):
            if when or due:
                (sent if when else waiting)[recipient].update(told)
            latest[recipient], drafts[recipient].trouble = id, trouble and Reason.from_json(trouble)
    for recipient, draft in drafts.items():
        marks = draft.marks
        new = marks if mailing.is_reminder else marks - sent[recipient]
        if not is_address(draft.contact.address):
            draft.standing = Standing.BAD_ADDRESS
        elif recipient in stopped:
            draft.standing = Standing.OPTED_OUT
        elif not new:
            draft.standing = Standing.TOLD if marks else Standing.NOTHING
        elif new <= waiting[recipient]:
            draft.standing = Standing.WAITING
        elif not mailing.is_reminder:
            draft.leave_out(sent[recipient] | waiting[recipient])
    shown = [
        (recipient, draft.contact.language, draft.children, sorted(draft.marks), latest.get(recipient))
        for recipient, draft in drafts.items()
        if draft.standing == Standing.READY
    ]
    return MailingPreview(tidings, drafts, sha256(repr(shown).encode()).hexdigest(), max(latest.values(), default=0))


def drafts_of(tidings: Iterable[Tidings]) -> dict[str, LetterDraft]:
    drafts: dict[str, LetterDraft] = {}
    for each in tidings:
        for contact in each.contacts:
            drafts.setdefault(contact.recipient, LetterDraft(contact)).tidings.append(each)
    return drafts


def waiting_letters() -> QuerySet[Letter]:
    return Letter.objects.filter(sent=None, message__due__isnull=False)


def tidings_of(mailing: Mailing) -> list[Tidings]:
    """Certificates are those of the chosen children. The link and the fees are the whole household's."""
    chosen, club, site = set(mailing.players), the_club(), the_site()
    found = families(chosen)
    guardians: dict[int, list[Guardian]] = defaultdict(list)
    for guardian in Guardian.objects.filter(household__in=[household_key(each.children[0]) for each in found]):
        guardians[guardian.household_id].append(guardian)
    fees: dict[int, list[accounts.Fee]] = defaultdict(list)
    if {Subject.FEES, Subject.CERTIFICATES} & set(mailing.subjects):
        for fee in accounts.open_fees([child.id for each in found for child in each.children]):
            fees[household_key(fee.player)].append(fee)
    issued, doubtful = _certificates(mailing)
    has_link = Subject.LINK in mailing.subjects and links_work_at_home()

    def tidings(family: Family) -> Tidings:
        home, children = household_key(family.children[0]), [it for it in family.children if it.id in chosen]
        return Tidings(
            family,
            children,
            _contacts(guardians[home], children, club),
            next((each.language for each in guardians[home] if each.language), club.language),
            has_link,
            family_address(family.links[0], site, public_url()) if has_link and family.links else "",
            [each for child in children for each in issued[child.id]],
            any(child.id in doubtful for child in children),
            accounts.withheld(fees[home]),
            fees[home] if Subject.FEES in mailing.subjects and any(fee.due for fee in fees[home]) else [],
        )

    return [tidings(family) for family in found]


def _contacts(guardians: list[Guardian], children: list[PlayerRow], club: Club) -> list[Addressee]:
    """The guardians' addresses. If they have none, those in the children's details, where a sheet puts a parent's."""
    typed = [(each.name, each.email, each.language) for each in guardians if each.email]
    language = next((each.language for each in guardians if each.language), "")
    sharing = defaultdict(list)
    for each in typed or [("", child.email, language) for child in children if child.email]:
        sharing[recipient_of(each[1], club)].append(each)
    return [
        Addressee(
            same[0][0] if len(same) == 1 else "",
            same[0][1].strip(),
            next((language for *_, language in same if language), club.language),
            recipient,
        )
        for recipient, same in sharing.items()
    ]


def _certificates(mailing: Mailing) -> tuple[dict[PlayerId, list[Certificate]], set[PlayerId]]:
    """Those that stand and are not flagged; and the children who have one that is."""
    found: dict[PlayerId, list[Certificate]] = defaultdict(list)
    if Subject.CERTIFICATES not in mailing.subjects:
        return found, set()
    now = timezone.now()
    recent = Q(issued__gte=now - _LATELY_ISSUED, date__gte=now.date() - _LATELY_EARNED)
    wanted = Q(event=mailing.event) if mailing.event else recent
    standing = Certificate.objects.filter(wanted, player__in=mailing.players, revoked=None)
    rows = list(standing.select_related("event").order_by("date", "id"))
    if not mailing.event:  # the latest Go certificate and the latest diploma
        rows = list({(each.player_id, each.rank is None): each for each in rows}.values())
    events, titled = {it.event_id for it in rows if it.rank}, {it.player_id for it in rows if not it.rank}
    lines = [*(rank_awards(events).lines if events else ()), *(title_awards(titled) if titled else ())]
    flagged = {line.certificate.id for line in lines if line.certificate and line.flag}
    for each in rows:
        if each.id not in flagged:
            found[each.player_id].append(each)
    return found, {each.player_id for each in rows if each.id in flagged}


def heading(draft: LetterDraft, club: Club) -> str:
    """It names no child, since the outbox keeps it."""
    if any(each.certificates for each in draft.tidings):
        subject = Reason("letters.certificate_subject")
    elif any(each.has_link for each in draft.tidings):
        subject = Reason("letters.link_subject")
    else:
        subject = Reason("letters.fees_subject")
    return say(Reason("mail.subject", club=club.name or "Rankbook", subject=subject), draft.contact.language)


def mail_text(draft: LetterDraft, club: Club, attached: Collection[int], stop_link: str = "") -> str:
    """`attached` are the ids of the certificates that go with it."""
    name = draft.contact.name if len(draft.tidings) == 1 else ""
    paragraphs: list[Iterable[Reason | str]] = [
        [Reason("letters.dear", name=name) if name else Reason("letters.hello")],
        *(paragraph for each in draft.tidings for paragraph in _paragraphs(each, club, attached)),
        [club.name],
        [Reason("letters.stop_by_link"), stop_link] if stop_link else [Reason("letters.stop_by_reply")],
    ]
    return _text(paragraphs, draft.contact.language)


def chat_text(tidings: Tidings, club: Club) -> str:
    return _text([[Reason("letters.hello")], *_paragraphs(tidings, club, ()), [club.name]], tidings.language)


def _paragraphs(tidings: Tidings, club: Club, attached: Collection[int]) -> Iterator[list[Reason | str]]:
    names = {child.id: child.printed_name(given_first=club.given_first) for child in tidings.family.children}
    for each in tidings.certificates:
        name, event = names[each.player_id], each.event.name
        if each.rank:
            earned = Reason("letters.rank", name=name, rank=rank_in_full(each.rank), event=event)
        else:
            earned = Reason("letters.title", name=name, title=each.title, event=event)
        unpaid = Reason("letters.once_paid") if each.id in tidings.withheld else None
        yield [sentences(earned, Reason("letters.attached") if each.id in attached else unpaid)]
    if tidings.fees:
        totals = accounts.totals(tidings.fees)
        yield [
            Reason("letters.due", due=totals.due),
            *(_fee_line(fee, names[fee.player.id]) for fee in tidings.fees if fee.due),
            *([Reason("letters.refund", refund=totals.to_refund)] if totals.is_owed else []),
        ]
    if tidings.has_link:
        link = tidings.link or Reason("letters.link_to_come")
        yield [Reason("letters.link", names=tuple(names.values())), link, Reason("letters.keep_link")]


def _fee_line(fee: accounts.Fee, name: str) -> Reason:
    if fee.is_entry:
        return Reason("letters.entry_fee", name=name, event=fee.event.name, due=fee.totals.due)
    return Reason("letters.certificate_fee", name=name, event=fee.event.name, due=fee.totals.due)


def _text(paragraphs: Iterable[Iterable[Reason | str]], language: str) -> str:
    worded = ("\n".join(it if isinstance(it, str) else say(it, language) for it in lines) for lines in paragraphs)
    return "\n\n".join(filter(None, worded))
