"""FIDE's numbers and tables. Scores are counted in hundredths, as its tables are."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

from rankbook.model.games import UNDATED
from rankbook.model.reasons import Reason
from rankbook.rules.system import NOT_NEGATIVE, POSITIVE, BadSetting, Bounds, Maths

Count = Annotated[int, NOT_NEGATIVE]


@dataclass(frozen=True)
class GapSettings:
    most: Count
    uncapped_rating: int
    uncapped_since: date

    def may_be_uncapped(self, day: date) -> bool:
        return not UNDATED < day < self.uncapped_since


@dataclass(frozen=True)
class K:
    master: Count
    master_rating: int
    junior: Count
    junior_age: Count
    junior_rating: int
    newcomer: Count
    newcomer_games: Count
    other: Count
    most_times_games: Count
    assumed_games: Count


@dataclass(frozen=True)
class FirstRating:
    games: Annotated[int, POSITIVE]
    months: Annotated[int, POSITIVE]
    draws: Count
    draws_against: int
    most: int


@dataclass(frozen=True)
class FideTables:
    gap_for_expected: tuple[Count, ...]
    lead_for_score: tuple[Count, ...]

    def __post_init__(self) -> None:
        for key, length in (("gap_for_expected", 50), ("lead_for_score", 51)):
            cells = getattr(self, key)
            if len(cells) != length or list(cells) != sorted(cells):
                raise BadSetting(key, Reason("fide.bad_table", length=length))


@dataclass(frozen=True)
class FideSettings:
    floor: int
    live_days: Count
    longest_event_days: Annotated[int, Bounds(least=1, most=365)]
    gap: GapSettings
    k: K
    first_rating: FirstRating
    tables: FideTables

    def expected(self, maths: Maths, own: Any, opponent: Any, may_be_uncapped: Any) -> Any:
        """PD, in hundredths."""
        gap, uncapped = abs(own - opponent), may_be_uncapped & (own >= self.gap.uncapped_rating)
        counted = maths.choose(uncapped, gap, maths.smaller(gap, self.gap.most))
        above_half = maths.count_below(self.tables.gap_for_expected, counted)
        return 50 + maths.choose(own >= opponent, above_half, -above_half)

    def lead(self, maths: Maths, hundredths: Any) -> Any:
        """dp: how far a score fraction puts a player above their opponents."""
        lead = maths.look_up(self.tables.lead_for_score, abs(hundredths - 50))
        return maths.choose(hundredths >= 50, lead, -lead)
