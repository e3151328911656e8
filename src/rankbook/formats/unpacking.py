"""From what the user names to plain files: folders, zips and .gz are opened, and a repeated file is dropped."""

import errno
import os
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING, BinaryIO, TypeAlias

from rankbook.formats.limits import DEEPEST_PACKING, MOST_BYTES, MOST_FILES, too_large
from rankbook.formats.source import ReadOptions, Source
from rankbook.model.reasons import Note, Place, Reason, Refusal

if TYPE_CHECKING:
    from gzip import GzipFile
    from zipfile import ZipFile, ZipInfo

FilePath: TypeAlias = str | os.PathLike[str]
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP = b"\x1f\x8b"
_NAMED_IN_UTF8 = 0x800
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml", "[Content_Types].xml"}


def sources_at(paths: Iterable[FilePath], options: ReadOptions) -> list[Source]:
    """A source for each file named and each file in a folder named. `-` is stdin."""
    sources = []
    for path in map(Path, paths):
        try:
            if str(path) == "-":
                sources.append(Source.of(sys.stdin.buffer.read(MOST_BYTES + 1), "stdin", options))
            elif path.is_dir():
                inside = [file for file in sorted(path.rglob("*"), key=_natural) if file.is_file()]
                visible = [file for file in inside if not _is_hidden(file.relative_to(path).parts)]
                if not visible:
                    raise Refusal(Note(Reason("file.nothing_inside"), Place(str(path))))
                sources += [_on_disk(file, options, packed=True) for file in visible]
            elif path.is_file():
                sources.append(_on_disk(path, options, packed=False))
            else:  # a pipe can be read only once
                with _open(path) as file:
                    sources.append(Source.of(file.read(MOST_BYTES + 1), str(path), options))
        except OSError as error:
            raise _unreadable(path, error) from error
    return sources


def _on_disk(path: Path, options: ReadOptions, *, packed: bool) -> Source:
    name = _legible(str(path).encode(errors="surrogatepass" if os.name == "nt" else "surrogateescape"), options)
    return Source(name, partial(_open, path), options, packed=packed, path=path)


def _name_in_zip(entry: "ZipInfo", options: ReadOptions) -> str:
    """Python takes a name without the UTF-8 flag for DOS's code page. A Mac writes UTF-8, and Windows its own page."""
    return _legible(entry.filename.encode("utf-8" if entry.flag_bits & _NAMED_IN_UTF8 else "cp437"), options)


def _legible(name: bytes, options: ReadOptions) -> str:
    """A file's name can become an event's, and be printed on certificates."""
    for encoding in filter(None, ("utf-8", options.encoding)):
        with suppress(ValueError, LookupError):
            return unicodedata.normalize("NFC", name.decode(encoding))
    return name.decode("cp437")


def unpacked(sources: Iterable[Source]) -> list[Source]:
    """Every plain file and workbook in these. The limit on size holds for them all together."""
    unpacker = _Unpacker()
    return [plain for source in sources for plain in unpacker.unpack(source, 0)]


def distinct(sources: list[Source], notes: list[Note]) -> list[Source]:
    """Those whose bytes no earlier one has."""
    by_size = defaultdict(list)
    for index, source in enumerate(sources):
        by_size[source.size()].append(index)
    repeats: dict[int, int] = {}
    for indexes in (indexes for indexes in by_size.values() if len(indexes) > 1):
        from hashlib import sha256

        first: dict[bytes, int] = {}
        for index in indexes:
            if (original := first.setdefault(sha256(sources[index].data()).digest(), index)) != index:
                repeats[index] = original
    for index, original in sorted(repeats.items()):
        notes.append(Note(Reason("file.repeated", original=sources[original].name), Place(sources[index].name)))
    return [source for index, source in enumerate(sources) if index not in repeats]


