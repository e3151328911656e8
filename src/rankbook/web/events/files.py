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
from rankbook.club.federations.ratings import FILE_FOR, chosen_federations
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
    tournament, rules = tournament_of(event)
    return event_page(request, event, "files", "files", files=listed(tournament, rules) if tournament.games else [])


@needs(Right.ORGANISE)
def download(request: HttpRequest, pk: int, format: str) -> FileResponse | HttpResponse:
    tournament, rules = tournament_of(get_object_or_404(EventRow, pk=pk))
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
    """For `file_list.html`. That of the club's own federation comes first."""
    own = FILE_FOR[tournament.sport].get(chosen_federations().get(tournament.sport, ""))
    return [
        described(tournament, rules, format) | {"gaps": len(federation.lacks(tournament, format)), "own": format == own}
        for format in sorted(federation.FILES[tournament.sport], key=lambda format: format != own)
    ]


def described(tournament: Tournament, rules: CgaSettings | None, format: str) -> dict[str, Any]:
    """For `file_links.html`."""
    return {
        "format": format,
        "name": federation.FILES[tournament.sport][format].title,
        "parts": federation.parts(tournament, format),
        "champions": federation.has_champions(tournament, rules),
    }


def tournament_of(event: EventRow) -> tuple[Tournament, CgaSettings | None]:
    """With the rules of its rank groups, if it has any."""
    if event.is_loose:
        raise Http404
    tournament = Tournament.of(event_record(event.id), event.id)
    rulebook = rulebook_on(None, tournament.first_day or date.max)
    return tournament, system_of(tournament).group_rules(rulebook.settings if rulebook else None)
