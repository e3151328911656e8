"""An event's standings, whether it was run here, imported or sent through the API."""

from dataclasses import replace
from datetime import date

from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow
from rankbook.club.book.records import event_record
from rankbook.model.games import EventId
from rankbook.tournament.pairing.checks import check_bar
from rankbook.tournament.standings.criteria import criteria
from rankbook.tournament.standings.report import StandingsReport, standings_report
from rankbook.tournament.tournament import Tournament

_MOST_GAMES, _MOST_PLAYERS = 20_000, 2_000


def event_report(event: EventRow) -> StandingsReport | None:
    """None for an event with nobody in it, and for a run of games that is no tournament. It may refuse."""
    if event.is_loose or event.games.all()[_MOST_GAMES:].exists():
        return None
    record = event_record(event.id)
    if not 0 < len(record.players) <= _MOST_PLAYERS:
        return None
    rulebook = rulebook_on(None, event.first_day or date.max)
    return standings_report(Tournament.of(record, event.id), rules=rulebook.settings if rulebook else None)


def check_placing(event: EventId) -> None:
    """Refuses a bar or tie-breaks by which nobody could be placed."""
    tournament = Tournament.of(event_record(event), event)
    check_bar(tournament.setup.scoring)
    criteria(replace(tournament, games=()), None, None)
