"""Looking up the few players whom some lines may mean, without reading the others."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from hashlib import blake2b
from typing import Any, TypeVar

from django.db.models import Exists, OuterRef
from django.db.models.signals import post_save
from django.dispatch import receiver

from rankbook.club.book.lock import write_lock
from rankbook.club.book.models import (
    EntryRow,
    FigureRow,
    LookupKey,
    PlayerRow,
    RatingList,
    RememberedAnswer,
    StoredLine,
)
from rankbook.club.book.names import search_words, spelling_key
from rankbook.club.book.records import read_players
from rankbook.club.database import insert
from rankbook.formats.roster import words_key
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank

FEDERATION_NUMBERS = ("fide_id", "egf_pin", "aga_id", "ffg_licence")
NUMBERS = ("id", *FEDERATION_NUMBERS)
_AT_ONCE = 10_000
"""Values in one query."""
_MOST_FOR_A_KEY = 50
_MOST_WORDS = 5
_NOT_DIGITS = re.compile(r"\D")
_RANK = re.compile(r"\d\d?[kd]")
_T = TypeVar("_T")


@dataclass
class Known:
    """A player of the book, as far as it helps to tell them from a namesake."""

    id: PlayerId
    player: Player
    former: list[Player] = field(default_factory=list)
    """The records that were merged into this one."""
    ranks: list[Rank] = field(default_factory=list)
    """Every rank that they started, held or entered at. The latest is last, as in `ratings`."""
    ratings: list[float] = field(default_factory=list)


class Directory:
    """Those who share a key with one of the lines. It takes the same few queries for one line as for thousands."""

    def __init__(self, lines: Collection[Player], sport: str, also: Iterable[PlayerId] = ()) -> None:
        self._by_key: dict[int, list[PlayerId]] = defaultdict(list)
        self._answers: dict[int, list[RememberedAnswer]] = defaultdict(list)
        self.known: dict[PlayerId, Known] = {}
        self.erased: set[PlayerId] = set()
        self.kept: dict[PlayerId, PlayerId] = {}
        if not PlayerRow.objects.exists():
            return
        for keys in _batches({key for line in lines for key in (*_exact_keys(line), *_near_keys(line.name))}):
            for key, player in LookupKey.objects.filter(key__in=keys).order_by("player").values_list("key", "player"):
                if len(self._by_key[key]) < _MOST_FOR_A_KEY:
                    self._by_key[key].append(player)
        for keys in _batches(set(map(written_key, lines))):
            for answer in RememberedAnswer.objects.filter(written__in=keys).order_by("id"):
                self._answers[answer.written].append(answer)
        ids = {*also, *(player for found in self._by_key.values() for player in found)}
        ids |= {answer.player_id for found in self._answers.values() for answer in found}
        if ids:
            self._read(ids, sport)

    def alike(self, line: Player) -> list[Known]:
        """Those with a number of the line's, or its name in some order. Erased players have no keys."""
        return self._found(_exact_keys(line))

    def near(self, line: Player) -> list[Known]:
        """Those whose name may be a letter away, among others."""
        return self._found(_near_keys(line.name))

    def answers(self, line: Player) -> list[RememberedAnswer]:
        return self._answers.get(written_key(line), []) if self._answers else []

    def find(self, player: PlayerId) -> Known | None:
        return self.find(self.kept[player]) if player in self.kept else self.known.get(player)

    def _found(self, keys: Iterable[int]) -> list[Known]:
        ids = (player for key in keys for player in self._by_key.get(key, ())) if self._by_key else ()
        return list({known.id: known for known in map(self.find, ids) if known}.values())

    def _read(self, ids: set[PlayerId], sport: str) -> None:
        players: dict[PlayerId, Player] = {}
        while ids:  # again only for those into whom some of these were merged
            for batch in _batches(ids):
                rows = PlayerRow.objects.filter(id__in=batch)
                for id, into, erased in rows.values_list("id", "merged_into", "erased"):
                    self.kept |= {id: into} if into else {}
                    self.erased.update([id] * erased)
                players |= read_players(rows.filter(erased=False), sport)
            ids = set(self.kept.values()) - players.keys() - self.erased
        self.known = {id: Known(id, player) for id, player in players.items() if id not in self.kept}
        for id, player in players.items():
            if known := self.find(id):
                known.former += [player] * (id != known.id)
                known.ranks += filter(None, (player.rank, player.certificate))
                known.ratings += filter(None, [player.rating])
        for batch in _batches(self.known):
            self._read_strengths(batch, sport)

    def _read_strengths(self, ids: list[PlayerId], sport: str) -> None:
        dated = FigureRow.objects.filter(player__in=ids, date__isnull=False)
        entries = EntryRow.objects.filter(player__in=ids).exclude(rank=None, rating=None)
        facts = [
            *dated.values_list("date", "player", "rank", "rating", "sport"),
            *dated.values_list("date", "player", "certificate", "rating", "sport").exclude(certificate=None),
            *entries.values_list("event__first_day", "player", "rank", "rating", "event__sport"),
        ]
        for _day, player, rank, rating, game in sorted(facts, key=lambda fact: fact[0] or date.min):
            self.known[player].ranks += filter(None, [rank])
            self.known[player].ratings += filter(None, [rating if game != "go" else None])
        if sport != "go":
            lines = StoredLine.objects.filter(player__in=ids, state__isnull=False, rating__isnull=False)
            for player, rating in lines.filter(
                cache__in=RatingList.objects.filter(sport="chess").values("id")
            ).values_list("player", "rating"):
                self.known[player].ratings += filter(None, [rating])


