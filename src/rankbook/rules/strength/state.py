"""What a checkpoint holds: enough to predict a game and apply it, but not to refit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from statistics import fmean
from typing import NamedTuple

from rankbook.rules.strength.terms import Step


class Start(NamedTuple):
    """What was declared about a player before their games, or by a teacher since."""

    rating: float | None = None
    deviation: float | None = None
    rank: int | None = None
    experience: int = 0
    """Games played before, here or elsewhere."""
    last_played: date | None = None
    games: int = 0
    """Those of them that this list rated."""

    @property
    def step(self) -> Step:
        if self.rating is not None:
            return Step.RATED if self.deviation is None else Step.STATED
        return Step.NEWCOMER if self.rank is None else Step.RANKED

    @property
    def step_size(self) -> float:
        """What the variance of its kind of step is multiplied by."""
        return min(max(abs(self.deviation or 0), 1), 2000) ** 2 if self.step is Step.STATED else 1


@dataclass(slots=True)
class StrengthStanding:
    """A player on the last day that they played. Everything counts from `start`, and days are ordinals."""

    start: Start
    first_day: int | None = None
    last_day: int | None = None
    own: float = 0
    variance: float = 0
    rank: int | None = None
    earlier_games: int = 0
    """Before `last_day`."""
    games: int = 0

    @property
    def all_games(self) -> int:
        return self.start.games + self.games

    @property
    def last_played(self) -> date | None:
        return self.start.last_played if self.last_day is None else date.fromordinal(self.last_day)


@dataclass(slots=True)
class Model:
    """What the list as a whole has learnt. Weights and variances are in log-odds."""

    weights: dict[str, float]
    variances: list[float]
    game_weight: float
    unrated: float
    """Where a player with no starting rating is centred."""
    middle_rank: float | None
    """The rank that `unrated` stands for; None until a rank has been seen."""
    today: int = 0
    """The day on which deviations are given."""
    games: int = 0
    """How many have been rated."""

    def start_rating(self, start: Start) -> float:
        return self.unrated if start.rating is None else start.rating


def mean_rank(ranks: Iterable[int | None]) -> float | None:
    given = [rank for rank in ranks if rank is not None]
    return fmean(given) if given else None


def with_middle_rank(model: Model, ranks: Iterable[int | None]) -> Model:
    """The first ranks that a list sees are its middle, until the constants are next fitted."""
    if model.middle_rank is not None or (middle := mean_rank(ranks)) is None:
        return model
    return replace(model, middle_rank=middle)
