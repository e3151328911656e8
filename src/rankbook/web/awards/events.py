"""One event's certificates: who gets what, their names, and the champions' ratings."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards import champions as dan
from rankbook.club.awards import issuing, printing
from rankbook.club.awards.holders import by_school
from rankbook.club.awards.models import EventHost
from rankbook.club.awards.status import State, event_awards
from rankbook.club.book.lists import editions_of
from rankbook.club.book.models import EventRow
from rankbook.documents.certificates import looks_odd
from rankbook.documents.typesetting import unprintable
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.model.reasons import Refusal
from rankbook.web.awards.certificates import way_back
from rankbook.web.awards.forms import SheetForm, names_form, ratings_form
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import say, sport_of


@needs(Right.ORGANISE)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    event, awards = get_object_or_404(EventRow, pk=pk), event_awards(pk)
    nothing, given_first = awards.having(State.NOTHING), club_of(request).given_first
    earners = [
        (line, line.player.printed_name(given_first=given_first))
        for line in awards.lines
        if line.state not in (State.NOTHING, State.UNPLAYED)
    ]
    return event_page(
        request,
        "awards/event.html",
        event,
        notes=awards.notes,
        earners=earners,
        odd_names=[name for line, name in earners if looks_odd(name) and not line.player.erased],
        all_first_timers=all(line.entitlement and line.entitlement.first_timer for line in awards.lines),
        issued=len(awards.having(State.ISSUED, State.FLAGGED)),
        others=nothing,
        ready=len(awards.having(State.READY)),
        waiting=len(awards.having(State.WAITING)),
        unplayed=awards.having(State.UNPLAYED),
        flagged=awards.having(State.FLAGGED),
        schools=by_school(printing.printable(pk)),
        champions=sum(bool(line.entitlement and line.entitlement.champion) for line in awards.lines),
        lacks_rules=event.sport != "chess" and not editions_of(None),
    )


@needs(Right.ORGANISE)
@require_POST
def issue(request: HttpRequest, pk: int) -> HttpResponse:
    only = request.POST.getlist("line") or None
    try:
        count = len(issuing.issue_event(actor_of(request), pk, final="final" in request.POST, only=only))
    except Refusal as refusal:
        messages.error(request, say(refusal))
        is_a_name = refusal.reason.key == "document.name_unprintable"
        return redirect("awards:names" if is_a_name else "awards:event", pk)
    done = ngettext("Issued %(count)d certificate.", "Issued %(count)d certificates.", count) % {"count": count}
    messages.success(request, done if count else _("Nothing was left to issue."))
    return redirect(way_back(request, reverse("awards:event", args=[pk])))


@needs(Right.ORGANISE)
def pdf(request: HttpRequest, pk: int) -> FileResponse:
    event, school = get_object_or_404(EventRow, pk=pk), request.GET.get("school")
    return file_named(printing.event_pdf(pk, school), event, school, _("certificates"), ending="pdf")


@needs(Right.ORGANISE)
def preview(request: HttpRequest, pk: int) -> FileResponse:
    for line in event_awards(pk).lines:
        if line.key == request.GET.get("line") and line.entitlement and line.entitlement.earned:
            issued = line.certificate if line.state in (State.ISSUED, State.FLAGGED) else None
            drawn = printing.preview_png(issued or issuing.drafted(line.entitlement), line.player)
            return file_named(drawn, line.player.name, ending="png")
    raise Http404


@needs(Right.ORGANISE)
def names(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(EventRow, pk=pk)
    earners = event_awards(pk).having(State.WAITING, State.READY, State.ISSUED, State.FLAGGED)
    lines = list({line.player.id: line for line in earners if not line.player.erased}.values())
    form = names_form(posted(request), [line.player for line in lines], club_of(request))
    if form.is_valid():
        with refusals(form):
            issuing.mend_names(actor_of(request), form.changed_rows())
            messages.success(request, _("The names are saved. Reprint any certificate that is already on paper."))
            return redirect("awards:event", pk)
    missing = unprintable(str(field.value() or "") for field in form)
    rows = [
        (line, fields, any(map(missing.intersection, typed)), any(map(looks_odd, typed)))
        for line in lines
        for fields in [form.row(line.player)]
        for typed in [[str(field.value() or "") for field in fields]]
    ]
    rows.sort(key=lambda row: not (row[2] or row[3]))
    return render(
        request, "awards/names.html", {"title": _("Check the names"), "event": event, "form": form, "rows": rows}
    )


@needs(Right.ORGANISE)
def champions(request: HttpRequest, pk: int) -> HttpResponse:
    event, lines, actor = get_object_or_404(EventRow, pk=pk), dan.champions_of(pk), actor_of(request)
    importing, entered = "import" in request.POST, dan.entered_ratings(pk)
    ratings = [(line.player, entered.get(line.player.id, dan.Rated(None, None))) for line in lines]
    form = ratings_form(None if importing else posted(request), ratings)
    upload = SheetForm(request.POST, request.FILES) if importing else SheetForm()
    if form.is_valid():
        with refusals(form):
            dan.enter_ratings(actor, pk, {player: dan.Rated(*row) for player, row in form.changed_rows().items()})
            messages.success(request, _("The ratings are saved."))
            return redirect("awards:champions", pk)
    if upload.is_valid():
        with refusals(upload, "sheet"):
            file = upload.cleaned_data["sheet"]
            missing = dan.import_ratings(actor, pk, read_sources([], Source.of(file.read(), file.name)))
            messages.success(request, _("The ratings are imported."))
            if missing:
                names = ", ".join(player.name for player in missing)
                messages.warning(request, _("The sheet has no rating for: %(names)s.") % {"names": names})
            return redirect("awards:champions", pk)
    rows = [(line, form.row(line.player), dan.by_the_rating(line)) for line in lines]
    context = {"event": event, "form": form, "upload": upload, "rows": rows}
    return render(request, "awards/champions.html", context | {"title": _("Champions' group")})


def event_page(request: HttpRequest, template: str, event: EventRow, **context: Any) -> HttpResponse:
    """A tab of the event's own page."""
    held_elsewhere = EventHost.objects.filter(event=event).exists
    shared = {"title": event.name, "event": event, "sport": sport_of(event), "held_elsewhere": held_elsewhere}
    return render(request, template, shared | context)
