"""One input, wherever it came from, and how its bytes become text."""

import codecs
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import BinaryIO, Literal

from rankbook.formats.limits import LONGEST_LINE
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.wording.encodings import UNICODE, guessed_encoding

HEAD_BYTES = 16_384
_PIECE = 65_536
"""Small enough for a piece's cells to stay in the processor's cache."""
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
"""Windows extends each East Asian encoding, and files go by the name of the narrower one."""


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
    players_only: bool = False
    """Given as the players sheet, so that nothing is lost if its games cannot be read."""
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
        text = self.data(HEAD_BYTES).decode(self._choose(self._guess, None)[0], errors="replace")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def text(self) -> str:
        """The whole text, with \\n line ends."""
        return "".join(self.pieces())

    def pieces(self, declared: str | None = None, length: int = _PIECE) -> Iterator[str]:
        """The same text a little at a time, each piece ending where a line does unless that is past the limit."""
        self.encoding = self.encoding or self.encoding_for(self._guess, declared)
        size = self.size()
        try:
            with io.TextIOWrapper(self.open(), self.encoding) as file:
                # A short first piece, because a reader is slowest on the piece in which everything is new to it.
                while piece := file.read(length if file.buffer.tell() else HEAD_BYTES):
                    yield piece + file.readline(LONGEST_LINE)
                    if self.progress:
                        self.progress(file.buffer.tell() / size)
        except UnicodeError:
            raise self.refusal(Reason("file.encoding_wrong", encoding=self.encoding)) from None

    def encoding_for(self, guess: str, declared: str | None) -> str:
        """The encoding to read in, with a note where it is no more than the guess."""
        encoding, assumed = self._choose(guess, declared)
        note = Note(Reason("file.encoding_assumed", encoding=encoding), Place(self.name))
        if assumed and note not in self.notes:
            self.notes.append(note)
        return encoding

    def _choose(self, guess: str, declared: str | None) -> tuple[str, bool]:
        """Unicode comes first: an editor that saves as UTF-8 leaves the file's declaration as it was."""
        named = self.options.encoding and _codec(self.options.encoding)
        if named is None and self.options.encoding:
            raise Refusal(Reason("file.encoding_unknown", encoding=self.options.encoding))
        if guess in UNICODE:
            return guess, False
        stated = _codec(declared or "")
        chosen = named or (stated if stated not in UNICODE else None)
        return chosen or guess, not chosen

    @cached_property
    def _guess(self) -> str:
        """From the first piece that is more than ASCII, however far into a long file that is."""
        with self.open() as file:
            while piece := file.read(_PIECE) + file.readline(_PIECE):
                if not piece.isascii() or b"\0" in piece:
                    return guessed_encoding(piece)
        return "utf-8"


def _codec(name: str) -> str | None:
    """Python's name for an encoding of text, if it is one."""
    try:
        b"text".decode(name, errors="ignore")
    except (LookupError, ValueError):
        return None
    known = codecs.lookup(name).name
    return _SUPERSETS.get(known, known)
