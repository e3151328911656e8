"""The rows of an EGD table, and which of their last words are rounds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from rankbook.formats.fields import number_in, rank_in
from rankbook.formats.go.people import named, unless_placeholder
from rankbook.model.players import Player

CELL = re.compile(r"(?P<opponent>[0-9]{1,5})(?P<mark>[-+=?X])(?P<forfeit>!?)/?(?P<colour>[wbWB?]?)(?P<stones>[0-9]?)")
_HALF_SCORE = re.compile(r"[0-9]+[=?]")
_SCORE = re.compile(r"(-?[0-9]{1,3}(?:[.,][0-9]+)?)([=?½]?)")
_PLACE = re.compile(r"\(?[0-9]+[.)]?|[-=]")


class Row(NamedTuple):
    player: Player
    words: list[str]
    """The scores, then the cells."""
    line: int

    @property
    def last_cells(self) -> list[str]:
        """The words at the end that look like cells, last first."""
        return list(takewhile(CELL.fullmatch, reversed(self.words)))

    def score(self, column: int) -> float | None:
        match = _SCORE.fullmatch(self.words[column]) if column < len(self.words) else None
        return (number_in(match[1]) or 0) + 0.5 * bool(match[2]) if match else None


def read_row(text: str, line: int) -> Row | None:
    """None unless the text has a name and a rank."""
    listed, _, pin = text.partition("|")
    words = listed.split()
    if words and _PLACE.fullmatch(words[0]):
        del words[0]
    ranked = [at for at, word in enumerate(words[:8]) if at and word[0].isdecimal() and rank_in(word)]
    if not ranked:
        return None
    at = next((at for at in ranked if _is_country(words[at + 1 : at + 2])), ranked[0])
    rest = words[at + 1 :]
    country = rest.pop(0) if _is_country(rest[:1]) else ""
    club = list(takewhile(lambda word: not _SCORE.fullmatch(word) and not CELL.fullmatch(word), rest[:2]))
    if len(club) > 1 and len(" ".join(club)) > 4:
        del club[1:]
    player = replace(
        named(_spaced(words[:1]), _spaced(words[1:at])),
        rank=rank_in(words[at]),
        country=unless_placeholder(country).upper(),
        club=unless_placeholder(_spaced(club)),
        egf_pin=pin.strip(),
    )
    return Row(player, rest[len(club) :], line)


def count_rounds(rows: Sequence[Row]) -> int:
    """`21?` and `195=` are scores with a half, unless the rows that they name point back."""
    cells = [row.last_cells for row in rows]
    rounds = max((n for row in cells for n, cell in enumerate(row, 1) if not _HALF_SCORE.fullmatch(cell)), default=0)
    while cells and all(len(row) > rounds for row in cells):
        opponents = {number: int(row[rounds][:-1]) for number, row in enumerate(cells, 1)}
        if any(other and (other == number or opponents.get(other) != number) for number, other in opponents.items()):
            break
        rounds += 1
    return rounds


def _is_country(words: Sequence[str]) -> bool:
    return any(len(word) in (2, 3) and (word.isalpha() or not unless_placeholder(word)) for word in words)


def _spaced(words: Sequence[str]) -> str:
    return " ".join(" ".join(words).replace("_", " ").split())
