"""The EGF's formula and its numbers."""

from dataclasses import dataclass
from typing import Annotated, Any

from rankbook.model.games import Game
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason
from rankbook.model.time_control import parse_time_control
from rankbook.rules.system import NOT_NEGATIVE, POSITIVE, BadSetting, Bounds, Maths


@dataclass(frozen=True)
class Formula:
    ceiling: float
    beta: Annotated[float, Bounds(above=0, most=20)]
    con_scale: Annotated[float, Bounds(least=1)]
    con_power: Annotated[float, Bounds(least=0, most=5)]
    bonus_below: float
    bonus_scale: Annotated[float, Bounds(least=1)]
    bonus_divisor: Annotated[float, POSITIVE]
    stone: Annotated[float, NOT_NEGATIVE]

    def room(self, maths: Maths, rating: Any) -> Any:
        """How far below the ceiling; a handicap must not lift a rating past it."""
        return maths.larger(self.ceiling - rating, 1)

    def lift(self, game: Game) -> float:
        """What the handicap adds to Black's rating."""
        stones = game.handicap or int(game.komi is not None and game.komi < 1)
        return self.stone * (stones - 0.5) if stones else 0

    def expected(self, maths: Maths, own: Any, opponent: Any) -> Any:
        return 1 / (1 + maths.power(self.room(maths, own) / self.room(maths, opponent), self.beta))

    def change(self, maths: Maths, rating: Any, surplus: Any, weight: Any) -> tuple[Any, Any, Any]:
        """For a score that is this much above the expected one; then its con and its bonus."""
        con = maths.power(self.room(maths, rating) / self.con_scale, self.con_power)
        x = (self.bonus_below - rating) / self.bonus_scale
        bonus = (maths.larger(x, 0) + maths.log1p(maths.exp(-abs(x)))) / self.bonus_divisor
        return weight * (con * surplus + bonus), con, bonus


@dataclass(frozen=True)
class RankRatings:
    first_dan: float
    per_rank: Annotated[float, POSITIVE]
    first_pro: float
    per_pro_rank: Annotated[float, NOT_NEGATIVE]
    reset_after: Annotated[int, NOT_NEGATIVE]


@dataclass(frozen=True)
class EventClass:
    weight: Annotated[float, NOT_NEGATIVE]
    basic_minutes: Annotated[float, NOT_NEGATIVE] = 0
    adjusted_minutes: Annotated[float, NOT_NEGATIVE] = 0
    fischer_minutes: Annotated[float, NOT_NEGATIVE] = 0


@dataclass(frozen=True)
class EgfSettings:
    floor: float
    longest_event_days: Annotated[int, POSITIVE]
    default_class: str
    class_by_time: bool
    increment_moves: Annotated[int, NOT_NEGATIVE]
    formula: Formula
    ranks: RankRatings
    classes: dict[str, EventClass]

    def __post_init__(self) -> None:
        if self.default_class not in self.classes:
            raise BadSetting("default_class", Reason("egf.unknown_class", classes=tuple(self.classes)))

    def rating_of(self, rank: Rank) -> float:
        if rank.grade is Grade.PRO:
            return self.ranks.first_pro + self.ranks.per_pro_rank * (rank.number - 1)
        return max(self.ranks.first_dan + self.ranks.per_rank * rank.level, self.floor)

    def weight(self, named_class: str, time_control: str) -> float:
        if named_class in self.classes:
            return self.classes[named_class].weight
        if not self.class_by_time or not (clock := parse_time_control(time_control)):
            return self.classes[self.default_class].weight
        return max(
            (
                each.weight
                for each in self.classes.values()
                if clock.minutes >= (each.fischer_minutes if clock.increment else each.basic_minutes)
                and clock.minutes_over(self.increment_moves) >= each.adjusted_minutes
            ),
            default=0,
        )
