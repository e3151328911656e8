"""The federations' files of any event, and finishing one that was not run here."""

from datetime import date
from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify

from rankbook.club.accounts.rights import Right
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow
from rankbook.club.book.records import event_record
from rankbook.club.events import closing, federation
from rankbook.model.reasons import Refusal
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament
from rankbook.web.events.pages import event_page
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.notices import refusals_told


@needs(Right.ORGANISE)
def index(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(EventRow, pk=pk)
    if hasattr(event, "day"):
        return redirect("events:finish", pk)
    if request.method == "POST":
        with refusals_told(request):
            (closing.reopen if "reopen" in request.POST else closing.close)(actor_of(request), pk)
        return redirect("events:files", pk)
    tournament, rules = _tournament(event)
    return event_page(request, event, "files", "files", files=listed(tournament, rules) if tournament.games else [])


@needs(Right.ORGANISE)
def download(request: HttpRequest, pk: int, format: str) -> FileResponse | HttpResponse:
    tournament, rules = _tournament(get_object_or_404(EventRow, pk=pk))
    if (kind := federation.FILES[tournament.sport].get(format)) is None:
        raise Http404
    section, champions_by = request.GET.get("section"), rules if "champions" in request.GET else None
    with refusals_told(request):
        written = federation.federation_file(tournament, format, section=section, champions_by=champions_by)
        words = (slugify(word or "", allow_unicode=True)[:60] for word in (tournament.event.name, section))
        part = "champions" if champions_by else "results"
        return file_named(written.data, *filter(None, words), part, ending=kind.ending)
    return redirect("events:files", pk)


def listed(tournament: Tournament, rules: CgaSettings | None) -> list[dict[str, Any]]:
    """For `file_list.html`. Each format with what it cannot hold, or why it cannot be written."""
    files = []
    for format, kind in federation.FILES[tournament.sport].items():
        parts, notes = federation.parts(tournament, format), []
        for section in [None] if None in parts else parts:
            try:
                found: Any = federation.federation_file(tournament, format, section=section).notes
            except Refusal as refusal:
                found = refusal.problems[:5]
            notes += [note for note in found if note not in notes]
        champions = federation.has_champions(tournament, rules)
        files.append({"format": format, "name": kind.title, "notes": notes, "parts": parts, "champions": champions})
    return files


def _tournament(event: EventRow) -> tuple[Tournament, CgaSettings | None]:
    """With the rules of its rank groups, if it has any."""
    if event.is_loose:
        raise Http404
    tournament = Tournament.of(event_record(event.id), event.id)
    rulebook = rulebook_on(None, tournament.first_day or date.max)
    return tournament, system_of(tournament).group_rules(rulebook.settings if rulebook else None)
