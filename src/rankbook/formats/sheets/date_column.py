"""A column of dates, in which any one that fits only one order of day and month settles the others."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from typing import TypeAlias

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.dates import Moment, Order, readings
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.cells import BadCell, Converter
from rankbook.formats.sheets.grid import Block
from rankbook.model.games import UNDATED
from rankbook.model.reasons import Reason

_CLOCK = re.compile(r"\s*([01]?\d|2[0-3])[:h][0-5]\d(:[0-5]\d)?\s*([ap]m\s*)?", re.IGNORECASE)
_FULL_DATE = re.compile(r"\d{4}|\d[-/.]\w{1,9}[-/.]\d")


@dataclass(frozen=True, eq=False, slots=True)
class Unsettled:
    """Stands in a column for a date until the order is known."""

    text: str
    readings: dict[Order, Moment]


Day: TypeAlias = date | Unsettled | None


class DateColumn:
    def __init__(self, builder: RecordBuilder) -> None:
        self._builder = builder
        self._days: Converter[date | Unsettled] = Converter(self._day, builder)
        self._times: Converter[time] = Converter(self._time, builder)
        self._proofs: dict[Order, str] = {}
        self._doubt: Unsettled | None = None
        self._doubt_line: int | None = None
        self._shared: dict[date, date] = {}
        self._dates_in_time_column = False
        self.has_times = False

    def written(self, block: Block, at: Mapping[str, int]) -> Sequence[str] | None:
        """The block's dates, with their times where those have a column of their own."""
        days, times = (block.columns[at[name]] if name in at else None for name in ("date", "time"))
        if days is None or times is None:
            dated = times is not None and any(map(_FULL_DATE.search, times))
            self._dates_in_time_column |= dated
            return times if self._dates_in_time_column and times is not None else days
        return [
            f"{day} {clock}" if day and ":" not in day and _CLOCK.fullmatch(clock) else day
            for day, clock in zip(days, times, strict=True)
        ]

    def days(self, column: Sequence[str], lines: Sequence[int]) -> Sequence[Day]:
        """UNDATED for an empty cell. The list must go through `settled` once the whole column has been seen."""
        days = self._days.coded(column, lines)
        if self._doubt and self._doubt_line is None:
            self._doubt_line = lines[days.index(self._doubt)]
        return days

    def times(self, column: Sequence[str], lines: Sequence[int]) -> list[time | None]:
        return self._times.column(column, lines)

    def settled(self, days: Sequence[Day]) -> Sequence[Day]:
        if self._doubt is None or not any(isinstance(day, Unsettled) for day in days):
            return days
        order = self._order(self._doubt)
        return [day.readings[order].day if isinstance(day, Unsettled) else day for day in days]

    def birthdays(self, days: Sequence[Day]) -> list[str]:
        """As `Player.born` has them. Where nothing settles the order, the year is kept, which is all that rules use."""
        if self._doubt and not self._proofs and not self._builder.source.options.dates:
            if any(isinstance(day, Unsettled) for day in days):
                self._builder.note(Reason("sheet.birth_years_only"))
        else:
            days = self.settled(days)
        return [
            str(day.readings["dmy"].day.year)
            if isinstance(day, Unsettled)
            else ""
            if day in (None, UNDATED)
            else str(day)
            for day in days
        ]

    def _order(self, doubt: Unsettled) -> Order:
        if len(self._proofs) == 1:
            return next(iter(self._proofs))
        if self._proofs:
            reason = Reason("sheet.dates_mixed", text=doubt.text, dmy=self._proofs["dmy"], mdy=self._proofs["mdy"])
        elif order := self._builder.source.options.dates:
            return order
        else:
            dmy, mdy = doubt.readings["dmy"].day, doubt.readings["mdy"].day
            reason = Reason("sheet.dates_ambiguous", text=doubt.text, dmy=dmy, mdy=mdy)
        if all(problem.reason != reason for problem in self._builder.problems):
            self._builder.problem(reason, self._doubt_line)
        return "dmy"

    def _day(self, cell: str) -> date | Unsettled:
        try:
            found = readings(cell if cell.isascii() else cells.text(cell))
        except ValueError:
            if cells.is_blank(cell):
                return UNDATED
            raise BadCell(Reason("sheet.unknown_date", text=cells.shown(cell))) from None
        (order, moment), *others = found.items()
        if moment.clock is not None:
            self.has_times = True
            self._times[cell] = moment.clock
        if not others:
            self._proofs.setdefault(order, cells.shown(cell))
        elif others[0][1] != moment:
            unsettled = Unsettled(cells.shown(cell), found)
            self._doubt = self._doubt or unsettled
            return unsettled
        return self._shared.setdefault(moment.day, moment.day)

    def _time(self, cell: str) -> time | None:
        try:
            return next(iter(readings(cells.text(cell)).values())).clock
        except ValueError:
            return None
