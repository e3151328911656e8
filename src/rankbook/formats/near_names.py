"""Names that may be one person. They are pointed out, and never merged."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rankbook.formats.roster import Roster, differ, words_key
from rankbook.model.reasons import Figure, Note, Reason, some

_SHORTEST, _LONGEST = 5, 60
"""Shorter names, and so Chinese and Korean ones, are often one character apart."""
_MOST_NAMES = 100_000
_RANK_ENDING = re.compile(r"(?<=[^\W\d_]{2}) ?[(\[]?\d\d?[kd][)\]]?$")
_DIGITS = re.compile(r"\d+")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[\W_]+")


def near_name_notes(roster: Roster) -> list[Note]:
    """Two rows of the players sheet are two people, so a pair needs a name from elsewhere."""
    numbers = {key: found[0] for key, found in roster.by_name.items()}
    if len(numbers) > _MOST_NAMES or len(roster.on_sheet) == len(roster.players):
        return []
    pairs: list[Figure] = []
    for first, second in sorted({tuple(sorted((numbers[a], numbers[b]))) for a, b in near_pairs(numbers)}):
        one, other = roster.players[first], roster.players[second]
        if not roster.on_sheet.issuperset((first, second)) and not differ(one, other):
            pairs.append(Reason("names.pair", one=one.name, other=other.name))
    return [Note(Reason("names.near", pairs=some(pairs), count=len(pairs)))] if pairs else []


def near_pairs(keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Name keys that differ in accents, punctuation, word order, a rank at the end, or one letter.

    Time is linear in the names: each is looked up by its own variants, and never compared with the others.
    """
    numbered = defaultdict(list)
    for key in keys:  # "Guest 11" and "Guest 12" are not near
        numbered[" ".join(_DIGITS.findall(_RANK_ENDING.sub("", key) if key[-1:] in "kd)]" else key))].append(key)
    for group in numbered.values():
        if len(group) > 1:
            yield from _near(group)


def _near(keys: list[str]) -> Iterator[tuple[str, str]]:
    by_words: dict[str, str] = {}
    by_letters: dict[str, str] = {}
    for key in keys:
        words = _PUNCTUATION.sub(" ", _ACCENTS.sub("", unicodedata.normalize("NFD", _RANK_ENDING.sub("", key))))
        letters = unicodedata.normalize("NFC", words.replace(" ", ""))
        for other in (by_words.setdefault(words_key(words), key), by_letters.setdefault(letters, key)):
            if other != key and letters:
                yield other, key
    spelt = {letters: key for letters, key in by_letters.items() if _SHORTEST <= len(letters) <= _LONGEST}
    longer = list(spelt)
    for at in range(_LONGEST):
        longer = [letters for letters in longer if len(letters) > at]
        without: dict[str, str] = {}
        for letters in longer:
            rest = letters[:at] + letters[at + 1 :]
            swapped = letters[:at] + letters[at + 1 : at + 2] + letters[at] + letters[at + 2 :]
            for other in (without.setdefault(rest, letters), rest, swapped):
                if other != letters and other in spelt and not _initials_differ(spelt[other], spelt[letters]):
                    yield spelt[other], spelt[letters]


def _initials_differ(one: str, other: str) -> bool:
    """As in "Mei A" and "Mei B", which is how a teacher tells two children apart."""
    return all(len(word.strip(".")) == 1 for word in set(one.split()) ^ set(other.split()))
