"""Tables for people: wrapped to fit a terminal, or one line for each row in a pipe or a file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from rankbook.cli.output import printable
from rankbook.formats.tables import Cell, Table

_AMOUNT = re.compile(r"[-+$€£¥]?\d+(\.\d+)?%?")
_MOST_WRAPPED_ROWS = 500  # Rich takes about a millisecond for each row


class _Grid(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    numeric: list[bool]


def plain_text(parts: Sequence[Table | str]) -> str:
    return "\n".join(printable(part) + "\n" if isinstance(part, str) else _aligned(_grid(part)) for part in parts)


def show(parts: Sequence[Table | str]) -> None:
    from rich import box, table
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    for index, part in enumerate(parts):
        console.line(bool(index))
        if isinstance(part, str):
            console.print(printable(part))
            continue
        grid = _grid(part)
        if len(grid.rows) > _MOST_WRAPPED_ROWS:
            console.out(_aligned(grid), end="")
            continue
        drawn = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for heading, numeric in zip(grid.headings, grid.numeric, strict=True):
            drawn.add_column(heading, justify="right" if numeric else "left", overflow="fold")
        for row in grid.rows:
            drawn.add_row(*row)
        console.print(drawn)


def _grid(table: Table) -> _Grid:
    rows = list(table.rows)
    numeric = [all(_is_number(row[i]) for row in rows if row[i] not in (None, "")) for i in range(len(table.columns))]
    headings = [printable(name[:1].upper() + name[1:].replace("_", " ")) for name in table.columns]
    return _Grid(headings, [[_text(cell) for cell in row] for row in rows], numeric)


def _is_number(cell: Cell) -> bool:
    return type(cell) in (int, float) or (isinstance(cell, str) and _AMOUNT.fullmatch(cell) is not None)


def _text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else f"{cell:.10g}" if isinstance(cell, float) else printable(str(cell))


def _aligned(grid: _Grid) -> str:
    widths = [max(map(cell_len, column)) for column in zip(grid.headings, *grid.rows, strict=True)]

    def line(cells: list[str]) -> str:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True))
        padded = (
            gap + cell if right else cell + gap for cell, gap, right in zip(cells, gaps, grid.numeric, strict=True)
        )
        return "  ".join(padded).rstrip() + "\n"

    return "".join(map(line, [grid.headings, ["-" * min(width, 60) for width in widths], *grid.rows]))
