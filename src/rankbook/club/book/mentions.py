"""Finding players' names in free text, such as a remark or the name of a file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from unicodedata import east_asian_width

from rankbook.club.book.models import PlayerRow
from rankbook.club.book.names import search_words

_WORD = re.compile(r"[^\W\d_]+|\d+")
_POSSESSIVE = re.compile(r"['’]s\b")


class Mentions:
    """Tells whether a text has every word of one of the names, in any order and whatever stands between them.

    A Chinese, Japanese or Korean name is also found inside a longer word.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._by_word: dict[str, list[set[str]]] = defaultdict(list)
        self._unspaced: set[str] = set()
        for words in filter(None, map(_words, names)):
            self._by_word[max(words, key=len)].append(set(words))
            if len(joined := "".join(words)) > 1 and east_asian_width(joined[0]) == "W":
                self._unspaced.add(joined)
            elif words[1:]:
                self._by_word[joined].append({joined})
        self._lengths = set(map(len, self._unspaced))

    def __call__(self, text: str) -> bool:
        written = {*_words(text), *_words(_POSSESSIVE.sub("", text))}
        pieces = (word[at : at + length] for word in written for length in self._lengths for at in range(len(word)))
        spaced = any(name <= written for word in written for name in self._by_word.get(word, ()))
        return spaced or not self._unspaced.isdisjoint(pieces)


def spellings(row: PlayerRow) -> tuple[str, ...]:
    """A former name is among the aliases."""
    return row.name, row.native_name, *row.aliases


def _words(text: str) -> list[str]:
    return _WORD.findall(" ".join(search_words(text)))
