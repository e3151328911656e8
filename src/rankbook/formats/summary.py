"""What was found in the files, for a person to check before relying on them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from rankbook.formats.roster import Roster, differ, words_key
from rankbook.formats.source import Source
from rankbook.model.games import FORFEITS, UNDATED, UNPAIRED, EventId, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Figure, Note, Reason, some
from rankbook.model.record import Record
from rankbook.wording import say

# Names that may be one person. They are pointed out, and never merged.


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


# What was found in the files, for a person to check before relying on them.


def summary_json(record: Record, sources: Iterable[Source]) -> dict[str, Any]:
    games = record.games
    results: dict[EventId, Counter[Result]] = defaultdict(Counter)
    for (event, result), count in Counter(zip(games.column("event"), games.column("result"), strict=True)).items():
        results[event][result] = count
    seated: dict[EventId, set[PlayerId]] = defaultdict(set)
    rounds: dict[EventId, int] = defaultdict(int)
    for event, white, black, number in zip(*map(games.column, ("event", "white", "black", "round")), strict=True):
        seated[event].update((white, black))
        rounds[event] = max(rounds[event], number or 0)
    events = [
        {
            "name": event.name,
            "start": None if event.start in (None, UNDATED) else str(event.start),
            "end": None if event.end in (None, UNDATED) else str(event.end),
            "players": len((seated[id] | event.entries.keys()) - {NOBODY}),
            "rounds": rounds[id] or None,
            **_counts(results[id]),
        }
        for id, event in record.events.items()
    ]
    return {
        "files": [{"name": one.name, "format": one.format, "encoding": one.encoding or None} for one in sources],
        "events": events,
        "players": len(record.players),
        **_counts(Counter(games.column("result"))),
        "notes": [{"reason": note.reason.key, "message": say(note)} for note in record.notes],
    }


def _counts(results: Counter[Result]) -> dict[str, int]:
    return {
        "games": sum(count for result, count in results.items() if result not in UNPAIRED),
        "forfeits": sum(results[result] for result in FORFEITS),
        "unfinished": results[Result.UNFINISHED],
        "byes": results[Result.BYE] + results[Result.HALF_BYE],
        "absences": results[Result.ABSENT],
    }
