"""The truth of a made-up school: how strong its children are, how they grow, and who wins. Levels are in ranks."""

import math
from collections.abc import Callable
from random import Random
from typing import NamedTuple, TypeAlias

from rankbook.model.games import Game

LOG_ODDS_PER_RANK = 0.35
MONTHS = 12
_HIGHEST_CEILING = 2

Growth: TypeAlias = Callable[[Random, int], list[float]]
"""One child's level at the start, and after each of so many months."""
Odds: TypeAlias = Callable[[float, float], float]
"""The chance that the first of two levels wins an even game."""


def towards_a_ceiling(random: Random, months: int) -> list[float]:
    """Quick at first and then slower, each child at their own pace towards their own limit."""
    start = random.gauss(-21, 3)
    room, pace = min(max(random.gauss(19, 6), 2), _HIGHEST_CEILING - start), random.lognormvariate(math.log(0.35), 0.5)
    return [start - room * math.expm1(-pace * month / MONTHS) for month in range(months + 1)]


def logistic_odds(own: float, other: float) -> float:
    return 1 / (1 + math.exp(LOG_ODDS_PER_RANK * (other - own)))


class Nature(NamedTuple):
    growth: Growth = towards_a_ceiling
    odds: Odds = logistic_odds
    misjudged: float = 2
    """The deviation of a teacher's first guess at a child's rank."""
    caution: float = 1
    """How far below the truth that guess is, on average."""


def head_start(game: Game) -> float:
    """Black's, in ranks: half for moving first without komi, and one for each further stone."""
    return max(game.handicap or 0, 1) - 0.5 if game.komi is not None and game.komi < 1 else 0
