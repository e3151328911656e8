"""CSV and TSV, read a piece at a time."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import TypeAlias

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.limits import LONGEST_CELL, LONGEST_LINE, MOST_COLUMNS, MOST_GAMES, MOST_LINES
from rankbook.formats.sheets.grid import TOP_ROWS, Block, Sheet, block_of
from rankbook.formats.sheets.headers import Header, find_header
from rankbook.formats.source import Source
from rankbook.formats.tables import unguarded
from rankbook.model.reasons import Reason

Columns: TypeAlias = tuple[Sequence[str], ...]

BULK_BYTES = 12_000_000
"""From this size on, numpy saves more time than it takes to import."""
_BULK_PIECE = 262_144
_SEPARATORS = "\t,;|"
_SEP_LINE = re.compile(r'"?sep=([^\w"\n ])"?[,;\t]*\n', re.IGNORECASE)
_GUARD = re.compile(r"'\s*[=+\-@＝＋－＠\t]")
_END = "\uffff"
"""A line put after a piece: where it does not come out as a row of its own, the piece ends inside quotes."""


class Delimited(Sheet):
    def __init__(self, source: Source) -> None:
        self.source = source
        head = source.head()
        stated = _SEP_LINE.match(head)
        self.separator, self.likely_header = _best_separator(head, stated[1] if stated else _SEPARATORS)
        """The header as it looks before the file's encoding is known."""

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for lines, rows in self._parts(self.source.pieces(), None):
            assert isinstance(rows, list)
            yield from zip(lines, rows, strict=True)

    def blocks(self, header: Header, builder: RecordBuilder) -> Iterator[Block]:
        width = len(header.cells)
        self._check_length(header)
        cut: Callable[[str], Columns | None] = partial(self._split, width)
        pieces = self.source.pieces()
        if self.source.size() > BULK_BYTES and self.separator.isascii():
            from rankbook.formats.sheets.coded import Cutter

            pieces, cut = self.source.pieces(length=_BULK_PIECE), Cutter(self.separator, width).cut
        for lines, rows in self._parts(pieces, cut):
            if lines and lines[0] <= header.line:
                below = sum(line <= header.line for line in lines)
                lines = lines[below:]
                rows = rows[below:] if isinstance(rows, list) else tuple(column[below:] for column in rows)
            if lines and isinstance(rows, list):
                yield block_of(lines, rows, header, builder)
            elif lines:
                yield Block(lines, {index: rows[index] for index in header.columns.values()})

    def _check_length(self, header: Header) -> None:
        """Counting the rows of a file that looks long is much quicker than reading up to the limit."""
        head = self.source.head()
        if self.source.size() * head.count("\n") > len(head) * MOST_GAMES / 2:
            lines = filled = 0
            for piece in self.source.pieces():
                lines += piece.count("\n")
                filled += len(list(filter(None, piece.replace(self.separator, "").split("\n"))))
                if lines > MOST_LINES:
                    return
                if filled - header.line > MOST_GAMES:
                    raise self.source.refusal(Reason("file.too_many_games", most=MOST_GAMES))

    def _parts(
        self, pieces: Iterable[str], cut: Callable[[str], Columns | None] | None
    ) -> Iterator[tuple[Sequence[int], list[list[str]] | Columns]]:
        """Each piece's lines, with a list of its rows or, where it is plain enough to `cut`, a tuple of columns."""
        line, unclosed = 1, ""
        for piece in pieces:
            text = unclosed + (piece if piece.endswith("\n") else piece.removesuffix("\x1a") + "\n")
            if len(text) > LONGEST_LINE:
                raise self.source.refusal(Reason("sheet.cell_too_long", most=LONGEST_CELL), line + text.count("\n") - 1)
            if line > MOST_LINES:
                raise self.source.refusal(Reason("sheet.too_many_lines", most=MOST_LINES))
            if not text.strip(" \n" + self.separator):
                line += text.count("\n")
            elif cut and _is_plain(bare := _unquoted(text, self.separator)) and (columns := cut(bare)):
                yield range(line, line + len(columns[0])), columns
                line += len(columns[0])
            else:
                lines, rows, unclosed = self._parse(text, line)
                yield lines, rows
                line += text.count("\n") - unclosed.count("\n")
        if unclosed:
            raise self.source.refusal(Reason("sheet.unclosed_quote"), line)

    def _split(self, width: int, text: str) -> Columns | None:
        """Several times faster than the csv module. None where a row has another width."""
        marked = text.replace("\n", f"{self.separator}\n{self.separator}")
        count = (len(marked) - len(text)) // 2
        cells = marked.split(self.separator)
        cells.pop()
        if len(cells) != count * (width + 1) or cells[width :: width + 1].count("\n") != count:
            return None
        return tuple(cells[column :: width + 1] for column in range(width))

    def _parse(self, text: str, first: int) -> tuple[Sequence[int], list[list[str]], str]:
        """The rows' lines, the rows, and the text of a last row whose quotes are still open."""
        texts = [f"{line}\n" for line in text.split("\n")[:-1]]
        reader = csv.reader([*texts, _END], delimiter=self.separator, skipinitialspace=True)
        lines, rows = [first], []
        try:
            for row in reader:
                rows.append(row)
                lines.append(first + reader.line_num)
        except csv.Error as error:
            raise self.source.refusal(Reason("sheet.cell_too_long", most=LONGEST_CELL), lines[-1]) from error
        if max(map(len, chain.from_iterable(rows))) > LONGEST_CELL or max(map(len, rows)) > MOST_COLUMNS:
            for line, row in zip(lines, rows, strict=False):
                if len(row) > MOST_COLUMNS:
                    raise self.source.refusal(Reason("sheet.too_many_columns", most=MOST_COLUMNS), line)
                if max(map(len, row), default=0) > LONGEST_CELL:
                    raise self.source.refusal(Reason("sheet.cell_too_long", most=LONGEST_CELL), line)
        rows.pop()
        if _GUARD.search(text):
            rows = [list(map(unguarded, row)) for row in rows]
        return lines[:-2], rows, "".join(texts[lines[-2] - first :])


