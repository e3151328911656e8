"""An event's print-outs, on the club's paper and in the reader's language."""

from typing import Any

from django.http import FileResponse, Http404, HttpRequest
from django.utils.text import slugify

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.stationery import style
from rankbook.club.events.pairings import released_pairings
from rankbook.club.events.state import EventState
from rankbook.documents.event_sheets import Sheet, name_cards_pdf, round_pdf
from rankbook.documents.wall_chart import wall_chart_pdf
from rankbook.tournament.draw import Draw
from rankbook.tournament.standings.report import StandingsReport
from rankbook.tournament.teams.standings import team_standings
from rankbook.web.events.overview import prizes_of
from rankbook.web.events.pages import found
from rankbook.web.events.prizes import PrizesForm
from rankbook.web.shell.access import needs
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.words import language

_SHEETS = {"pairings": (Sheet.NAMES, Sheet.TABLES), "slips": (Sheet.SLIPS,)}


@needs(Right.RECORD)
def round_sheet(request: HttpRequest, pk: int, round: int, sheet: str) -> FileResponse:
    state = found(pk)
    if sheet not in _SHEETS or not 1 <= round <= state.released:
        raise Http404
    draw = Draw.of(round, released_pairings(state, round))
    return download(state, round_pdf(state.tournament, draw, _SHEETS[sheet], **_style()), sheet, round)


@needs(Right.RECORD)
def name_cards(request: HttpRequest, pk: int) -> FileResponse:
    state = found(pk)
    return download(state, name_cards_pdf(state.tournament, **_style()), "name-cards")


@needs(Right.RECORD)
def wall_chart(request: HttpRequest, pk: int) -> FileResponse:
    state = found(pk)
    tournament, table = state.tournament, state.standings()
    prizes = PrizesForm(request).tables(tournament, table)
    if state.teams:
        teams = team_standings(state.teams)
        prizes |= {"teams": teams, "boards": prizes_of(state.teams, teams), "clubs": ()}
    return download(state, wall_chart_pdf(StandingsReport(tournament, table, **prizes), **_style()), "wall-chart")


def download(state: EventState, content: bytes, *words: object, ending: str = "pdf") -> FileResponse:
    name = slugify(state.tournament.event.name, allow_unicode=True)[:60] or "event"
    return file_named(content, name, *words, ending=ending)


def _style() -> dict[str, Any]:
    return {"paper": style().paper, "language": language()}
