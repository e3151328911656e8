"""The numbers and ranks in a tournament file's fields. A field that cannot be read is a problem of that file."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import TypeVar

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.dates import AmbiguousDate, Order, parse_date
from rankbook.formats.limits import LONGEST_CELL
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason

T = TypeVar("T")
MOST_ROUNDS = 999
MOST_CELLS = 1_000_000
"""Players times rounds, in one event's table."""
_NUMBER = re.compile(r"[-+]?(\d{1,15}([.,]\d{0,20})?|[.,]\d{1,20})")


def number_in(text: str) -> float | None:
    """A plain decimal, with a point or a comma."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def rank_in(text: str) -> Rank | None:
    try:
        return Rank.parse(text[:40])
    except ValueError:
        return None


def numbered_lines(builder: RecordBuilder, declared: str | None = None) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without their trailing spaces or DOS's end-of-file mark."""
    line = 1
    for piece in builder.source.pieces(declared):
        position = 0
        for match in re.finditer(r".+", piece):
            line += piece.count("\n", position, match.start())
            position = match.end()
            if position - match.start() > LONGEST_CELL:
                raise builder.refusal(Reason("entrants.line_too_long", most=LONGEST_CELL), line)
            if content := match[0].rstrip("\x1a").rstrip():
                yield line, content
        line += piece.count("\n", position)


def check_size(builder: RecordBuilder, cells: int, line: int | None = None) -> None:
    if cells > MOST_CELLS:
        raise builder.refusal(Reason("entrants.too_large", most=MOST_CELLS), line)


class Fields:
    """The named values of one element or line. Each method gives its default for a blank or a faulty value."""

    def __init__(self, builder: RecordBuilder, values: Mapping[str, object], line: int | None = None) -> None:
        self.builder = builder
        self.values = values
        self.line = line

    def text(self, name: str) -> str:
        value = self.values.get(name)
        return "" if value is None or isinstance(value, list | dict) else " ".join(str(value).split())

    def flag(self, name: str, default: bool) -> bool:
        return self.choice(name, {"TRUE": True, "FALSE": False}, default)

    def number(self, name: str, default: T) -> float | T:
        text = self.text(name)
        if (number := number_in(text)) is None and text:
            self._fault(Reason("entrants.not_a_number", field=name, text=text[:40]))
        return default if number is None else number

    def whole(self, name: str, default: T, least: int = 0, most: int = 999_999) -> int | T:
        number = number_in(text := self.text(name))
        if number is not None and number.is_integer() and least <= number <= most:
            return int(number)
        if text:
            self._fault(Reason("entrants.not_whole", field=name, text=text[:40], least=least, most=most))
        return default

    def rank(self, name: str, default: T) -> Rank | T:
        text = self.text(name)
        if (rank := rank_in(text)) is None and text:
            self._fault(Reason("entrants.not_a_rank", text=text[:40]))
        self.builder.note_scale([text], self.line)
        return rank or default

    def choice(self, name: str, choices: Mapping[str, T], default: T) -> T:
        """By upper-case keys."""
        text = self.text(name)
        if text and text.upper() not in choices:
            self._fault(Reason("entrants.not_a_choice", field=name, text=text[:40], choices=tuple(choices)))
        return choices.get(text.upper(), default)

    def day(self, name: str, order: Order | None = None) -> date | None:
        """An event can do without its date, so a doubtful one earns only a note. `order` is the format's own."""
        if text := self.text(name):
            try:
                return parse_date(text, self.builder.source.options.dates or order)
            except AmbiguousDate:
                day = parse_date(text, "dmy")
                self.builder.note(Reason("entrants.day_first", text=text[:40], day=day), self.line)
                return day
            except ValueError:
                self.builder.note(Reason("entrants.not_a_date", text=text[:40]), self.line)
        return None

    def _fault(self, reason: Reason) -> None:
        self.builder.problem(reason, self.line)
