"""Replaying a record's games into a rating list, and a player's changes as they are shown."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import date
from typing import Any, Protocol, Self, TypeVar

from rankbook.model.games import UNDATED, Games
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.rules.system import Change, Listing, RatingSystem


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


class _Step(Protocol):
    @property
    def before(self) -> float | None: ...
    @property
    def after(self) -> float | None: ...
    def _replace(self, *, before: Any, after: Any) -> Self: ...


StepT = TypeVar("StepT", bound=_Step)


def one_for_each_game(changes: Iterable[tuple[Hashable, StepT]]) -> list[StepT]:
    """Of one player, each with a key for its game. A settlement's change stands in place of the one that waited.

    What moved nothing between the two, such as a bye later in the month, then stands at the settled rating.
    """
    final: list[StepT] = []
    places: dict[Hashable, int] = {}
    for game, change in changes:
        at = places.setdefault(game, len(final))
        final[at:] = [change, *(_carried(later, change) for later in final[at + 1 :])]
    return final


def _carried(later: StepT, settled: StepT) -> StepT:
    stood_still = later.before == later.after == settled.before
    return later._replace(before=settled.after, after=settled.after) if stood_still else later


def final_changes(changes: Iterable[Change]) -> list[Change]:
    """A replay's changes, player by player. Games are matched by identity, as two equal rows are two games."""
    by_player: defaultdict[PlayerId, list[tuple[int, Change]]] = defaultdict(list)
    for change in changes:
        by_player[change.player].append((id(change.game or change), change))
    return [change for own in by_player.values() for change in one_for_each_game(own)]
