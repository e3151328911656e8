"""Writing to the families of a class or an event: the preview, the messages for a chat, and opting out."""

from collections import Counter
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, to_language

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import Club
from rankbook.club.config import public_url
from rankbook.club.letters import drafting, sending
from rankbook.club.letters.drafting import LetterDraft, Mailing, Standing, Tidings
from rankbook.club.letters.models import Letter, Subject
from rankbook.club.outbox.smtp import mail_server
from rankbook.club.publishing.families import give_missing_links
from rankbook.club.publishing.site import the_site
from rankbook.club.publishing.web_space import web_space
from rankbook.web.family.audience import Audience
from rankbook.web.shell.access import actor_of, needs, public
from rankbook.web.shell.asking import page_of
from rankbook.web.shell.club import club_of, usage_of
from rankbook.web.shell.errors import error_page
from rankbook.web.shell.words import refusals_told

_STANDINGS = {
    Standing.READY: (gettext_lazy("To be sent"), "info"),
    Standing.WAITING: (gettext_lazy("On its way"), "gold"),
    Standing.TOLD: (gettext_lazy("Sent already"), "good"),
    Standing.NOTHING: (gettext_lazy("Nothing to tell"), ""),
    Standing.OPTED_OUT: (gettext_lazy("Wants no letters"), ""),
    Standing.BAD_ADDRESS: (gettext_lazy("Not an e-mail address"), "bad"),
}


class MailingForm(forms.Form):
    to = forms.ChoiceField(label=gettext_lazy("To the families of"))
    about = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Tell them"), coerce=Subject, required=False, widget=forms.CheckboxSelectMultiple
    )
    again = forms.BooleanField(
        label=gettext_lazy("Send it also to those who have had it"),
        help_text=gettext_lazy("As a reminder, or for a family that has lost its letter."),
        required=False,
    )

    def __init__(self, request: HttpRequest, audience: Audience) -> None:
        """Until the form has been used, all that the club has to tell is ticked."""
        uses, subjects = usage_of(request), {Subject.LINK: _("Their link")}
        if uses.awards:
            subjects[Subject.CERTIFICATES] = _("A new certificate")
        if uses.fees:
            subjects[Subject.FEES] = _("What is due")
        asked = request.GET.getlist("about") if "chosen" in request.GET else subjects
        about = [each for each in subjects if each in asked]
        super().__init__(initial={"to": audience.key, "about": about, "again": "again" in request.GET})
        self.fields["to"].choices = audience.choices()  # type: ignore[attr-defined]
        self.fields["about"].choices = list(subjects.items())  # type: ignore[attr-defined]
        self.mailing = Mailing(audience.players, about, audience.event, "again" in request.GET)
        if not mail_server():
            del self.fields["again"]


@dataclass(frozen=True)
class ShownLetter:
    draft: LetterDraft
    label: Any
    tone: str
    heading: str
    text: str

    @property
    def language(self) -> str:
        return to_language(self.draft.contact.language)


@needs(Right.ORGANISE)
def write(request: HttpRequest) -> HttpResponse:
    form = MailingForm(request, audience := Audience(request))
    if request.method == "POST":
        asked = request.GET.copy()
        with refusals_told(request):
            _act(request, form.mailing)
            if request.POST.get("act") == "send":  # or the same reminders would be ready again
                asked.pop("again", None)
        return redirect(f"{request.path}?{asked.urlencode()}")
    club, has_mail, seen = club_of(request), bool(mail_server()), drafting.preview(form.mailing)
    reached = {Standing.READY, Standing.WAITING, Standing.TOLD} if has_mail else set()

    def needs_chat(tidings: Tidings) -> bool:
        standings = {seen.drafts[it.recipient].standing for it in tidings.contacts}
        return bool(tidings.marks) and not standings & reached and standings != {Standing.OPTED_OUT}

    def has_trouble(tidings: Tidings) -> bool:
        return tidings.doubtful or any(seen.drafts[it.recipient].trouble for it in tidings.contacts)

    def row(tidings: Tidings) -> dict[str, Any]:
        drafts = [seen.drafts[each.recipient] for each in tidings.contacts]
        drafts = [draft for draft in drafts if has_mail or draft.standing == Standing.OPTED_OUT]
        can_copy = tidings.marks and (tidings.link or not tidings.has_link)
        return {
            "tidings": tidings,
            "letters": [_shown(draft, club) for draft in drafts],
            "needs_chat": needs_chat(tidings),
            "chat": drafting.chat_text(tidings, club) if can_copy else "",
        }

    page = page_of(
        request, sorted(seen.tidings, key=lambda it: (not has_trouble(it), not needs_chat(it), not it.marks))
    )
    counts = Counter(draft.standing for draft in seen.drafts.values())
    context = {
        "title": _("Write to families"),
        "form": form,
        "audience": audience,
        "has_mail": has_mail,
        "page": page,
        "rows": [row(each) for each in page],
        "stamp": seen.stamp,
        "ready": counts[Standing.READY],
        "sample": _shown(seen.ready[0], club) if has_mail and seen.ready else None,
        "others": [(_STANDINGS[it][0], counts[it]) for it in Standing if counts[it] and it != Standing.READY],
        "unreached": sum(map(needs_chat, seen.tidings)),
        "linkless": sum(each.has_link and not each.link for each in seen.tidings),
        "waiting": drafting.waiting_letters().count(),
        "published_by_hand": the_site().families and not web_space().destination,
        "no_link_at_home": Subject.LINK in form.mailing.subjects and not drafting.links_work_at_home(),
    }
    return render(request, "family/write.html", context)


def _act(request: HttpRequest, mailing: Mailing) -> None:
    actor = actor_of(request)
    match request.POST.get("act"):
        case "send":
            if count := sending.write_letters(actor, mailing, request.POST.get("stamp", "").replace("\0", "")):
                text = ngettext("%(count)s letter is on its way.", "%(count)s letters are on their way.", count)
                messages.success(request, text % {"count": count})
            else:
                messages.info(request, _("These letters have been written already. Nobody gets one twice."))
        case "call-back":
            count = sending.call_back(actor)
            text = ngettext("%(count)s letter is called back.", "%(count)s letters are called back.", count)
            messages.success(request, text % {"count": count})
        case "links":
            give_missing_links(actor, mailing.players)


def _shown(draft: LetterDraft, club: Club) -> ShownLetter:
    text = ""
    if draft.standing in (Standing.READY, Standing.WAITING):
        attached = [it.id for each in draft.tidings for it in each.certificates if it.id not in each.withheld]
        text = drafting.mail_text(draft, club, attached, f"{url}/letters/…" if (url := public_url()) else "")
    return ShownLetter(draft, *_STANDINGS[draft.standing], drafting.heading(draft, club), text)


@public
def opt_out(request: HttpRequest, key: UUID) -> HttpResponse:
    """Opening it changes nothing, since mail services open links to scan them."""
    if not (letter := Letter.objects.filter(key=key).first()):
        return error_page(request, 404, _("This link does not work"), _("Reply to the letter instead."))
    if request.method == "POST":
        sending.answer_letter(letter, opted_out=request.POST.get("act") != "resume")
        return redirect("family:opt-out", key)
    context = {"title": _("Letters to your family"), "stopped": sending.has_opted_out(letter.recipient)}
    return render(request, "family/opt_out.html", context)
