"""Names in the formats that want ASCII. A comment keeps each one's own spelling, so that Rankbook reads it back."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from rankbook.model.players import Player
from rankbook.model.record import Record

_QUOTED = r'"(?:[^"\\]|\\.){0,3000}"'
_COMMENT = re.compile(rf"[#; ]+Spelling ({_QUOTED}) = ({_QUOTED})")


def in_ascii(text: str) -> str:
    """Without accents, and with other scripts transliterated."""
    if text.isascii():
        return text
    from anyascii import anyascii

    return anyascii(text)


def is_latin(text: str) -> bool:
    """A transliteration of anything else is a guess, which may not be how the federation spells the name."""
    return text.isascii() or all("LATIN" in unicodedata.name(letter, "") for letter in text if letter.isalpha())


def with_latin_names(record: Record) -> Record:
    """Whoever is named in another script goes by their first other name that is in Latin letters, if they have one."""

    def named(player: Player) -> Player:
        latin = None if is_latin(player.family_name or player.name) else next(filter(is_latin, player.aliases), None)
        return replace(player, name=latin, family_name="", given_name="") if latin else player

    return replace(record, players={number: named(player) for number, player in record.players.items()})


def spelling_comments(names: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Of pairs of a name as written and as it is spelt. Two names that are written alike get none."""
    spelt: defaultdict[str, set[str]] = defaultdict(set)
    for written, own in names:
        spelt[written].add(own)
    for written, (own, *others) in spelt.items():
        if not others and written not in (own, own.replace(", ", " ", 1), own.removesuffix(", ")):
            yield f"Spelling {json.dumps(written)} = {json.dumps(own)}"


class Spellings:
    """The comments of the file that is being read, which stand before its players."""

    def __init__(self) -> None:
        self._own: dict[str, str] = {}

    def take(self, line: str) -> None:
        if comment := _COMMENT.fullmatch(line):
            with suppress(ValueError):
                self._own[json.loads(comment[1])] = json.loads(comment[2]).encode().decode()

    def restored(self, player: Player, between: str) -> Player:
        """`between` is what the format's names have between the family name and the given one."""
        if not (own := self._own.get(player.name, "")).strip(", "):
            return player
        family, _, given = (" ".join(part.split()) for part in own.partition(","))
        name = between.join(filter(None, (family, given)))
        return replace(player, name=name, family_name=family if given or player.family_name else "", given_name=given)
