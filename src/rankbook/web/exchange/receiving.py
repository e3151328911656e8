"""A signed file that was dropped on Import or on an event: who sent it, what it holds, and who its children are."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.advice import returned
from rankbook.club.book.events import latest_events
from rankbook.club.book.importing import uploads
from rankbook.club.exchange import receiving
from rankbook.club.exchange.children import questions
from rankbook.club.exchange.identity import Trust, check_key, trust_in
from rankbook.formats.exchange import EntryList, Letter, Notice, is_exchange_file, read_letter
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.exchange.contents import contents
from rankbook.web.exchange.forms import TakingForm
from rankbook.web.imports.review import ReviewForm
from rankbook.web.shell.access import actor_of, needs, signed_in
from rankbook.web.shell.asking import number
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.notices import refusals_told, tell


@needs(Right.ORGANISE)
def receive(request: HttpRequest, key: UUID) -> HttpResponse:
    """Several files come up one after another. One that is refused, or has nothing new, is passed over."""
    if not (upload := uploads.find(signed_in(request).pk, key)):
        messages.info(request, _("That file has been taken, or has expired. If it is not in the book, send it again."))
        return redirect("imports:index")
    place, event = upload.answers.get("place", 0), number(request.GET.get("event", "")) or None
    if request.method == "POST" and request.POST.get("place") != str(place):
        return redirect(request.get_full_path())  # these answers are about the file before
    name, taken, is_advice = upload.names[place], receiving.Taken([]), False
    with refusals_told(request):
        if not is_exchange_file(content := upload.content(place)):
            raise Refusal(Reason("exchange.other_file", name=name))
        check_key((letter := read_letter(content, name)).sender)
        if why := receiving.nothing_new(letter, event):
            tell(request, messages.INFO, [why])
        elif "skip" not in request.POST:
            outcome = _ask(request, letter, name, event, place)
            if isinstance(outcome, HttpResponse):
                return outcome
            tell(request, messages.SUCCESS, (taken := outcome).notes)
            is_advice = isinstance(letter.content, Notice) and letter.content.topic == returned.TOPIC
    if place + 1 < len(upload.names):
        upload.answers["place"] = place + 1
        upload.save()
        return redirect(request.get_full_path())
    upload.discard()
    if is_advice:
        return redirect("advice:received")
    if event and taken.event in (None, event):
        return redirect("events:entries", event)
    return redirect("awards:event", taken.event) if taken.event else redirect("imports:index")


def _ask(
    request: HttpRequest, letter: Letter, name: str, event: int | None, place: int
) -> HttpResponse | receiving.Taken:
    file, trust = letter.content, trust_in(letter.sender)
    form = TakingForm(posted(request), is_trusted=trust is Trust.TRUSTED)
    review = ReviewForm(posted(request), {} if isinstance(file, Notice) else questions(letter.sender, file.numbered))
    del review.fields["guests"]
    context: dict[str, Any] = {"title": _("A file from %(sender)s") % {"sender": letter.sender.title}}
    if isinstance(file, EntryList):
        hosting = latest_events().filter(day__isnull=False, closed=False)
        context |= {"hosting": hosting, "event": hosting.filter(id=event or 0).first()}
    if all([form.is_valid(), review.is_valid()]):
        with refusals(form):
            replies = receiving.Replies(form.cleaned_data.get("trust", False), review.answers(), event=event)
            return receiving.receive(actor_of(request), letter, name, replies)
    context |= {"letter": letter, "form": form, "review": review, "place": place, "trust": trust}
    return render(request, "exchange/receive.html", context | contents(file))
