"""Replaying a record's games into a rating list."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import date
from typing import Any

from rankbook.model.games import UNDATED, Games
from rankbook.model.record import Record
from rankbook.rules.system import Listing, RatingSystem


def games_until(games: Games, day: date | None) -> Games:
    """Those up to the end of a day, of games in play order."""
    if day is None or (end := bisect_right(games.column("date"), day)) == len(games):
        return games
    return games.take(slice(end))


def last_day(record: Record) -> date:
    """The latest date in the games or on the players sheet: "today" for a list that must not depend on the clock."""
    days = [day for player in record.players.values() for day in (player.as_of, player.last_played) if day]
    return max([UNDATED, *days, *([record.games[-1].date] if record.games else [])])


def best_first(system: RatingSystem[Any, Any], listings: Iterable[Listing]) -> list[Listing]:
    """By rating, then by name. Those with no rating come last."""
    return sorted(listings, key=lambda row: (row.rating is None, -(row.rating or 0), system.players[row.player].name))
