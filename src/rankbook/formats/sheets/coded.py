"""Columns of a large CSV, cut and looked up by numpy so that no string is made for a cell that was seen before."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from rankbook.formats.sheets.grid import BulkColumn
from rankbook.model.games import Codebook, CodedColumn

T = TypeVar("T")
Array: TypeAlias = NDArray[Any]

_WORD = 8
_MOST_WORDS = 8
_MOST_TEXTS = 1 << 16
_SLOT_BITS = 18
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_WORD + 1)], dtype=np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Cutter:
    """Cuts the pieces of one file, and remembers the texts that each lookup has been asked."""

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
        return tuple(_CutColumn(piece, column, self._vocabularies) for column in range(self._width))


class _Piece:
    def __init__(self, data: bytes, ends: Array, separator: str, width: int) -> None:
        self.data, self.ends, self.separator, self.width = data, ends, separator, width
        self.starts = np.concatenate(([0], ends[:-1] + 1))

    def spans(self, size: int) -> Array:
        """So many bytes from each position on."""
        return np.ndarray((len(self.data) - size,), f"V{size}", self.data, strides=(1,))

    @cached_property
    def cells(self) -> list[str]:
        return self.data[: self.ends[-1]].decode().replace("\n", self.separator).split(self.separator)


class _Vocabulary:
    """Gives each distinct text a code. A hash finds the likely one, and the bytes themselves confirm it."""

    def __init__(self, lookup: Mapping[str, Any]) -> None:
        self.texts = [""]
        self._codes = {"": 0}
        self._slots = np.zeros(1 << _SLOT_BITS, np.uint16)
        self._words: list[Array] = []
        self._lengths = np.zeros(_MOST_TEXTS, np.uint8)
        self._lookup = lookup
        self._book: Codebook[Any] = Codebook()
        self._meanings = np.full(_MOST_TEXTS, -1, np.intc)
        """For each text, the code of its value in the codebook, once that is known."""

    def codes(self, piece: _Piece, starts: Array, lengths: Array) -> Array | None:
        """None where the texts are too long or too many to be worth remembering."""
        longest = int(lengths.max())
        if longest > _WORD * _MOST_WORDS or len(self.texts) == _MOST_TEXTS:
            return None
        count = max(-(-longest // _WORD), 1)
        whole = piece.spans(count * _WORD)[starts].view("<u8").reshape(-1, count)
        words = [whole[:, n] & _MASKS.take(lengths - n * _WORD, mode="clip") for n in range(count)]
        if not (words[-1][:_WORD] == words[-1][0]).all():
            return self._codes_of(piece, starts, lengths, words)
        # It starts with repeats, as a column of dates does, so only the first cell of each run is looked up.
        heads = _heads(lengths, *words)
        codes = self._codes_of(piece, starts[heads], lengths[heads], [word[heads] for word in words])
        return None if codes is None else codes.repeat(np.diff(heads, append=len(starts)))

    def _codes_of(self, piece: _Piece, starts: Array, lengths: Array, words: list[Array]) -> Array | None:
        mixed = np.zeros(len(starts), np.uint64)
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

    def looked_up(self, codes: Array) -> CodedColumn[Any]:
        meanings = self._meanings.take(codes)
        if len(new := codes[meanings < 0]):
            unknown = list(dict.fromkeys(new[_heads(new)].tolist()))
            self._meanings[unknown] = [self._book[self._lookup[self.texts[code]]] for code in unknown]
            meanings = self._meanings.take(codes)
            # A bad cell has no answer that lasts, so that each line with it is reported.
            self._meanings[[code for code in unknown if self.texts[code] not in self._lookup]] = -1
        return CodedColumn(self._book, array("i", meanings.tobytes()))


def _heads(*columns: Array) -> Array:
    """The first row, and each that differs from the one before."""
    differs = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return np.flatnonzero(np.concatenate(([True], differs)))


class _CutColumn(BulkColumn):
    def __init__(self, piece: _Piece, column: int, vocabularies: dict[int, _Vocabulary]) -> None:
        self._piece, self._column, self._vocabularies = piece, column, vocabularies

    def looked_up(self, lookup: Mapping[str, T]) -> Sequence[T]:
        piece, own = self._piece, slice(self._column, None, self._piece.width)
        if id(lookup) not in self._vocabularies:
            self._vocabularies[id(lookup)] = _Vocabulary(lookup)
        vocabulary, starts = self._vocabularies[id(lookup)], piece.starts[own].copy()
        codes = vocabulary.codes(piece, starts, piece.ends[own] - starts)
        return list(map(lookup.__getitem__, self)) if codes is None else vocabulary.looked_up(codes)

    @cached_property
    def _cells(self) -> list[str]:
        return self._piece.cells[self._column :: self._piece.width]

    def __len__(self) -> int:
        return len(self._piece.ends) // self._piece.width

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __getitem__(self, index: Any) -> Any:
        return self._cells[index]
