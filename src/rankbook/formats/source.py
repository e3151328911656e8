"""One input, wherever it came from, and how its bytes become text."""

import codecs
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import BinaryIO, Literal

from rankbook.formats.limits import LONGEST_LINE
from rankbook.model.reasons import Note, Place, Reason, Refusal

HEAD_BYTES = 16_384
_PIECE = 65_536
"""Small enough for a piece's cells to stay in the processor's cache."""
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers to what a file leaves open."""

    encoding: str | None = None
    """For files that are not UTF-8 and have no byte-order mark."""
    dates: Literal["dmy", "mdy"] | None = None
    one_nil: Literal["white", "black"] | None = None
    """Who won `1-0` in a sheet where Black's column stands first."""
    same: tuple[tuple[str, str], ...] = ()
    """Pairs of a name in the files and the name of the player whom it means."""
    print_names: tuple[tuple[str, str], ...] = ()
    """Pairs of a player's name and how it is printed."""


@dataclass
class Source:
    name: str
    """As the user knows it, for messages."""
    open: Callable[[], BinaryIO]
    options: ReadOptions = ReadOptions()
    encoding: str = ""
    """The one that it was read in."""
    notes: list[Note] = field(default_factory=list)
    format: str = ""
    """What it was recognised as."""
    packed: bool = False
    """Found in a folder or a zip, where a file of no known format is skipped rather than refused."""
    progress: Callable[[float], None] | None = None
    """Told the share of the file that has been read."""
    path: Path | None = None
    """The file on disk that it is, or is packed in."""

    @staticmethod
    def of(data: bytes | str, name: str = "input", options: ReadOptions | None = None) -> "Source":
        encoded = data.encode() if isinstance(data, str) else data
        return Source(name, lambda: io.BytesIO(encoded), options or ReadOptions())

    @property
    def stem(self) -> str:
        """The name of an event that has none of its own."""
        return PurePath(self.name.removesuffix(".gz")).stem

    def refusal(self, reason: Reason, line: int | None = None, sheet: str = "") -> Refusal:
        return Refusal(Note(reason, Place(self.name, line, sheet)))

    def size(self) -> int:
        with self.open() as file:
            return file.seek(0, io.SEEK_END)

    def data(self, most: int = -1) -> bytes:
        with self.open() as file:
            return file.read(most)

    def head(self) -> str:
        """The first lines, decoded well enough to tell the format."""
        start = self.data(HEAD_BYTES)
        encoding = evident_encoding(start) or "utf-8"
        try:
            text = codecs.getincrementaldecoder(encoding)().decode(start)
        except UnicodeError:
            text = start.decode(evident_encoding(start) or self.named_encoding() or "cp1252", errors="replace")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def text(self, fallback: str = "cp1252") -> str:
        """The whole text with \\n line ends: by its byte-order mark, UTF-8, `--encoding`, or else `fallback`."""
        return "".join(self.pieces(fallback))

    def pieces(self, fallback: str = "cp1252", length: int = _PIECE) -> Iterator[str]:
        """The same text a little at a time, each piece ending where a line does unless that is past the limit."""
        self.encoding = self.encoding or self._find_encoding(fallback)
        size = self.size()
        with io.TextIOWrapper(self.open(), self.encoding) as file:
            # A short first piece, because a reader is slowest on the piece in which everything is new to it.
            while piece := file.read(length if file.buffer.tell() else HEAD_BYTES):
                yield piece + file.readline(LONGEST_LINE)
                if self.progress:
                    self.progress(file.buffer.tell() / size)

    def named_encoding(self) -> str | None:
        """Windows extends each East Asian encoding, and files go by the name of the narrower one."""
        if not self.options.encoding:
            return None
        try:
            b"text".decode(self.options.encoding, errors="ignore")
        except (LookupError, ValueError) as error:
            raise Refusal(Reason("file.encoding_unknown", encoding=self.options.encoding)) from error
        name = codecs.lookup(self.options.encoding).name
        return SUPERSETS.get(name, name)

    def _find_encoding(self, fallback: str) -> str:
        evident, named = evident_encoding(self.data(HEAD_BYTES)), self.named_encoding()
        for encoding in [evident] if evident else ["utf-8", named or fallback]:
            if self._is_valid(encoding):
                if encoding not in (evident, named, "utf-8"):
                    self.notes.append(Note(Reason("file.encoding_assumed", encoding=encoding), Place(self.name)))
                return encoding
        raise self.refusal(Reason("file.encoding_wrong", encoding=evident or self.options.encoding or "UTF-8"))

    def _is_valid(self, encoding: str) -> bool:
        decoder = codecs.getincrementaldecoder(encoding)()
        try:
            with self.open() as file:
                while piece := file.read(_PIECE):
                    decoder.decode(piece)
            decoder.decode(b"", final=True)
        except UnicodeError:
            return False
        return True


def evident_encoding(start: bytes) -> str | None:
    """By the byte-order mark, or by the zero that is every other byte of UTF-16."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8 + 4 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
