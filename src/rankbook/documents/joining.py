"""Joins PDFs that typst has made from one template, without ever holding more than one of them.

pypdf reads them and writes each object. Its own `PdfWriter` is not used, because that keeps every page until the end.
"""

import re
from hashlib import sha256
from io import BytesIO

from pypdf import PdfReader
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NumberObject,
    PdfObject,
)

_HEADER = b"%PDF-1.7\n%\x80\x80\x80\x80\n"
_PAGE_TREE = 1
"""The number of the object that lists the pages, which each page names before it can be written."""


class JoinedPdf:
    """What `add` and `end` give, in that order, is the file. It is PDF/A if its parts are.

    The title and language are the first part's. A logo, a font or a colour profile that parts share is stored once.
    Parts may have no links or bookmarks.
    """

    def __init__(self) -> None:
        self.pages: list[int] = []
        self._first = b""
        self._offsets = [0]
        self._known: dict[bytes, int] = {}
        self._unsent, self._length = [_HEADER], len(_HEADER)

    def add(self, part: bytes) -> bytes:
        self._first = self._first or part
        numbers: dict[int, int] = {}
        with PdfReader(BytesIO(part)) as reader:
            for page in reader.pages:
                del page["/Parent"]
                self._renumber(page, numbers)
                page[NameObject("/Parent")] = _reference(_PAGE_TREE)
                self.pages.append(self._store(_written(page)))
        return self._sent()

    def end(self) -> bytes:
        kids = b" ".join(b"%d 0 R" % page for page in self.pages)
        self._store(b"<< /Type /Pages /Count %d /Kids [%b] >>" % (len(self.pages), kids), _PAGE_TREE)
        reader = PdfReader(BytesIO(self._first))
        root, trailer = reader.root_object, reader.trailer
        metadata = DecodedStreamObject()
        metadata.update({NameObject("/Type"): NameObject("/Metadata"), NameObject("/Subtype"): NameObject("/XML")})
        said = root.pop("/Metadata").get_object().get_data()
        metadata.set_data(re.sub(rb"(?<=<xmpTPg:NPages>)\d+", b"%d" % len(self.pages), said))
        del root["/Pages"], trailer["/Root"]
        self._renumber(root, {})
        self._renumber(trailer, {})
        root[NameObject("/Pages")] = _reference(_PAGE_TREE)
        root[NameObject("/Metadata")] = _reference(self._store(_written(metadata)))
        trailer[NameObject("/Root")] = _reference(self._store(_written(root)))
        trailer[NameObject("/Size")] = NumberObject(len(self._offsets) + 1)
        self._unsent.append(b"xref\n0 %d\n0000000000 65535 f \n" % (len(self._offsets) + 1))
        self._unsent += (b"%010d 00000 n \n" % offset for offset in self._offsets)
        self._unsent.append(b"trailer\n%b\nstartxref\n%d\n%%%%EOF\n" % (_written(trailer), self._length))
        return self._sent()

    def _renumber(self, value: PdfObject, numbers: dict[int, int]) -> PdfObject:
        """Stores whatever the value refers to, and makes it refer to that. `numbers` has what is stored already."""
        if isinstance(value, IndirectObject):
            if value.idnum not in numbers:
                target = value.get_object()
                assert target is not None
                body = _written(self._renumber(target, numbers))
                if (digest := sha256(body).digest()) not in self._known:
                    self._known[digest] = self._store(body)
                numbers[value.idnum] = self._known[digest]
            return _reference(numbers[value.idnum])
        if isinstance(value, DictionaryObject):
            value.update({key: self._renumber(part, numbers) for key, part in value.items()})
        elif isinstance(value, ArrayObject):
            value[:] = [self._renumber(part, numbers) for part in value]
        return value

    def _store(self, body: bytes, number: int | None = None) -> int:
        if number is None:
            self._offsets.append(0)
            number = len(self._offsets)
        self._offsets[number - 1] = self._length
        self._unsent.append(b"%d 0 obj\n%b\nendobj\n" % (number, body))
        self._length += len(self._unsent[-1])
        return number

    def _sent(self) -> bytes:
        sent, self._unsent = b"".join(self._unsent), []
        return sent


def _reference(number: int) -> IndirectObject:
    return IndirectObject(number, 0, None)


def _written(value: PdfObject) -> bytes:
    value.write_to_stream(stream := BytesIO())
    return stream.getvalue()
