"""The numbers and tables of a Go server's rulebook."""

from dataclasses import dataclass
from datetime import time
from functools import cached_property
from typing import Annotated

from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.rules.system import NOT_NEGATIVE, POSITIVE, BadSetting, Bounds


@dataclass(frozen=True)
class Scale:
    """Ranks are steps from 0, the weakest. The figures after `per_rank` count from the start of a rank."""

    weakest: Rank
    strongest: Rank
    per_rank: Annotated[int, POSITIVE]
    border: Annotated[int, NOT_NEGATIVE]
    plus: Annotated[int, NOT_NEGATIVE]
    entry: Annotated[int, NOT_NEGATIVE]
    entry_plus: Annotated[int, NOT_NEGATIVE]

    def __post_init__(self) -> None:
        if self.weakest.level >= self.strongest.level:
            raise BadSetting("strongest", Reason("igs.scale_order"))
        for key in ("plus", "entry", "entry_plus"):
            if getattr(self, key) >= self.per_rank:
                raise BadSetting(key, Reason("igs.within_rank", points=self.per_rank))

    def rank(self, step: int) -> Rank:
        return Rank.at(self.weakest.level + step)

    @cached_property
    def top(self) -> int:
        return self.strongest.level - self.weakest.level

    def place(self, points: int, step: int) -> tuple[int, int]:
        """The points held within the scale, and the step: up at the next rank's start, down only past the border."""
        points = min(max(points, 0), (self.top + 1) * self.per_rank - 1)
        return points, max(points // self.per_rank, min(step, (points + self.border) // self.per_rank))


@dataclass(frozen=True)
class Entering:
    no_rank: Rank
    plain_rank_is_established: bool
    valid_games: Annotated[int, POSITIVE]
    provisional_pairs_move: bool
    provisional_pairs_are_valid: bool


@dataclass(frozen=True)
class OldSystem:
    first_squeezed: Rank
    weakest: Rank

    def __post_init__(self) -> None:
        if self.weakest.level >= self.first_squeezed.level:
            raise BadSetting("first_squeezed", Reason("igs.scale_order"))


@dataclass(frozen=True)
class Beginners:
    wins: Annotated[int, POSITIVE]
    any_board: bool
    rated_for_opponent: bool


@dataclass(frozen=True)
class ProperHandicap:
    stones: Annotated[int, NOT_NEGATIVE]
    komi: float


@dataclass(frozen=True)
class IgsHandicaps:
    even_komi: float
    komi_per_level: Annotated[float, POSITIVE]
    blank_komi_with_stones: float
    proper: tuple[ProperHandicap, ...]
    """For each half level of gap, from 0."""

    def __post_init__(self) -> None:
        if not self.proper:
            raise BadSetting("proper", Reason("igs.empty_table"))


@dataclass(frozen=True)
class RatedSettings:
    board: Annotated[int, POSITIVE]
    least_moves: Annotated[int, NOT_NEGATIVE]
    widest_gap: Annotated[float, NOT_NEGATIVE]
    worst_mismatch: Annotated[float, Bounds(least=0, most=50)]


@dataclass(frozen=True)
class Points:
    favourite_wins: tuple[Annotated[int, NOT_NEGATIVE], ...]
    """For each half level of mismatch, from 0."""
    favourite_loses: tuple[Annotated[int, NOT_NEGATIVE], ...]
    draws_move: bool
    idle_multiplier: Annotated[float, Bounds(least=1)]
    regular_games: Annotated[int, Bounds(least=1, most=1000)]
    recent_days: Annotated[int, POSITIVE]
    credited_games: Annotated[int, Bounds(least=0, most=1000)]


@dataclass(frozen=True)
class GraphSettings:
    hour: time
    zone: str

    def __post_init__(self) -> None:
        from zoneinfo import ZoneInfo

        try:
            ZoneInfo(self.zone)
        except (KeyError, ValueError, OSError):
            raise BadSetting("zone", Reason("igs.unknown_zone", zone=self.zone)) from None


@dataclass(frozen=True)
class IgsSettings:
    scale: Scale
    entering: Entering
    old_system: OldSystem
    beginners: Beginners
    handicap: IgsHandicaps
    rated: RatedSettings
    points: Points
    graph: GraphSettings

    def __post_init__(self) -> None:
        needed = int(2 * self.rated.worst_mismatch) + 1
        for key in ("favourite_wins", "favourite_loses"):
            if len(getattr(self.points, key)) < needed:
                raise BadSetting(f"points.{key}", Reason("igs.short_table", needed=needed))
