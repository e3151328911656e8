"""A season's table and prizes, from its events' standings as they are now."""

from typing import NamedTuple

from rankbook.club.book.models import EventRow
from rankbook.club.database import snapshot
from rankbook.club.events.standings import event_report
from rankbook.club.seasons.models import SeasonPlan
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.prizes import PrizeWinner, award_prizes
from rankbook.tournament.season import SeasonRow, season_table
from rankbook.tournament.standings.report import StandingsReport


class SeasonStandings(NamedTuple):
    events: list[EventRow]
    """Those that count so far, as the rows' results number them."""
    rows: list[SeasonRow]
    winners: list[PrizeWinner]
    notes: list[Reason]
    prize_notes: list[Reason]
    """They say whose details are missing, so they are for organisers."""


def season_standings(season: SeasonPlan) -> SeasonStandings:
    reports, notes = dict[EventRow, StandingsReport](), list[Reason]()
    with snapshot():
        for event in season.events():
            try:
                report = event_report(event)
            except Refusal:
                notes.append(Reason("season.left_out", event=event.name))
                continue
            if not (report and any(game.was_played for game in report.tournament.games)):
                notes.append(Reason("season.not_begun", event=event.name))
                continue
            reports[event] = report
            if report.tournament.missing_results() or (event.paired_here and not event.finished):
                notes.append(Reason("season.not_over", event=event.name))
    rows = season_table(list(reports.values()), season.points, season.best)
    day, table = next((it.first_day for it in reports if it.first_day), None), [row.contender for row in rows]
    try:
        winners, unknown = award_prizes(table, season.prizes if rows else (), day, one_each=season.one_prize)
    except Refusal as refusal:
        winners, unknown = [], [refusal.reason]
    return SeasonStandings(list(reports), rows, winners, notes, unknown)
