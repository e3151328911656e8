"""One answer, in the four formats that every reporting command offers."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from rankbook.cli.options import output_option
from rankbook.cli.output import is_screen, printable, write, write_csv, write_workbook
from rankbook.formats.tables import Cell, Table, csv_bytes, xlsx_bytes

# Tables for people: wrapped to fit a terminal, or one line for each row in a pipe or a file.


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
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(grid.headings, *grid.rows, strict=True)]

    def line(cells: list[str]) -> str:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True))
        padded = (
            gap + cell if right else cell + gap for cell, gap, right in zip(cells, gaps, grid.numeric, strict=True)
        )
        return "  ".join(padded).rstrip() + "\n"

    return "".join(map(line, [grid.headings, ["-" * min(width, 60) for width in widths], *grid.rows]))


# One answer, in the four formats that every reporting command offers.


CommandT = TypeVar("CommandT", bound=Callable[..., Any])
FORMATS = ("table", "csv", "json", "xlsx")


@dataclass(frozen=True)
class Report:
    json: Mapping[str, Any]
    tables: Sequence[Table]
    """A CSV holds the first; a workbook and the screen show them all."""
    screen: Sequence[Table | str] | None = None
    """What people see instead of `tables`: lines of text, and tables with fewer or friendlier columns."""


def table_of(name: str, lines: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> Table:
    """Some keys of JSON objects as a table. A list becomes its words, with spaces between."""
    cells = ([line.get(column) for column in columns] for line in lines)
    return Table(name, columns, ([" ".join(c) if isinstance(c, list) else c for c in row] for row in cells))


def reports(command: CommandT) -> CommandT:
    """Adds --format and --output, as the arguments `format` and `output` to hand to `emit`."""
    help = "Default: what the name of --output ends in, else table."
    return click.option("--format", type=click.Choice(FORMATS, case_sensitive=False), help=help)(output_option(command))


def chosen_format(format: str | None, output: Path | None) -> str:
    suffix = output.suffix[1:].lower() if output else ""
    return format or (suffix if suffix in FORMATS else "table")


def emit(report: Report, format: str | None, output: Path | None) -> None:
    format = chosen_format(format, output)
    if format == "json":
        text = json.dumps(report.json, ensure_ascii=False, indent=2, default=str)
        write(f"{text}\n".encode(errors="replace"), output)
    elif format == "csv":
        write_csv(csv_bytes(report.tables[0]), output)
    elif format == "xlsx":
        write_workbook(xlsx_bytes(report.tables), output)
    else:
        parts = report.tables if report.screen is None else report.screen
        if is_screen(output):
            show(parts)
        else:
            write(plain_text(parts).encode(errors="replace"), output)
