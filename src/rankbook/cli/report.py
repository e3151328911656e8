"""One answer, in the four formats that every reporting command offers."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from rankbook.cli.options import output_option
from rankbook.cli.output import is_screen, write, write_csv, write_workbook
from rankbook.formats.tables import Table, csv_bytes, xlsx_bytes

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
        from rankbook.cli import screen

        parts = report.tables if report.screen is None else report.screen
        if is_screen(output):
            screen.show(parts)
        else:
            write(screen.plain_text(parts).encode(errors="replace"), output)
