"""An event's standings, whether it was run here, imported or sent through the API."""

from dataclasses import replace
from datetime import date

from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow
from rankbook.club.book.records import event_record
from rankbook.club.events.drafts import tables_named
from rankbook.club.events.state import disputes_in
from rankbook.model.games import EventId, Result
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.pairing.checks import check_bar
from rankbook.tournament.standings.criteria import criteria
from rankbook.tournament.standings.report import StandingsReport, standings_report
from rankbook.tournament.systems import IN_RECORD_BOOK
from rankbook.tournament.tournament import Tournament

_MOST_GAMES, _MOST_PLAYERS = 20_000, 2_000


def event_report(event: EventRow) -> StandingsReport | None:
    """None for an event with nobody in it, and for a run of games that is no tournament. It may refuse.

    A disputed result does not count until an organiser has chosen.
    """
    if event.is_loose or event.games.all()[_MOST_GAMES:].exists():
        return None
    record = event_record(event.id)
    if not 0 < len(record.players) <= _MOST_PLAYERS:
        return None
    rulebook = rulebook_on(None, event.first_day or date.max)
    tournament, disputes = Tournament.of(record, event.id), disputes_in([event.id])
    games = (game._replace(result=Result.UNFINISHED) if game.id in disputes else game for game in tournament.games)
    report = standings_report(replace(tournament, games=tuple(games)), rules=rulebook.settings if rulebook else None)
    if disputed := [game for game in tournament.games if game.id in disputes]:
        notes = Reason("book.being_checked", tables=tables_named(disputed)), *report.standings.notes
        return replace(report, standings=replace(report.standings, notes=notes))
    return report


def check_placing(event: EventId) -> None:
    """Refuses a system, a bar or tie-breaks by which nobody could be placed."""
    tournament = Tournament.of(event_record(event), event)
    if tournament.system not in IN_RECORD_BOOK:
        raise Refusal(
            Reason("tournament.not_in_book", system=str(tournament.system), systems=tuple(map(str, IN_RECORD_BOOK)))
        )
    check_bar(tournament.setup.scoring)
    criteria(replace(tournament, games=()), None, None)