@contextmanager
def open_zip(source: Source) -> Iterator["ZipFile"]:
    from zipfile import ZipFile

    with _damage_refused(source), source.open() as file:
        # Python makes an object for every entry before it can be asked how many there are.
        if source.data().count(b"PK\x01\x02") > MOST_FILES:
            raise source.refusal(Reason("file.too_many_files", most=MOST_FILES))
        with ZipFile(file) as archive:
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise source.refusal(Reason("file.locked"))
            # Python unpacks the other methods with no bound on what one read gives.
            if any(entry.compress_type not in (0, 8) for entry in archive.infolist()):
                raise source.refusal(Reason("file.zip_method"))
            yield archive


class _Unpacker:
    def __init__(self) -> None:
        self.bytes_left = MOST_BYTES
        self.files_left = MOST_FILES

    def unpack(self, source: Source, depth: int) -> list[Source]:
        start = source.data(4)
        self.files_left -= 1
        if self.files_left < 0:
            raise source.refusal(Reason("file.too_many_files", most=MOST_FILES))
        if source.size() > MOST_BYTES:
            raise source.refusal(too_large())
        if not start.startswith((_GZIP, *ZIP)):
            self._spend(source, 0 if depth else source.size())
            return [source]
        if depth >= DEEPEST_PACKING:
            raise source.refusal(Reason("file.packed_too_deep", most=DEEPEST_PACKING))
        members = self._gunzip(source) if start.startswith(_GZIP) else self._unzip(source)
        return [source] if members is None else [plain for one in members for plain in self.unpack(one, depth + 1)]

    def _gunzip(self, source: Source) -> list[Source]:
        from gzip import GzipFile

        with _damage_refused(source), source.open() as file, GzipFile(fileobj=file) as content:
            return [self._member(source, source.name, content, packed=source.packed)]

    def _unzip(self, source: Source) -> list[Source] | None:
        """None for a workbook, which is a zip too."""
        with open_zip(source) as archive:
            entries = sorted(archive.infolist(), key=lambda entry: _natural(entry.filename))
            if (total := sum(entry.file_size for entry in entries)) > self.bytes_left:
                raise source.refusal(too_large())
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                self._spend(source, total)
                return None
            members = []
            for entry in entries:
                if not entry.filename.endswith("/") and not _is_hidden(entry.filename.split("/")):
                    name = f"{source.name}/{_name_in_zip(entry, source.options)}"
                    with archive.open(entry) as content:
                        members.append(self._member(source, name, content, packed=True))
        if not members and not source.packed:
            raise source.refusal(Reason("file.nothing_inside"))
        return members

    def _member(self, outer: Source, name: str, content: "IO[bytes] | GzipFile", *, packed: bool) -> Source:
        kept = BytesIO()
        while piece := content.read(1 << 20):
            self._spend(outer, kept.write(piece))
        return Source(name, partial(BytesIO, kept.getvalue()), outer.options, packed=packed, path=outer.path)

    def _spend(self, source: Source, size: int) -> None:
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise source.refusal(too_large())


@contextmanager
def _damage_refused(source: Source) -> Iterator[None]:
    import zlib
    from zipfile import BadZipFile

    try:
        yield
    except (BadZipFile, zlib.error, OSError, EOFError, ValueError, NotImplementedError, OverflowError) as error:
        raise source.refusal(Reason("file.damaged", cause=str(error) or type(error).__name__)) from error


def _open(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: OSError) -> Refusal:
    missing = error.errno in (errno.ENOENT, errno.EINVAL)  # Windows calls a pattern that matches nothing invalid
    reason = Reason("file.missing") if missing else Reason("file.unreadable", cause=error.strerror or "")
    return Refusal(Note(reason, Place(str(path))))


def _is_hidden(parts: Iterable[str]) -> bool:
    """What systems and office programs leave beside the user's files."""
    litter = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
    return any(part.startswith(litter) and part not in (".", "..") for part in parts)


def _natural(path: FilePath) -> str:
    """Sorts round2 before round10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path).casefold())
