"""One input, wherever it came from, and how its bytes become text."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import PurePath
from typing import BinaryIO, Literal

from rankbook.model.reasons import Note, Place, Reason, Refusal

HEAD_BYTES = 16_384


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers to what a file leaves open."""

    encoding: str | None = None
    dates: Literal["dmy", "mdy"] | None = None
    one_nil: Literal["white", "black"] | None = None


@dataclass
class Source:
    name: str
    """As the user knows it, for messages."""
    open: Callable[[], BinaryIO]
    options: ReadOptions = ReadOptions()
    encoding: str = ""
    """The one that it was read in."""
    notes: list[Note] = field(default_factory=list)

    @staticmethod
    def of(data: bytes | str, name: str = "input", options: ReadOptions | None = None) -> "Source":
        encoded = data.encode() if isinstance(data, str) else data
        return Source(name, lambda: BytesIO(encoded), options or ReadOptions())

    @property
    def stem(self) -> str:
        """The name of an event that has none of its own."""
        return PurePath(self.name).stem

    def data(self) -> bytes:
        with self.open() as file:
            return file.read()

    def head(self) -> str:
        """The first lines, decoded well enough to tell the format."""
        with self.open() as file:
            start = file.read(HEAD_BYTES)
        return _unix_lines(start.decode(_marked_encoding(start) or "utf-8", errors="replace"))

    def text(self, fallback: str = "cp1252") -> str:
        """The whole text with \\n line ends: by its byte-order mark, `--encoding`, UTF-8, or else `fallback`."""
        data = self.data()
        known = _marked_encoding(data) or self.options.encoding
        for encoding in [known] if known else ["utf-8", fallback]:
            try:
                text = data.decode(encoding)
            except UnicodeDecodeError:
                continue
            self.encoding = encoding
            if not known and encoding == fallback:
                self.notes.append(Note(Reason("file.encoding_assumed", encoding=encoding), Place(self.name)))
            return _unix_lines(text)
        raise Refusal(Note(Reason("file.encoding_wrong", encoding=known or "utf-8"), Place(self.name)))


def _marked_encoding(data: bytes) -> str | None:
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    return "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
