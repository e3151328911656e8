"""Rows of values written as CSV or as a workbook, in which text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple, TypeAlias

Cell: TypeAlias = str | int | float | bool | date | None


class Table(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def csv_bytes(table: Table) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(table.columns)
    writer.writerows(table.rows)
    return out.getvalue().encode()


def xlsx_bytes(tables: Sequence[Table]) -> bytes:
    raise NotImplementedError
