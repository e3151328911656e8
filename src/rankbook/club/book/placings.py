"""An event's standings, from the book."""

from datetime import date

from rankbook.club.book.events import LOOSE_GAMES
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow
from rankbook.club.book.records import event_record
from rankbook.tournament.standings import standings
from rankbook.tournament.standings.table import Standings
from rankbook.tournament.tournament import Tournament

_MOST_GAMES, _MOST_PLAYERS = 20_000, 2_000


def event_standings(event: EventRow) -> tuple[Tournament, Standings] | None:
    """None for an event with nobody in it, and for a run of games that is no tournament. It may refuse."""
    if event.name == LOOSE_GAMES or event.games.all()[_MOST_GAMES:].exists():
        return None
    record = event_record(event.id)
    if not 0 < len(record.players) <= _MOST_PLAYERS:
        return None
    tournament = Tournament.of(record, event.id)
    rulebook = rulebook_on(None, event.first_day or date.max)
    return tournament, standings(tournament, rules=rulebook.settings if rulebook else None)
