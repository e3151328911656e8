"""The numbers of a Glicko-2 rulebook."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

from rankbook.model.games import Game
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.rules.system import NOT_NEGATIVE, POSITIVE, BadSetting, Bounds


@dataclass(frozen=True)
class Range:
    least: Annotated[float, POSITIVE]
    start: Annotated[float, POSITIVE]
    most: Annotated[float, Bounds(above=0, most=50_000)]

    def __post_init__(self) -> None:
        if not self.least <= self.start <= self.most:
            raise BadSetting("start", Reason("glicko2.out_of_range"))

    def hold(self, value: float | None) -> float:
        return self.start if value is None else min(max(value, self.least), self.most)


@dataclass(frozen=True)
class Ranks:
    show: bool
    base: Annotated[float, POSITIVE]
    factor: Annotated[float, Bounds(least=1)]
    first_dan: int

    def rank(self, rating: float) -> Rank:
        return Rank.at(math.floor(self.factor * math.log(rating / self.base)) - self.first_dan)

    def rating(self, rank: Rank) -> float:
        """The middle of a rank."""
        return self.base * math.exp((rank.level + self.first_dan + 0.5) / self.factor)


@dataclass(frozen=True)
class Glicko2Handicaps:
    fair_komi: float
    stone: float
    compensation: Literal["none", "stones", "stones_less_one"]
    points_per_rank: Annotated[float, POSITIVE]
    blank_komi_with_stones: float
    boards: dict[str, Annotated[float, NOT_NEGATIVE]]

    def advantage(self, stones: int | None, komi: float | None, size: int | None) -> float:
        """Black's, in ranks."""
        if komi is None and not stones:
            return 0
        komi, extra_moves = self.blank_komi_with_stones if komi is None else komi, max((stones or 0) - 1, 0)
        given_back = {"none": 0, "stones": stones or 0, "stones_less_one": extra_moves}[self.compensation]
        points = self.fair_komi - komi - given_back + self.stone * extra_moves
        return self.boards.get(str(size), 1) * points / self.points_per_rank


@dataclass(frozen=True)
class Glicko2Settings:
    tau: Annotated[float, Bounds(above=0, most=1.5)]
    provisional_above: Annotated[float, NOT_NEGATIVE]
    ageing_days: Annotated[int, NOT_NEGATIVE]
    rating: Range
    deviation: Range
    volatility: Range
    ranks: Ranks
    handicap: Glicko2Handicaps

    def __post_init__(self) -> None:
        if self.volatility.most > 0.5:
            raise BadSetting("volatility.most", Reason("glicko2.too_volatile"))

    @cached_property
    def volatility_steps(self) -> int:
        """Enough to solve for the new volatility to 0.000001: each step shrinks the error by τ²σ²/2 or more."""
        shrinks_to = max((self.tau * self.volatility.most) ** 2 / 2, 1e-9)
        return max(math.ceil(math.log(1e-6) / math.log(shrinks_to)) - 1, 1)

    def head_start(self, game: Game) -> float:
        """The factor by which Black's rating counts higher for White, and White's lower for Black."""
        ranks = self.handicap.advantage(game.handicap, game.komi, game.size)
        return math.exp(min(max(ranks / self.ranks.factor, -50), 50))
