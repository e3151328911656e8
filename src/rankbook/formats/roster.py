"""Who is who across files: one player for each name and id."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import fields, replace
from enum import Enum, auto
from typing import Any

from rankbook.formats.source import ReadOptions
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Note, Place, Reason, some

_NUMBERS = ("id", "fide_id", "egf_pin", "aga_id", "ffg_licence")
_MOST_NAMESAKES = 50
"""Looked through for one name, so that time stays in step with the number of players."""
_EAST_ASIAN = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"
_PADDING = re.compile(f"(?<={_EAST_ASIAN}) (?={_EAST_ASIAN})")
_BLANK = Player("")
_FIELDS = [field.name for field in fields(Player)]


class Origin(Enum):
    """Where a file's players come from, in order of authority."""

    SHEET = auto()
    ENTRIES = auto()
    """A tournament file's own list."""
    GAMES = auto()


def _key(name: str) -> str:
    """Chinese, Japanese and Korean names are written with a space or without."""
    return name_key(name) if name.isascii() else _PADDING.sub("", name_key(name))


def words_key(key: str) -> str:
    """Equal for name keys that differ only in the order of their words."""
    return " ".join(sorted(key.replace(",", " ").replace("_", " ").split()))


def differ(one: Player, other: Player) -> bool:
    """Whether the school or a federation gives them different numbers. The school's settles it."""
    for field in _NUMBERS:
        if (own := getattr(one, field).lstrip("0")) and (theirs := getattr(other, field).lstrip("0")):
            return bool(own != theirs)
    return False