def _unquoted(text: str, separator: str) -> str:
    """Without its quotes, where each pair merely encloses a whole cell that does not need them."""
    if '"' not in text:
        return text
    parts = text.split('"')
    inside, pairs = "".join(parts[1::2]), len(parts) // 2
    opening = text.count(f'{separator}"') + text.count('\n"') + text.startswith('"')
    closing = text.count(f'"{separator}') + text.count('"\n')
    needless = len(parts) % 2 and opening == closing == pairs and separator not in inside and "\n" not in inside
    return "".join(parts) if needless else text


def _is_plain(text: str) -> bool:
    """With no quotes, no guarded formula and no line long enough to hold a cell past the limit."""
    step = LONGEST_CELL // 2
    if '"' in text or ("'" in text and _GUARD.search(text)):
        return False
    return all(text.find("\n", start, start + step) >= 0 for start in range(0, len(text), step))


def _best_separator(head: str, separators: str) -> tuple[str, Header | None]:
    """The one that reveals the most known columns; failing that, the one that most lines have most of."""
    lines = [line for line in head.split("\n") if line.strip(" ,;\t")][:TOP_ROWS]
    tried = []
    for separator in separators:
        header = None
        with suppress(csv.Error, TypeError, ValueError):
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            header = find_header(enumerate(islice(rows, TOP_ROWS), 1))
        counts = sorted(line.count(separator) for line in lines) or [0]
        shown = (len(header.columns), len(header.cells)) if header else (0, counts[len(counts) // 2])
        tried.append((shown, separator, header))
    _, separator, header = max(tried, key=lambda one: one[0])
    return separator, header
