"""The numbers of a chess academy's rulebook."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rankbook.model.reasons import Reason
from rankbook.model.time_control import parse_time_control
from rankbook.rules.system import NOT_NEGATIVE, POSITIVE, BadSetting, Bounds


@dataclass(frozen=True)
class Starting:
    rating: int
    sheet_rating_is_established: bool
    levels: dict[str, int]


@dataclass(frozen=True)
class RatedTime:
    least_minutes: Annotated[float, NOT_NEGATIVE]
    moves: Annotated[int, NOT_NEGATIVE]
    unknown_is_rated: bool

    def total_minutes(self, time_control: str) -> float | None:
        """For both players together. None if the time control cannot be made out."""
        clock = parse_time_control(time_control)
        return None if clock is None else 2 * clock.minutes_over(self.moves)

    def why_unrated(self, time_control: str) -> Reason | None:
        minutes = self.total_minutes(time_control)
        if minutes is None:
            return None if self.unknown_is_rated else Reason("sca.unknown_time")
        if minutes < self.least_minutes:
            return Reason("sca.too_fast", text=time_control, minutes=minutes, least=self.least_minutes)
        return None


@dataclass(frozen=True)
class KStep:
    reached: int
    k: Annotated[float, POSITIVE]


@dataclass(frozen=True)
class Established:
    k: Annotated[float, POSITIVE]
    k_steps: tuple[KStep, ...]
    k_follows: Literal["highest", "current"]
    floor: int
    restart_at: int


@dataclass(frozen=True)
class Newcomers:
    games: Annotated[int, POSITIVE]
    most: int
    rated_after: Literal["day", "game"]


@dataclass(frozen=True)
class Performance:
    perfect_score_draws: Annotated[int, Bounds(least=1, most=100)]
    zero_score_draws: Annotated[int, Bounds(least=0, most=100)]


@dataclass(frozen=True)
class Norms:
    participants: Annotated[int, POSITIVE]
    participants_need_rated_game: bool
    games: Annotated[int, POSITIVE]


@dataclass(frozen=True)
class Title:
    code: str
    name: str
    performance: int
    norms: Annotated[int, POSITIVE]


@dataclass(frozen=True)
class ScaSettings:
    scale: Annotated[float, Bounds(least=10)]
    live_days: Annotated[int, NOT_NEGATIVE]
    starting: Starting
    rated_time: RatedTime
    established: Established
    newcomers: Newcomers
    performance: Performance
    norms: Norms
    titles: tuple[Title, ...] = ()

    def __post_init__(self) -> None:
        if len({title.code.upper() for title in self.titles}) < len(self.titles):
            raise BadSetting("titles", Reason("sca.title_twice"))
        if self.newcomers.most < self.established.floor:
            raise BadSetting("newcomers.most", Reason("sca.below_floor", floor=self.established.floor))

    def k(self, rating: int) -> float:
        steps = [step for step in self.established.k_steps if rating >= step.reached]
        return max(steps, key=lambda step: step.reached).k if steps else self.established.k
