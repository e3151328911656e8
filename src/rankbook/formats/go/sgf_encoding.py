"""An SGF file's bytes as text. It is decoded before it is parsed, since a Shift-JIS letter can end in a backslash."""

import codecs
import re
from collections.abc import Iterator
from itertools import pairwise

from rankbook.formats.source import HEAD_BYTES, SUPERSETS, Source, evident_encoding
from rankbook.model.reasons import Note, Place, Reason

_DECLARED = re.compile(rb"CA\s{0,9}\[\s{0,9}([-\w]{1,30})\s{0,9}\]")
_EAST_ASIAN = frozenset({"gb18030", "cp932", "cp949", "cp950", "euc_jp", "big5hkscs"})
_ONE_BYTE = re.compile(r"cp125\d|iso8859-\d+|koi8-\w|cp866|mac-roman")
_ASCII = bytes(range(128))
_ACCENTS = re.compile(rb"(?<=[A-Za-z])[\xc0-\xff]{1,2}(?![\x80-\xff])|(?<![\x80-\xff])[\xc0-\xff](?=[A-Za-z][ -~])")
_NOT_JAPANESE = re.compile("[\x80\ue000-\uf8ff\uff61-\uff9f]")
"""What Chinese and Korean bytes make when they are read as Shift-JIS."""
_KOREAN = re.compile("[김이박최정강조윤장임한오서신권황안송단급흑백승집]")
"""The common family names, and the words of every game record."""
_NOT_KOREAN = re.compile("[\u3400-\u9fff]")
_TWO_BYTES = re.compile("[\u0180-\u07ff]")
"""What a short Chinese or Korean name makes when it happens to be valid UTF-8."""
_SAMPLE = 65_536


def sgf_text(source: Source) -> str:
    """With \\n line ends."""
    data = source.data()
    if evident := evident_encoding(data[:HEAD_BYTES]):
        source.encoding, text = evident, data.decode(evident, errors="replace")
    else:
        text = "".join(_decoded(part, source) for part in _parts(data))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _parts(data: bytes) -> Iterator[bytes]:
    """A collection that was joined from several files may change its encoding from game to game."""
    starts, last, searched = [0], None, 0
    for declared in _DECLARED.finditer(data):
        if last not in (None, declared[1]) and (start := data.rfind(b"(;", searched, declared.start())) > 0:
            starts.append(start)
        last, searched = declared[1], declared.end()
    return (data[start:end] for start, end in pairwise([*starts, len(data)]))


def _decoded(data: bytes, source: Source) -> str:
    if data.isascii():
        source.encoding = source.encoding or "utf-8"
        return data.decode()
    declared = _declared(data)
    # An editor that saves as UTF-8 leaves CA as it was.
    text = _mostly_valid(data, "utf-8")
    if text is not None and not (declared in _EAST_ASIAN and _TWO_BYTES.search(text)):
        source.encoding = "utf-8"
        return text
    for encoding in filter(None, (source.named_encoding(), declared)):
        if (text := _mostly_valid(data, encoding)) is not None:
            source.encoding = encoding
            return text
    source.encoding = _likeliest(data)
    note = Note(Reason("file.encoding_assumed", encoding=source.encoding), Place(source.name))
    if note not in source.notes:
        source.notes.append(note)
    return data.decode(source.encoding, errors="replace")


def _declared(data: bytes) -> str | None:
    if not (declared := _DECLARED.search(data)):
        return None
    try:
        name = codecs.lookup(re.sub(r"^x-|^windows-(?=9)", "", declared[1].decode().lower())).name
    except LookupError:
        return None
    name = "cp1252" if name == "iso8859-1" else SUPERSETS.get(name, name)
    return name if name in _EAST_ASIAN or _ONE_BYTE.fullmatch(name) else None


def _mostly_valid(data: bytes, encoding: str) -> str | None:
    """Servers cut comments in the middle of a letter, which is no reason to doubt the rest."""
    text = data.decode(encoding, errors="replace")
    damaged = text.count("\ufffd")
    return text if not damaged or 10 * damaged < len(text) - len(text.encode("ascii", errors="ignore")) else None


def _likeliest(data: bytes) -> str:
    """Most byte strings are valid in several encodings, so the text must also look like its language."""
    start = max(data.find(data.lstrip(_ASCII)[:1]) - 1, 0)
    sample = data[start : start + _SAMPLE]
    if 3 * sum(map(len, _ACCENTS.findall(sample))) >= 2 * len(sample.translate(None, _ASCII)):
        return "cp1252"
    japanese, chinese, korean = (_mostly_valid(sample, encoding) for encoding in ("cp932", "gb18030", "euc_kr"))
    if japanese and 10 * len(_NOT_JAPANESE.findall(japanese)) < len(sample) - len(japanese):
        return "cp932"
    if korean and len(_KOREAN.findall(korean)) > 2 * len(_NOT_KOREAN.findall(korean)):
        return "cp949"
    return "gb18030" if chinese else "cp1252"
