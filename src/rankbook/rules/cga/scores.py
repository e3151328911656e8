"""A child's wins at one event."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rankbook.model.games import FORFEITS, Game, Result
from rankbook.model.players import PlayerId
from rankbook.rules.cga.settings import WinValues


@dataclass(frozen=True, slots=True)
class Score:
    points: float
    wins: int
    """The points, rounded."""
    games: int
    """Byes and games without a result included."""
    byes: int
    forfeits_won: int
    missing: int
    """Games that have no result yet."""


def score(values: WinValues, player: PlayerId, games: Sequence[Game]) -> Score:
    points = sum(_worth(values, player, game) for game in games)
    results = [game.result for game in games]
    return Score(
        points=points,
        wins=math.floor(points + 1e-9) if values.rounding == "down" else math.ceil(points - 1e-9),
        games=len(games),
        byes=results.count(Result.BYE) if values.bye == 1 else 0,
        forfeits_won=sum(game.result in FORFEITS and _worth(values, player, game) == 1 for game in games),
        missing=results.count(Result.UNFINISHED),
    )


def _worth(values: WinValues, player: PlayerId, game: Game) -> float:
    if game.result in FORFEITS:
        return values.forfeit * game.points(player)
    special = {Result.BYE: values.bye, Result.HALF_BYE: values.half_bye, Result.DRAW: values.draw}
    return special.get(game.result, game.points(player))