def number_of(player: Player, kind: str) -> str:
    """`#3` is only a row of some file, which is how readers and exports keep namesakes apart."""
    number: str = getattr(player, kind)
    return "" if number.startswith("#") else number.lstrip("0")


def spellings(player: Player) -> list[str]:
    """The keys of their names, the main one first."""
    return [spelling_key(name) for name in (player.name, player.native_name, *player.aliases) if name]


def written_key(line: Player) -> int:
    numbers = (number_of(line, kind) for kind in NUMBERS)
    return digest(spelling_key(line.name), *search_words(line.club), line.born[:4], *numbers)


def digest(*parts: str) -> int:
    text = "\0".join(parts).encode(errors="replace")
    return int.from_bytes(blake2b(text, digest_size=8).digest(), signed=True)


def _exact_keys(player: Player) -> Iterator[int]:
    yield from (digest(kind, number) for kind in NUMBERS if (number := number_of(player, kind)))
    yield from (digest("name", words_key(name)) for name in spellings(player))


def _near_keys(name: str) -> Iterator[int]:
    """One slip leaves the other words whole, and the start or the end of its own."""
    words = sorted(word for word in search_words(name) if not _RANK.fullmatch(word))[:_MOST_WORDS]
    yield digest("letters", "".join(word for word in search_words(name) if not _RANK.fullmatch(word)))
    ends = 2 if len(words) > 1 else 3
    for at, word in enumerate(words):
        if not word.isdigit():
            rest = (_NOT_DIGITS.sub("", word), *words[:at], *words[at + 1 :])
            yield digest("starts", word[:ends], *rest)
            yield digest("ends", word[-ends:], *rest)


def add_keys(rows: Iterable[PlayerRow]) -> None:
    """For rows that were made in bulk. Saving a row does it by itself."""

    def keys(row: PlayerRow) -> set[int]:
        numbers: dict[str, Any] = {kind: getattr(row, kind) for kind in FEDERATION_NUMBERS}
        player = Player(row.name, row.number, native_name=row.native_name, aliases=tuple(row.aliases), **numbers)
        return {*_exact_keys(player), *_near_keys(row.name)}

    insert(LookupKey, ("key", "player"), [(key, row.id) for row in rows if not row.erased for key in keys(row)])


def add_missing_keys() -> None:
    """After an upgrade or a restore."""
    missing = PlayerRow.objects.filter(~Exists(LookupKey.objects.filter(player=OuterRef("id"))), erased=False)
    if missing.exists():
        with write_lock():
            add_keys(missing.all())


@receiver(post_save, sender=PlayerRow)
def _keep_keys(instance: PlayerRow, created: bool, **_: Any) -> None:
    if not created:
        LookupKey.objects.filter(player=instance.id).delete()
    add_keys([instance])


def _batches(values: Iterable[_T]) -> Iterator[list[_T]]:
    listed = list(values)
    return (listed[at : at + _AT_ONCE] for at in range(0, len(listed), _AT_ONCE))