class Roster:
    """Give it files in order of authority: what is known of a player is never overwritten, only added to."""

    def __init__(self, options: ReadOptions) -> None:
        self.players: dict[PlayerId, Player] = {}
        self.notes: list[Note] = []
        self.problems: list[Note] = []
        self.on_sheet: set[PlayerId] = set()
        self.by_name: dict[str, list[PlayerId]] = {}
        self._options = options
        self._meant = {_key(written): meant for written, meant in options.same}
        self._used: set[str] = set()
        self._by_alias: dict[str, list[PlayerId]] = defaultdict(list)
        self._by_native_name: dict[str, list[PlayerId]] = defaultdict(list)
        self._by_words: dict[str, list[PlayerId]] = defaultdict(list)
        self._by_id: dict[str, list[PlayerId]] = defaultdict(list)
        self._respelt: dict[Reason, None] = {}

    def add(self, players: Mapping[PlayerId, Player], place: Place, origin: Origin) -> dict[PlayerId, PlayerId]:
        """Takes in one file's players, and gives each one's number here."""
        keys = {number: _key(player.name) for number, player in players.items()}
        aliases = {_key(alias) for player in players.values() for alias in player.aliases} | self._meant.keys()
        # In the games, a name without an id may be the same name with one, which must be known first.
        with_ids = {keys[number] for number, player in players.items() if player.id and origin is Origin.GAMES}
        waiting = [n for n, key in keys.items() if key in aliases or (key in with_ids and not players[n].id)]
        numbers: dict[PlayerId, PlayerId] = {}
        taken: set[PlayerId] = set()
        for number in [*sorted(keys.keys() - set(waiting)), *waiting] if waiting else keys:
            player, key = players[number], keys[number]
            # Two rows of a list are two people, unless the user has said otherwise.
            others = () if origin is Origin.GAMES or key in aliases else taken
            if key in self._meant:
                self._used.add(key)
                player = replace(player, name=self._meant[key], family_name="", given_name="")
                key = _key(player.name)
            found = self._match(player, key, others, place, origin)
            numbers[number] = self._enter(player, key, found, origin)
            taken.add(numbers[number])
        return numbers

    def finish(self) -> None:
        for name, printed in self._options.print_names:
            key = _key(self._meant.get(_key(name), name))
            numbers = (
                self.by_name.get(key) or self._by_alias.get(key) or self._by_words.get(words_key(name_key(name)), [])
            )
            for number in numbers:
                self.players[number] = replace(self.players[number], print_name=printed)
            if not numbers:
                self.problems.append(Note(Reason("names.nobody", name=name)))
        unused = [written for written, _ in self._options.same if _key(written) not in self._used]
        self.notes += [Note(Reason("names.nobody", name=name)) for name in unused]
        if self._respelt:
            self.notes.append(Note(Reason("names.respelt", pairs=some(list(self._respelt)))))

    def _match(
        self, player: Player, key: str, others: Container[PlayerId], place: Place, origin: Origin
    ) -> PlayerId | None:
        def fitting(numbers: Iterable[PlayerId]) -> list[PlayerId]:
            return [one for one in numbers if one not in others and not differ(player, self.players[one])]

        same_id = self._by_id.get(player.id, [])[:_MOST_NAMESAKES] if player.id else []
        for index in (self._by_alias, self.by_name, self._by_native_name):
            if named := index.get(key):
                numbered = [one for one in same_id if _key(self.players[one].name) == key]
                if found := fitting(numbered or named[:_MOST_NAMESAKES]):
                    return self._choose(player, found, place)
        if origin is Origin.SHEET or not self._by_words:
            return None
        words = words_key(name_key(player.name))
        found = fitting(self._by_words.get(words, [])[:_MOST_NAMESAKES]) or [
            one for one in fitting(same_id) if one in self.on_sheet and self._shares_a_word(one, words)
        ]
        found = [one for one in found if origin is Origin.GAMES or one in self.on_sheet]
        if len(found) != 1:
            return None
        self._respelt[Reason("names.taken_as", written=player.name, name=self.players[found[0]].name)] = None
        return found[0]

    def _shares_a_word(self, number: PlayerId, words: str) -> bool:
        return not set(words.split()).isdisjoint(words_key(name_key(self.players[number].name)).split())

    def _choose(self, player: Player, namesakes: list[PlayerId], place: Place) -> PlayerId | None:
        for field in (*_NUMBERS, "born", "club"):
            value = getattr(player, field)
            if len(namesakes) > 1 and (value or field == "id"):
                namesakes = [one for one in namesakes if getattr(self.players[one], field) == value] or namesakes
        if len(namesakes) == 1:
            return namesakes[0]
        if all(ids := [self.players[one].id for one in namesakes]):
            self.problems.append(Note(Reason("names.which_namesake", name=player.name, ids=some(ids)), place))
            return namesakes[0]
        self.notes.append(Note(Reason("names.namesake_apart", name=player.name), place))
        return None

    def _enter(self, player: Player, key: str, found: PlayerId | None, origin: Origin) -> PlayerId:
        number = len(self.players) if found is None else found
        if player.id and (found is None or not self.players[found].id):
            self._by_id[player.id].append(number)
        if found is None:
            self.players[number] = player
            self.by_name.setdefault(key, []).append(number)
            if origin is not Origin.GAMES:
                self._by_words[words_key(name_key(player.name))].append(number)
        elif added := _news(player, self.players[found]):
            self.players[number] = replace(self.players[found], **added)
        if origin is Origin.SHEET:
            self.on_sheet.add(number)
        for alias in player.aliases:
            _include(self._by_alias[_key(alias)], number)
        if player.native_name:
            _include(self._by_native_name[_key(player.native_name)], number)
        return number


def _include(numbers: list[PlayerId], number: PlayerId) -> None:
    if len(numbers) < _MOST_NAMESAKES and number not in numbers:
        numbers.append(number)


def _news(player: Player, known: Player) -> dict[str, Any]:
    """What `player` says that `known` leaves blank. The parts of another name do not belong to this one."""
    given = (name for name in _FIELDS if getattr(player, name) != getattr(_BLANK, name))
    news = {name: getattr(player, name) for name in given if getattr(known, name) == getattr(_BLANK, name)}
    if news and words_key(name_key(player.name)) != words_key(name_key(known.name)):
        return {name: value for name, value in news.items() if name not in ("family_name", "given_name")}
    return news
