"""The days over which an event is rated as one."""

from datetime import date

from rankbook.model.events import Event
from rankbook.model.games import Game


def rated_span(event: Event | None, game: Game, longest_days: int) -> tuple[date, date]:
    """The event's first and last day. A league or a season's sheet is too long to wait for: there, the game's day."""
    if event and event.start and event.end and event.start <= game.date <= event.end:
        return (event.start, event.end) if (event.end - event.start).days < longest_days else (game.date, game.date)
    return game.date, game.date
