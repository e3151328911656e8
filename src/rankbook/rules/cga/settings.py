"""The numbers and tables of a certificate rulebook."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.rules.system import FRACTION, NOT_NEGATIVE, BadSetting, Bounds

WrittenTable: TypeAlias = dict[str, tuple[str, ...]]
"""Entry ranks (`20k`, `15k-13k`), and a cell for each number of wins from one up."""
Table: TypeAlias = Mapping[int, tuple[Rank | None, ...]]
"""The same for each level, with the cells worked out."""


@dataclass(frozen=True)
class RankGroup:
    name: str
    weakest: Rank
    """The group runs from here up to the next group."""
    reduction: Annotated[int, NOT_NEGATIVE] = 0
    """Stones taken off the rank difference."""
    novice: bool = False
    keeps_rule: bool = False
    """Its own reduction holds when one of its players is paired up; otherwise the stronger player's does."""


@dataclass(frozen=True)
class HandicapSettings:
    between_novices: Annotated[int, NOT_NEGATIVE]
    novice_against_other: Annotated[int, NOT_NEGATIVE]
    most_stones: Annotated[int, NOT_NEGATIVE]
    even_komi: float
    handicap_komi: float


@dataclass(frozen=True)
class WinValues:
    bye: Annotated[float, FRACTION]
    forfeit: Annotated[float, FRACTION]
    draw: Annotated[float, FRACTION]
    half_bye: Annotated[float, FRACTION]
    rounding: Literal["down", "up"]


@dataclass(frozen=True)
class DanSettings:
    lowest: Rank
    points_per_rank: Annotated[int, Bounds(least=1)]
    margin: Annotated[int, NOT_NEGATIVE]
    newcomer_games: Annotated[int, NOT_NEGATIVE]
    newcomer_must_exceed: bool

    def line(self, rank: Rank) -> int:
        """The rating that a certificate of this dan rank takes."""
        return self.points_per_rank * rank.level + self.margin


@dataclass(frozen=True)
class CgaSettings:
    games: Annotated[int, Bounds(least=1, most=50)]
    more_games: Literal["refuse", "first"]
    fewer_games: Literal["judge", "refuse"]
    entry_rank: Literal["stronger", "sheet", "certificate"]
    highest_by_steps: Rank
    fee_for: Literal["certificate", "entry_rank"]
    currency: str
    compare_with: str
    wins: WinValues
    handicap: HandicapSettings
    groups: tuple[RankGroup, ...]
    """Weakest first. The last is the champions' group."""
    certificates: WrittenTable
    first_timers: WrittenTable
    dan: DanSettings
    fees: dict[Rank, Annotated[float, NOT_NEGATIVE]]

    def __post_init__(self) -> None:
        if len(self.groups) < 2 or any(a.weakest.level >= b.weakest.level for a, b in pairwise(self.groups)):
            raise BadSetting("groups", Reason("cga.groups_in_order"))
        if not self.fees:
            raise BadSetting("fees", Reason("cga.no_fees"))
        levels = range(self.groups[0].weakest.level, self.champions.weakest.level)
        if missing := tuple(Rank.at(level) for level in levels if level not in self.table):
            raise BadSetting("certificates", Reason("cga.rows_missing", ranks=missing))
        _ = self.first_timers_table  # so that a wrong cell is refused now

    @property
    def champions(self) -> RankGroup:
        return self.groups[-1]

    def group(self, rank: Rank) -> RankGroup:
        return next((group for group in reversed(self.groups) if rank.level >= group.weakest.level), self.groups[0])

    def fee(self, rank: Rank) -> float:
        starts = sorted(self.fees, key=lambda start: start.level)
        return self.fees[next((start for start in reversed(starts) if rank.level >= start.level), starts[0])]

    @cached_property
    def table(self) -> Table:
        return self._work_out("certificates", self.certificates)

    @cached_property
    def first_timers_table(self) -> Table:
        return self._work_out("first_timers", self.first_timers)

    def _work_out(self, name: str, written: WrittenTable) -> Table:
        table: dict[int, tuple[Rank | None, ...]] = {}
        for ranks, cells in written.items():
            key = f"{name}.{ranks}"
            if len(cells) != self.games:
                raise BadSetting(key, Reason("cga.row_length", cells=len(cells), games=self.games))
            for level in _levels(key, ranks):
                if level in table:
                    raise BadSetting(key, Reason("cga.row_twice", rank=Rank.at(level)))
                table[level] = tuple(self._cell(key, cell, level) for cell in cells)
        return table

    def _cell(self, key: str, written: str, entry: int) -> Rank | None:
        cell = written.strip().lower()
        if cell in ("", "entry"):
            return Rank.at(entry) if cell else None
        if step := re.fullmatch(r"(up|down) *(\d{1,2})", cell):
            level = entry + int(step[2]) * (1 if step[1] == "up" else -1)
            return Rank.at(min(level, self.highest_by_steps.level))
        try:
            return Rank.parse(cell).plain
        except ValueError:
            raise BadSetting(key, Reason("cga.bad_cell", cell=written)) from None


def _levels(key: str, ranks: str) -> range:
    try:
        ends = [Rank.parse(end).level for end in re.split("[-–]", ranks, maxsplit=1)]
    except ValueError:
        raise BadSetting(key, Reason("cga.bad_row")) from None
    return range(min(ends), max(ends) + 1)
