"""Columns of a large CSV, cut and looked up by numpy so that no string is made for a cell that was seen before."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from rankbook.formats.sheets.grid import BulkColumn

T = TypeVar("T")
Array: TypeAlias = NDArray[Any]

_WORD = 8
_MOST_WORDS = 8
_MOST_TEXTS = 1 << 16
_SLOT_BITS = 18
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_WORD + 1)], dtype=np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Cutter:
    """Cuts the pieces of one file, and remembers the texts of each of its columns."""

    def __init__(self, separator: str, width: int) -> None:
        self._separator, self._width = separator, width
        self._vocabularies: dict[int, _Vocabulary] = {}

    def cut(self, text: str) -> tuple[Sequence[str], ...] | None:
        """The columns of whole lines without quotes. None where a row has another width."""
        data = text.encode() + bytes(_WORD * _MOST_WORDS + _WORD)
        octets = np.frombuffer(data, np.uint8)
        is_end = octets == ord("\n")
        rows = np.count_nonzero(is_end)
        is_end |= octets == ord(self._separator)
        ends = np.flatnonzero(is_end)
        if len(ends) != rows * self._width or (octets[ends[self._width - 1 :: self._width]] != ord("\n")).any():
            return None
        piece = _Piece(data, ends, self._separator, self._width)
        return tuple(_Coded(piece, column, self._vocabularies) for column in range(self._width))


class _Piece:
    def __init__(self, data: bytes, ends: Array, separator: str, width: int) -> None:
        self.data, self.ends, self.separator, self.width = data, ends, separator, width
        self.starts = np.concatenate(([0], ends[:-1] + 1))
        self.words: Array = np.ndarray((len(data) - _WORD,), "<u8", data, strides=(1,))
        """The eight bytes from each position on."""

    @cached_property
    def cells(self) -> list[str]:
        return self.data[: self.ends[-1]].decode().replace("\n", self.separator).split(self.separator)


class _Vocabulary:
    """Gives each distinct text a code. A hash finds the likely one, and the bytes themselves confirm it."""

    def __init__(self) -> None:
        self.texts = [""]
        self._codes = {"": 0}
        self._slots = np.zeros(1 << _SLOT_BITS, np.uint16)
        self._words: list[Array] = []
        self._lengths = np.zeros(_MOST_TEXTS, np.uint8)
        self.values: Array = np.empty(0, object)
        self.has_value = np.zeros(_MOST_TEXTS, bool)
        self.lookup: object = None

    def codes(self, piece: _Piece, starts: Array, lengths: Array) -> Array | None:
        """None where the texts are too long or too many to be worth remembering."""
        longest = int(lengths.max())
        if longest > _WORD * _MOST_WORDS or len(self.texts) == _MOST_TEXTS:
            return None
        words, mixed = [], np.zeros(len(starts), np.uint64)
        for offset in range(0, longest, _WORD):
            words.append(piece.words[offset:][starts] & _MASKS.take(lengths - offset, mode="clip"))
        self._words += [np.zeros(_MOST_TEXTS, np.uint64) for _ in words[len(self._words) :]]
        for word in reversed(words):  # from the end, so that a text hashes the same beside longer ones
            mixed = (mixed ^ (mixed >> np.uint64(32)) ^ word) * _MIXER
        slots = (mixed >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        codes = self._slots.take(slots).astype(np.intp)
        if len(missed := self._misfits(codes, lengths, words)):
            _, firsts, kinds = np.unique(mixed[missed], return_index=True, return_inverse=True)
            new = missed[firsts]
            if len(self.texts) + len(new) > _MOST_TEXTS:
                return None
            spans = zip(starts[new].tolist(), lengths[new].tolist(), strict=True)
            found = np.array([self._code(piece.data[start : start + length].decode()) for start, length in spans])
            self._slots[slots[new]], self._lengths[found], codes[missed] = found, lengths[new], found[kinds]
            for word, known in zip(words, self._words, strict=False):
                known[found] = word[new]
            if len(self._misfits(codes[missed], lengths[missed], [word[missed] for word in words])):
                return None  # two texts with one hash
        return codes

    def _misfits(self, codes: Array, lengths: Array, words: list[Array]) -> Array:
        wrong = self._lengths.take(codes) != lengths
        for word, known in zip(words, self._words, strict=False):
            wrong |= known.take(codes) != word
        return np.flatnonzero(wrong)

    def _code(self, text: str) -> int:
        code = self._codes.setdefault(text, len(self.texts))
        if code == len(self.texts):
            self.texts.append(text)
        return code

    def looked_up(self, codes: Array, lookup: Mapping[str, T]) -> list[T]:
        if self.lookup is not lookup:
            self.lookup = lookup
            self.has_value[:] = False
        if len(self.values) < len(self.texts):
            self.values = np.concatenate((self.values, np.empty(len(self.texts), object)))
        for code in dict.fromkeys(codes[~self.has_value.take(codes)].tolist()):
            self.values[code] = lookup[self.texts[code]]
            self.has_value[code] = self.texts[code] in lookup
        values: list[T] = self.values.take(codes).tolist()
        return values


class _Coded(BulkColumn):
    def __init__(self, piece: _Piece, column: int, vocabularies: dict[int, _Vocabulary]) -> None:
        self._piece, self._column, self._vocabularies = piece, column, vocabularies

    def looked_up(self, lookup: Mapping[str, T]) -> list[T]:
        piece, own = self._piece, slice(self._column, None, self._piece.width)
        if self._column not in self._vocabularies:
            self._vocabularies[self._column] = _Vocabulary()
        vocabulary, starts = self._vocabularies[self._column], piece.starts[own].copy()
        codes = vocabulary.codes(piece, starts, piece.ends[own] - starts)
        return list(map(lookup.__getitem__, self)) if codes is None else vocabulary.looked_up(codes, lookup)

    @cached_property
    def _cells(self) -> list[str]:
        return self._piece.cells[self._column :: self._piece.width]

    def __len__(self) -> int:
        return len(self._piece.ends) // self._piece.width

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __getitem__(self, index: Any) -> Any:
        return self._cells[index]
