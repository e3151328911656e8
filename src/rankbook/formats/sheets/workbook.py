"""xlsx, xls and ods, through calamine."""

from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from itertools import chain, islice
from typing import Any

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.limits import LONGEST_CELL
from rankbook.formats.sheets.grid import Block, Sheet, block_of
from rankbook.formats.sheets.headers import Header
from rankbook.formats.source import Source
from rankbook.model.reasons import Reason

_BLOCK_ROWS = 2000


def workbook_sheets(source: Source) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    source.format = "workbook"
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(source.data()))
        return [_Worksheet(source, name, book.get_sheet_by_name(name)) for name in book.sheet_names]
    except CalamineError as error:
        raise source.refusal(Reason("file.damaged", cause=str(error))) from error


class _Worksheet(Sheet):
    def __init__(self, source: Source, name: str, cells: Any) -> None:
        self.source, self.name, self._cells = source, name, cells

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        if self._cells.start is not None:
            for line, row in enumerate(self._cells.iter_rows(), 1):
                yield line, [cell if type(cell) is str else _text(cell) for cell in row]

    def blocks(self, header: Header, builder: RecordBuilder) -> Iterator[Block]:
        rows = (row for row in self.rows() if row[0] > header.line)
        while part := list(islice(rows, _BLOCK_ROWS)):
            lines, cells = [line for line, _ in part], [row for _, row in part]
            if max(map(len, chain.from_iterable(cells)), default=0) > LONGEST_CELL:
                raise builder.refusal(Reason("sheet.cell_too_long", most=LONGEST_CELL))
            yield block_of(lines, cells, len(header.cells), builder)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date().isoformat()
    return str(cell)
