"""A sheet's cells as text, a block of rows at a time, whatever file they came from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, islice
from typing import NamedTuple

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.sheets.headers import Header, find_header
from rankbook.model.reasons import Reason

TOP_ROWS = 50
"""The header is among this many rows that are not empty."""


class Block(NamedTuple):
    lines: Sequence[int]
    columns: Sequence[Sequence[str]]

    def row(self, index: int) -> list[str]:
        return [column[index] for column in self.columns]

    def only(self, kept: Sequence[object]) -> "Block":
        return Block(list(compress(self.lines, kept)), [list(compress(column, kept)) for column in self.columns])


class Sheet(ABC):
    name = ""
    """Empty except in a workbook."""
    separator = ""

    @abstractmethod
    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its line, from the top. Empty rows may be left out."""

    @abstractmethod
    def blocks(self, header: Header, builder: RecordBuilder) -> Iterator[Block]:
        """The rows below the header, with as many columns as it has."""

    @cached_property
    def top(self) -> list[tuple[int, list[str]]]:
        return list(islice((row for row in self.rows() if "".join(row[1]).strip()), TOP_ROWS))

    @cached_property
    def header(self) -> Header | None:
        return find_header(self.top)


def block_of(lines: Sequence[int], rows: list[list[str]], width: int, builder: RecordBuilder) -> Block:
    """Short rows are filled out. Cells beyond the header's last mean that a separator has cut a cell in two."""
    if set(map(len, rows)) != {width}:
        filled = list(map(any, rows))
        lines, rows = list(compress(lines, filled)), list(compress(rows, filled))
        for line, row in zip(lines, rows, strict=True):
            if "".join(row[width:]).strip():
                builder.problem(Reason("sheet.too_many_cells", cells=len(row), columns=width), line)
                row.clear()
            row[width:] = [""] * (width - len(row))
    return Block(lines, list(zip(*rows, strict=True)) or [()] * width)
