"""Run as a script: a workbook on stdin, and its cells as text on stdout.

calamine sets aside memory for every cell between a sheet's corners and ends the process when it cannot have it, so
a file of two kilobytes could bring a server down. Here it brings down only this process.
"""

import re
import sys
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from itertools import count
from zipfile import ZipFile

CELL, SHEET, HIDDEN = "\x1f", "\x1e", "\x1d"
MERGED = "\x1c"
"""Stands for a cell that is merged with the one above it."""
DAMAGED, LOCKED, TOO_LARGE, CELL_TOO_LONG = 10, 11, 12, 13
_MOST_MEMORY = 768 * 1024 * 1024
_ODS_ERROR = re.compile(rb' office:string-value=""| calcext:value-type="error"')
_AS_SPACES = dict.fromkeys(map(ord, f"\r\n{CELL}{SHEET}{HIDDEN}{MERGED}"), " ")


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date().isoformat()
    return str(cell)


def _merged_cells(ranges: list[tuple[tuple[int, int], tuple[int, int]]], first_column: int) -> Iterator[list[int]]:
    """For each row from the top, the columns in which a merged cell goes on from the row above."""
    waiting = sorted(ranges, reverse=True)
    last_rows: dict[int, int] = {}
    for row in count():
        while waiting and waiting[-1][0][0] < row:
            (_, column), (last_row, _) = waiting.pop()
            last_rows[column - first_column] = last_row
        yield [column for column, last_row in last_rows.items() if row <= last_row]


def _with_errors_as_text(workbook: bytes) -> BytesIO:
    """calamine gives a cell that shows #REF! as an empty one. Retyped as text, it reads as it would in a CSV."""
    if not workbook.startswith(b"PK"):
        return BytesIO(workbook)
    with ZipFile(BytesIO(workbook)) as archive:
        sheets = [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/.*\.xml|content\.xml", name)]
        if not any(mark in part for part in map(archive.read, sheets) for mark in (b' t="e"', b'value-type="error"')):
            return BytesIO(workbook)
        with ZipFile(retyped := BytesIO(), "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                part = archive.read(name)
                if name in sheets:
                    part = _ODS_ERROR.sub(b"", part.replace(b' t="e"', b' t="str"'))
                copy.writestr(name, part)
    retyped.seek(0)
    return retyped


def _write_sheets(most_bytes: int, longest_cell: int) -> int:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(_with_errors_as_text(sys.stdin.buffer.read()))
    write = sys.stdout.buffer.write
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        hidden = about.visible != SheetVisibleEnum.Visible
        write(f"{SHEET}{about.name.translate(_AS_SPACES)}\n{HIDDEN * hidden}".encode())
        if hidden or (sheet := book.get_sheet_by_name(about.name)).start is None:
            continue
        merges = _merged_cells(sheet.merged_cell_ranges or [], sheet.start[1])
        for line, row in enumerate(sheet.iter_rows(), 1):
            cells = [cell if type(cell) is str else _text(cell) for cell in row]
            whole = "".join(cells)
            if len(whole) > longest_cell and max(map(len, cells)) > longest_cell:
                sys.stderr.buffer.write(f"\n{line} {about.name.translate(_AS_SPACES)}".encode())
                return CELL_TOO_LONG
            if not whole.isprintable():
                cells = [cell.translate(_AS_SPACES) for cell in cells]
            for column in next(merges):
                if 0 <= column < len(cells) and not cells[column]:
                    cells[column] = MERGED
            most_bytes -= write(f"{CELL.join(cells) if whole else ''}\n".encode())
            if most_bytes < 0:
                return TOO_LARGE
    return 0


def _main() -> int:
    from python_calamine import PasswordError

    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY if hard < 0 else min(hard, _MOST_MEMORY), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        return _write_sheets(*map(int, sys.argv[1:]))
    except PasswordError:
        return LOCKED
    except MemoryError:
        return TOO_LARGE
    except BaseException as error:  # a panic in calamine is no Exception
        sys.stderr.write(f"\n{error}")
        return DAMAGED


if __name__ == "__main__":
    sys.exit(_main())
