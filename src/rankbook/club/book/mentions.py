"""Finding players' names in free text, such as a remark or the name of a file."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from unicodedata import east_asian_width

from rankbook.club.book.models import PlayerRow
from rankbook.club.book.names import NAMES_REMEMBERED, search_words
from rankbook.model.players import PlayerId

_WORD = re.compile(r"[^\W\d_]+|\d+")
_POSSESSIVE = re.compile(r"['’]s\b")


class Mentions:
    """Tells whether a text has one of the names whole: its words side by side, in any order, or run together.

    A Chinese, Japanese or Korean name is also found inside a longer word.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._spaced: set[tuple[str, ...]] = set()
        self._unspaced: set[str] = set()
        for words in filter(None, map(_words_of_name, names)):
            self._spaced.add(tuple(sorted(words)))
            if len(joined := "".join(words)) > 1 and east_asian_width(joined[0]) == "W":
                self._unspaced.add(joined)
            else:
                self._spaced |= {(joined,), ("".join(words[-1:] + words[:-1]),)}
        self._counts, self._lengths = set(map(len, self._spaced)), set(map(len, self._unspaced))

    @classmethod
    def of(cls, players: Iterable[PlayerId]) -> "Mentions":
        """Every name of these players, for an erasure."""
        return cls(name for row in PlayerRow.objects.filter(id__in=players) for name in every_spelling(row))

    def __call__(self, text: str) -> bool:
        return any(self._among(_words(each)) for each in {text, _POSSESSIVE.sub("", text)})

    def within(self, stored: object) -> bool:
        """Whether any text among JSON values has one. Keys are not looked at."""
        return any(map(self, _texts(stored)))

    def _among(self, words: list[str]) -> bool:
        runs = (tuple(sorted(words[at : at + count])) for count in self._counts for at in range(len(words)))
        pieces = (word[at : at + length] for word in words for length in self._lengths for at in range(len(word)))
        return not (self._spaced.isdisjoint(runs) and self._unspaced.isdisjoint(pieces))


def spellings(row: PlayerRow) -> tuple[str, ...]:
    """A former name is among the aliases."""
    return row.name, row.native_name, *row.aliases


def every_spelling(row: PlayerRow) -> tuple[str, ...]:
    """With the name on their certificates, and the name without any middle names."""
    words = row.name.replace(",", " ").split()
    short = f"{words[0]} {words[-1]}" if len(words) > 2 and "," not in row.name else ""
    return *spellings(row), row.print_name, " ".join(row.parted_name.parts()), short


def _texts(stored: object) -> Iterator[str]:
    if isinstance(stored, str):
        yield stored
    elif isinstance(stored, Mapping | list | tuple):
        for part in stored.values() if isinstance(stored, Mapping) else stored:
            yield from _texts(part)


@lru_cache(maxsize=NAMES_REMEMBERED)
def _words_of_name(name: str) -> tuple[str, ...]:
    return tuple(_words(name))


def _words(text: str) -> list[str]:
    return _WORD.findall(" ".join(search_words(text)))
