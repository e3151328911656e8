"""A sheet's cells as text, a block of rows at a time, whatever file they came from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, islice
from operator import itemgetter
from typing import NamedTuple, TypeVar

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.sheets.headers import Header, find_header
from rankbook.model.reasons import Reason

T = TypeVar("T")
TOP_ROWS = 50
"""The header is among this many rows that are not empty."""


class BulkColumn(Sequence[str]):
    """A column that can look all its cells up faster than one by one."""

    @abstractmethod
    def looked_up(self, lookup: Mapping[str, T]) -> Sequence[T]:
        """It remembers the answers, so a lookup must never change one."""


def looked_up(column: Sequence[str], lookup: Mapping[str, T]) -> Sequence[T]:
    return column.looked_up(lookup) if isinstance(column, BulkColumn) else list(map(lookup.__getitem__, column))


class Block(NamedTuple):
    lines: Sequence[int]
    columns: Mapping[int, Sequence[str]]
    """The known ones, by their place in the header."""

    def row(self, index: int) -> list[str]:
        return [self.columns[at][index] for at in sorted(self.columns)]

    def only(self, kept: Sequence[object]) -> "Block":
        columns = {at: list(compress(column, kept)) for at, column in self.columns.items()}
        return Block(list(compress(self.lines, kept)), columns)


class Sheet(ABC):
    name = ""
    """Empty except in a workbook."""
    separator = ""

    @abstractmethod
    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its line, from the top. Empty rows may be left out."""

    @abstractmethod
    def blocks(self, header: Header, builder: RecordBuilder) -> Iterator[Block]:
        """The rows below the header."""

    @cached_property
    def top(self) -> list[tuple[int, list[str]]]:
        return list(islice((row for row in self.rows() if "".join(row[1]).strip()), TOP_ROWS))

    @cached_property
    def header(self) -> Header | None:
        return find_header(self.top)


def block_of(lines: Sequence[int], rows: list[list[str]], header: Header, builder: RecordBuilder) -> Block:
    """Cells beyond the header's last mean that a separator has cut a cell in two."""
    width = len(header.cells)
    if set(map(len, rows)) == {width}:
        return Block(lines, {index: list(map(itemgetter(index), rows)) for index in header.columns.values()})
    filled = list(map(any, rows))
    lines, rows = list(compress(lines, filled)), list(compress(rows, filled))
    for line, row in zip(lines, rows, strict=True):
        if "".join(row[width:]).strip():
            builder.problem(Reason("sheet.too_many_cells", cells=len(row), columns=width), line)
            row.clear()
    return Block(lines, {at: [row[at] if at < len(row) else "" for row in rows] for at in header.columns.values()})
