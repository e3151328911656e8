"""xlsx, xls and ods."""

import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.limits import LONGEST_CELL, MOST_BYTES, MOST_WORKBOOK_SECONDS, too_large
from rankbook.formats.sheets import workbook_process as process
from rankbook.formats.sheets.grid import Block, Sheet, block_of
from rankbook.formats.sheets.headers import Header
from rankbook.formats.source import Source
from rankbook.formats.unpacking import ZIP, open_zip
from rankbook.model.reasons import Note, Place, Reason, Refusal

_BLOCK_ROWS = 2000
_SHARED = (
    *("date", "time", "event", "round", "size", "time_control"),
    *("club", "school_class", "household", "level", "section"),
)
_KINDS = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb", "content.xml": "ods"}


def workbook_sheets(source: Source) -> list[Sheet]:
    """The visible sheets. Empty for another kind of office file."""
    source.format = _zipped_kind(source) if source.data(4).startswith(ZIP) else _older_kind(source)
    if not source.format:
        return []
    sheets: list[Sheet] = []
    for written in _as_text(source).split(process.SHEET)[1:]:
        name, _, text = written.partition("\n")
        if text == process.HIDDEN:
            source.notes.append(Note(Reason("sheet.hidden"), Place(source.name, sheet=name)))
        else:
            sheets.append(_Worksheet(source, name, text))
    return sheets


class _Worksheet(Sheet):
    def __init__(self, source: Source, name: str, text: str) -> None:
        self.name, self._source, self._text = name, source, text

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        return ((line, row.replace(process.MERGED, "").split(process.CELL)) for line, row in self._lines())

    def _lines(self) -> Iterator[tuple[int, str]]:
        line, position = 1, 0
        for row in re.finditer(r".+", self._text):
            line += row.start() - position
            position = row.end()
            if self._source.progress and not line % _BLOCK_ROWS:
                self._source.progress(position / len(self._text))
            yield line, row[0]

    def _filled_rows(self, header: Header) -> Iterator[tuple[int, list[str]]]:
        """The rows below the header. A merged cell counts in each of its rows, where rows can share its value."""
        shared = {header.columns[name] for name in _SHARED if name in header.columns}
        above: dict[int, str] = {}
        for line, text in self._lines():
            if line > header.line:
                row = text.replace(process.MERGED, "").split(process.CELL)
                if process.MERGED in text:
                    marked = text.split(process.CELL)
                    row = [
                        above.get(at, "") if at in shared and marked[at] == process.MERGED else cell
                        for at, cell in enumerate(row)
                    ]
                above = {at: row[at] for at in shared}
                yield line, row

    def blocks(self, header: Header, builder: RecordBuilder) -> Iterator[Block]:
        rows = self._filled_rows(header)
        while part := list(islice(rows, max(1, _BLOCK_ROWS * 20 // len(header.cells)))):
            yield block_of([line for line, _ in part], [row for _, row in part], header, builder)


def _zipped_kind(source: Source) -> str:
    """Also reads every part to its end, which proves that it is no larger than it claims."""
    with open_zip(source) as archive:
        kind = next((kind for part, kind in _KINDS.items() if part in archive.namelist()), "")
        if kind == "ods" and "mimetype" in archive.namelist() and b"spreadsheet" not in archive.read("mimetype"):
            return ""
        for entry in archive.infolist() if kind else ():
            with archive.open(entry) as part:
                while piece := part.read(1 << 20):
                    if entry.filename.endswith((".xml", ".rels")) and b"<!ENTITY" in piece:
                        raise source.refusal(Reason("sheet.entities"))
    return kind


def _older_kind(source: Source) -> str:
    """Word's files begin as Excel's do, and so does an xlsx with a password."""
    data = source.data()
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise source.refusal(Reason("file.locked"))
    return "" if "WordDocument".encode("utf-16-le") in data else "xls"


def _as_text(source: Source) -> str:
    # -P keeps the script's own folder off the path, where our modules would hide Python's.
    command = [sys.executable, "-P", process.__file__, str(MOST_BYTES), str(LONGEST_CELL)]
    try:
        done = subprocess.run(command, input=source.data(), capture_output=True, timeout=MOST_WORKBOOK_SECONDS)
    except subprocess.TimeoutExpired:
        raise source.refusal(Reason("sheet.workbook_too_large")) from None
    if done.returncode:
        raise _refusal(source, done.returncode, done.stderr.decode(errors="replace"))
    return done.stdout.decode()


def _refusal(source: Source, status: int, complaint: str) -> Refusal:
    last_words = complaint.strip().rpartition("\n")[2]
    if status == process.CELL_TOO_LONG:
        line, _, sheet = last_words.partition(" ")
        return source.refusal(Reason("sheet.cell_too_long", most=LONGEST_CELL), int(line), sheet)
    if status == process.LOCKED:
        return source.refusal(Reason("file.locked"))
    if status == process.TOO_LARGE:
        return source.refusal(too_large())
    if "memory allocation" in complaint or "Cell limit exceeded" in complaint:
        return source.refusal(Reason("sheet.workbook_too_large"))
    return source.refusal(Reason("file.damaged", cause=last_words[:100]))
