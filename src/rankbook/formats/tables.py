"""Rows of values written as CSV or as a workbook, in which text stays text."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from rankbook.model.reasons import Reason, Refusal

Cell: TypeAlias = str | int | float | bool | date | None

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
_HARMLESS = re.compile(r"[+-]/[+-]|[+-]\d+(\.\d+)?|[+-]")
_MOST_ROWS = 1_048_576
_LONGEST_SHEET_NAME = 31
_WIDEST_COLUMN = 60
_FIRST_EXCEL_DAY = date(1900, 3, 1)


class Table(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def guarded(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_bytes(table: Table) -> bytes:
    out = io.BytesIO()
    with io.TextIOWrapper(out, "utf-8", errors="replace", newline="") as text:
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(_csv_cell, table.columns))
        writer.writerows(map(_csv_cell, row) for row in table.rows)
        text.flush()
        return out.getvalue()


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        # Before Python 3.13 the writer leaves a lone carriage return unquoted, where it would start a row.
        return guarded(cell.replace("\r\n", "\n").replace("\r", "\n"))
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return cell.isoformat() if isinstance(cell, datetime) else cell


def xlsx_bytes(tables: Sequence[Table]) -> bytes:
    """A workbook with a sheet for each table."""
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        # Cells are typed as text, so that a result entered over one does not turn into a date.
        formats = {str: "@", date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss"}
        styles = {kind: book.add_format({"num_format": format}) for kind, format in formats.items()}
        heading = book.add_format({"bold": True, "bottom": 1})
        for table, name in zip(tables, _sheet_names(tables), strict=True):
            _fill(book.add_worksheet(name), table, heading, styles)
    return out.getvalue()


def _fill(sheet: Any, table: Table, heading: object, styles: dict[Any, object]) -> None:
    widths = [len(name) for name in table.columns]
    for column, name in enumerate(table.columns):
        sheet.write_string(0, column, name, heading)
    for line, row in enumerate(table.rows, 1):
        if line >= _MOST_ROWS:
            raise Refusal(Reason("file.too_many_rows", most=_MOST_ROWS - 1))
        for column, cell in enumerate(row):
            if cell is None or cell == "":
                continue
            widths[column] = max(widths[column], len(str(cell).encode(errors="replace")))
            if isinstance(cell, bool):
                sheet.write_string(line, column, "yes" if cell else "no")
            elif isinstance(cell, int | float):
                sheet.write_number(line, column, cell)
            elif isinstance(cell, date) and cell.toordinal() >= _FIRST_EXCEL_DAY.toordinal():
                sheet.write_datetime(line, column, cell, styles[type(cell)])
            elif (text := str(cell)).startswith("<r>") and text.endswith("</r>"):
                # XlsxWriter takes such a string for its own rich-text markup, and would not escape it.
                sheet.write_rich_string(line, column, text[0], text[1], text[2:], styles[str])
            else:
                sheet.write_string(line, column, text, styles[str])
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(width, _WIDEST_COLUMN) + 2)
    sheet.freeze_panes(1, 0)


def _sheet_names(tables: Sequence[Table]) -> list[str]:
    """Excel wants them short, distinct, and without some punctuation."""
    names: dict[str, str] = {"history": ""}
    for table in tables:
        base = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", table.name)[:_LONGEST_SHEET_NAME].strip("' ") or "Sheet"
        tried = (base if n == 1 else f"{base[: _LONGEST_SHEET_NAME - 5]} {n}" for n in count(1))
        name = next(name for name in tried if name.lower() not in names)
        names[name.lower()] = name
    return list(names.values())[1:]


# Writing a file so that nobody meets half of it.


def save(target: Path, data: bytes | Iterable[bytes]) -> None:
    """A large file can be given piece by piece."""
    if target.exists():
        target.open("ab").close()  # refuses one that is read-only, or on Windows open in Excel
    draft = target.with_name(f".rankbook-{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())  # a USB stick may be pulled out the moment after
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
