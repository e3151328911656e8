"""FIDE's numbers and tables. Scores are counted in hundredths, as its tables are."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date
from typing import Annotated

from rankbook.model.games import UNDATED
from rankbook.model.reasons import Reason
from rankbook.rules.system import NOT_NEGATIVE, POSITIVE, BadSetting, Bounds

Count = Annotated[int, NOT_NEGATIVE]


@dataclass(frozen=True)
class GapSettings:
    most: Count
    uncapped_rating: int
    uncapped_since: date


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

    def expected(self, own: int, opponent: int, day: date) -> int:
        """PD, in hundredths."""
        uncapped = own >= self.gap.uncapped_rating and not UNDATED < day < self.gap.uncapped_since
        gap = abs(own - opponent) if uncapped else min(abs(own - opponent), self.gap.most)
        higher = 50 + bisect_left(self.tables.gap_for_expected, gap)
        return higher if own >= opponent else 100 - higher

    def lead(self, hundredths: int) -> int:
        """dp: how far a score fraction puts a player above their opponents."""
        return self.tables.lead_for_score[abs(hundredths - 50)] * (1 if hundredths >= 50 else -1)
