"""Who is who across files: one player for each name and id."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

from rankbook.formats.source import ReadOptions
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Note, Place, Reason, some

_NUMBERS = ("id", "fide_id", "egf_pin", "aga_id", "ffg_licence")
_MOST_NAMESAKES = 50
"""Looked through for one name, so that time stays in step with the number of players."""
_BLANK = Player("")
_FIELDS = [field.name for field in fields(Player)]


def words_key(key: str) -> str:
    """Equal for name keys that differ only in the order of their words."""
    return " ".join(sorted(key.replace(",", " ").replace("_", " ").split()))


class Roster:
    """Give it the players sheets first: what is known of a player is never overwritten, only added to."""

    def __init__(self, options: ReadOptions) -> None:
        self.players: dict[PlayerId, Player] = {}
        self.notes: list[Note] = []
        self.problems: list[Note] = []
        self.listed: set[PlayerId] = set()
        """Those on a players sheet."""
        self.by_name: dict[str, list[PlayerId]] = {}
        self._options = options
        self._meant = {name_key(written): meant for written, meant in options.same}
        self._used: set[str] = set()
        self._by_alias: dict[str, list[PlayerId]] = defaultdict(list)
        self._by_words: dict[str, list[PlayerId]] = defaultdict(list)
        self._by_id: dict[str, list[PlayerId]] = defaultdict(list)
        self._respelt: dict[Reason, None] = {}

    def add(self, players: Mapping[PlayerId, Player], place: Place, *, listed: bool) -> dict[PlayerId, PlayerId]:
        """Takes in one file's players, and gives each one's number here."""
        numbers: dict[PlayerId, PlayerId] = {}
        taken: dict[tuple[str, str], set[PlayerId]] = {}
        keys = {number: name_key(player.name) for number, player in players.items()}
        present = set(keys.values())
        order: Iterable[PlayerId] = players
        if len(present) < len(players) or self._meant:
            # Namesakes with ids, and the names that others stand for, must be known before the rest are matched.
            order = sorted(players, key=lambda number: (keys[number] in self._meant, not players[number].id))
        for number in order:
            player, key = players[number], keys[number]
            twins = taken.setdefault((key, player.id), set())
            if key in self._meant:
                self._used.add(key)
                player = Player(self._meant[key], **_known(player, skip=("name", "family_name", "given_name")))
                key = name_key(player.name)
            found = self._match(player, key, twins, place)
            if found is None and self.listed and not listed:
                found = self._match_loosely(player, key, present)
            numbers[number] = self._enter(player, key, found, listed=listed)
            twins.add(numbers[number])
        return numbers

    def finish(self) -> None:
        for name, printed in self._options.print_names:
            key = name_key(self._meant.get(name_key(name), name))
            numbers = self.by_name.get(key) or self._by_alias.get(key) or self._by_words.get(words_key(key), [])
            for number in numbers:
                self.players[number] = replace(self.players[number], print_name=printed)
            if not numbers:
                self.problems.append(Note(Reason("names.nobody", name=name)))
        unused = [written for written, _ in self._options.same if name_key(written) not in self._used]
        self.notes += [Note(Reason("names.nobody", name=name)) for name in unused]
        if self._respelt:
            self.notes.append(Note(Reason("names.respelt", pairs=some(list(self._respelt)))))

    def _match(self, player: Player, key: str, twins: set[PlayerId], place: Place) -> PlayerId | None:
        named = self.by_name.get(key) or self._by_alias.get(key)
        if not named:
            return None
        if player.id and len(named) > 1:
            named = [
                number for number in self._by_id.get(player.id, ()) if name_key(self.players[number].name) == key
            ] or [number for number in named[:_MOST_NAMESAKES] if not self.players[number].id]
        fitting = [one for one in named[:_MOST_NAMESAKES] if one not in twins and not differ(player, self.players[one])]
        for field in (*_NUMBERS, "born", "club"):
            if len(fitting) > 1 and (value := getattr(player, field)):
                fitting = [one for one in fitting if getattr(self.players[one], field) == value] or fitting
        if len(fitting) <= 1:
            return fitting[0] if fitting else None
        if all(ids := [self.players[one].id for one in fitting]):
            self.problems.append(Note(Reason("names.which_namesake", name=player.name, ids=some(ids)), place))
            return fitting[0]
        self.notes.append(Note(Reason("names.namesake_apart", name=player.name), place))
        return None

    def _match_loosely(self, player: Player, key: str, present: set[str]) -> PlayerId | None:
        """The one listed player with the same words in another order, or with the same id and a word in common."""
        words = set(words_key(key).split())
        same_id = [one for one in self._by_id.get(player.id, ()) if one in self.listed][:_MOST_NAMESAKES]
        found = self._by_words.get(words_key(key), [])[:_MOST_NAMESAKES] or [
            one for one in same_id if words & set(words_key(name_key(self.players[one].name)).split())
        ]
        found = [one for one in found if not differ(player, self.players[one])]
        # Where the file has the sheet's spelling too, "Li Wei" and "Wei Li" may well be two people.
        if len(found) != 1 or (name_key(self.players[found[0]].name) in present and found[0] not in same_id):
            return None
        self._respelt[Reason("names.taken_as", written=player.name, name=self.players[found[0]].name)] = None
        return found[0]

    def _enter(self, player: Player, key: str, found: PlayerId | None, *, listed: bool) -> PlayerId:
        number = len(self.players) if found is None else found
        had_id = found is not None and self.players[found].id
        if found is None:
            self.players[number] = player
            self.by_name.setdefault(key, []).append(number)
        elif added := _known(player, skip=_known(self.players[found])):
            self.players[number] = replace(self.players[found], **added)
        if player.id and not had_id:
            self._by_id[player.id].append(number)
        if listed and number not in self.listed:
            self.listed.add(number)
            self._by_words[words_key(key)].append(number)
        for alias in (*player.aliases, player.native_name) if player.aliases or player.native_name else ():
            if alias and number not in self._by_alias[name_key(alias)]:
                self._by_alias[name_key(alias)].append(number)
        return number


def _known(player: Player, skip: Iterable[str] = ()) -> dict[str, Any]:
    values = ((name, getattr(player, name)) for name in _FIELDS if name not in skip)
    return {name: value for name, value in values if value != getattr(_BLANK, name)}


def differ(one: Player, other: Player) -> bool:
    """Whether the school or a federation gives them different numbers. The school's settles it."""
    for field in _NUMBERS:
        if (own := getattr(one, field).lstrip("0")) and (theirs := getattr(other, field).lstrip("0")):
            return bool(own != theirs)
    return False
