"""The public forms of an event's standings, the event under way, a ladder and a season's table."""

import re
from dataclasses import replace
from datetime import date, timedelta
from html import escape
from typing import Any

from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from rankbook.club.book.models import EventRow
from rankbook.club.events.closing import event_report
from rankbook.club.events.pairings import released_pairings
from rankbook.club.events.state import EventState, state_of
from rankbook.club.ladders.models import LadderRow
from rankbook.club.ladders.reading import ladder_page
from rankbook.club.seasons.models import SeasonPlan
from rankbook.club.seasons.planning import season_standings
from rankbook.model.games import FORFEITS, UNPAIRED, Result
from rankbook.model.reasons import Refusal
from rankbook.tournament.standings.table import Cell, Row, with_halves
from rankbook.tournament.tournament import Tournament
from rankbook.web.events.cross_table import overview, settled
from rankbook.web.public.drawing import Stencils, joined
from rankbook.web.public.people import People

MOST_ON_A_LADDER = 1000
_ABANDONED_AFTER = timedelta(days=60)
_ICON = re.compile(r'<svg class="icon".*?</svg>')


def events_under_way(today: date) -> QuerySet[EventRow]:
    """From the release of the first round. One that is over stays until the next day, for those who are watching."""
    going = Q(finished=False, last_day__gte=today - _ABANDONED_AFTER) | Q(last_day__gte=today - timedelta(days=1))
    events = EventRow.objects.filter(going, day__rounds__status="released", lesson=None)
    return events.distinct().order_by("finished", "-last_day", "-id")


def event_page(event: EventRow, people: People, pen: Stencils) -> str:
    return pen.render("event", {"title": event.name, "event": event} | _standings(event, people, pen))


def under_way_page(event: EventRow, people: People, pen: Stencils) -> str:
    """Only what is released, and under public names even where the hall's screens show full ones."""
    state = state_of(event.id)
    tables = []
    for seat in () if event.finished else released_pairings(state, state.released):
        white, black = people[seat.white], people[seat.black]
        names = white.name if seat.is_bye else f"{white.name} {black.name}"
        tables.append((seat, names, pen.person(white), pen.person(black), seat.game in state.disputes))
    drawn = _overview(state, people)
    context = {"title": event.name, "event": event, "round": state.released, "tables": tables, "overview": drawn}
    return pen.render("under_way", context | ({} if drawn else _standings(event, people, pen)))


def ladder_html(ladder: LadderRow, people: People, pen: Stencils) -> str:
    shown = ladder_page(ladder, limit=MOST_ON_A_LADDER)
    placed = ((rung.position, people[rung.player.id]) for rung in shown.rungs)
    rungs = [(place, person.name, pen.person(person)) for place, person in placed]
    return pen.render("ladder", {"title": ladder.name, "rungs": rungs, "more": shown.members - len(rungs)})


def season_html(season: SeasonPlan, people: People, pen: Stencils) -> str:
    """Without its prizes, which would tell a child's age, sex or school."""
    table = season_standings(season)
    lines = []
    for row in table.rows:
        person, results = people[row.contender.player], {result.event: result for result in row.results}
        points = [(it := results.get(at)) and (pen.points(it.points), it.counted) for at in range(len(table.events))]
        lines.append((row, person.name, pen.person(person), points))
    events = [people.screened(event) for event in table.events]
    return pen.render("season", {"title": season.name, "season": season, "lines": lines, "events": events})


def _standings(event: EventRow, people: People, pen: Stencils) -> dict[str, Any]:
    try:
        placed = event_report(event)
    except Refusal:  # its words name the players
        placed = None
    if not placed:
        return {}
    tournament, table = placed.tournament, placed.standings
    return {
        "rounds": range(1, table.round + 1),
        "has_head_starts": any(row.score != sum(it.points for it in row.cells) for row in table.rows),
        "divisions": [
            (division.name, joined(_standing(tournament, row, people, pen) for row in division.rows))
            for division in table.divisions
        ],
    }


def _standing(tournament: Tournament, row: Row, people: People, pen: Stencils) -> SafeString:
    marks = [f'<span class="mark {tone}">{sign}</span>' for sign, tone in map(_sign, row.cells)]
    return pen.fill(
        "rows/standing",
        name=people[row.player].name,
        person=pen.person(people[row.player]),
        place=f"{row.place}{'=' * row.shared}",
        is_top=row.place <= 3,
        rank=str(tournament.entries[row.player].rank or ""),
        marks=SafeString("".join(marks)),
        rounds=SafeString("".join(f'<td class="round wide-only">{mark}</td>' for mark in marks)),
        score=pen.points(row.score),
    )


def _sign(cell: Cell) -> tuple[str, str]:
    """With its class. The club's own cross table adds words, which name the opponent in full."""
    if cell.game is None or cell.game.result in UNPAIRED:
        return with_halves(cell.points) if cell.points else "–", "unplayed"
    if cell.game.result is Result.UNFINISHED:
        return "…", "unplayed"
    points = cell.game.points(cell.player)
    if cell.game.result in FORFEITS:
        return ("+", "win") if points else ("−", "loss")
    return with_halves(points), {1.0: "win", 0.0: "loss"}.get(points, "draw")


def _overview(state: EventState, people: People) -> SafeString:
    """The bracket, or the teams' tables. Blank for any other event."""
    tournament = settled(state)
    try:
        context = overview(tournament, {player: people[player].name for player in tournament.players})
    except Refusal:
        context = {}
    if not context:
        return SafeString()
    if teams := context.get("teams"):
        context["teams"] = replace(teams, notes=())  # they name players in full
    drawn = _ICON.sub("", render_to_string("events/overview.html", context))  # the site has no sheet of icons
    for number, row in enumerate(teams.rows if teams else (), 1):
        if people.is_named_in(row.name):
            drawn = drawn.replace(escape(row.name), escape(_("Team %(number)d") % {"number": number}))
    return SafeString(drawn)
