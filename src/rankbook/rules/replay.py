"""Replaying a record's games into a rating list."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import date
from typing import Any

from rankbook.model.games import UNDATED, Games
from rankbook.model.players import Player
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.rules.system import Listing, RatingSystem


def replay(system: RatingSystem[Any, Any], record: Record, as_of: date | None = None) -> list[Listing]:
    """Plays the games up to the end of that day, and lists everybody but those known only from later games."""
    games = games_until(record.games, as_of)
    system.check(games)
    system.play_all(games)
    system.settle()
    later = _players(record.games) - _players(games) if len(games) < len(record.games) else set()
    listed = [n for n, row in record.players.items() if n not in later or row != Player(row.name, row.id)]
    return best_first(system, system.listings(listed))


def games_until(games: Games, day: date | None) -> Games:
    """Those up to the end of a day, of games in play order."""
    if day is None or (end := bisect_right(games.column("date"), day)) == len(games):
        return games
    return games.take(slice(end))


def notes_on_day(record: Record, day: date | None) -> list[Reason]:
    """A day before every game is more often a slip than a question."""
    too_early = day and record.games and day < record.games[0].date
    return [Reason("rating.before_games", first=record.games[0].date)] if too_early else []


def last_day(record: Record) -> date:
    """The latest date in the games or on the players sheet: "today" for a list that must not depend on the clock."""
    days = [day for player in record.players.values() for day in (player.as_of, player.last_played) if day]
    return max([UNDATED, *days, *([record.games[-1].date] if record.games else [])])


def best_first(system: RatingSystem[Any, Any], listings: Iterable[Listing]) -> list[Listing]:
    """By rating, then by name. Those with no rating come last."""
    return sorted(listings, key=lambda row: (row.rating is None, -(row.rating or 0), system.players[row.player].name))


def _players(games: Games) -> set[int]:
    return {*games.column("white"), *games.column("black")}
