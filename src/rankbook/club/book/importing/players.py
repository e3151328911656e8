"""Which of a file's players the book already has."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from rankbook.club.book.aliases import aliases, played_by
from rankbook.club.book.models import GameRow, PlayerRow
from rankbook.club.book.models.players import COLUMNS
from rankbook.club.book.records import read_games, read_players
from rankbook.formats.near_names import near_pairs
from rankbook.formats.roster import differ, words_key
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record

_NUMBERS = ("id", "fide_id", "egf_pin", "aga_id", "ffg_licence")
_BLANK = Player("")


class Match(StrEnum):
    SAME = "same"
    """By name, alias or number."""
    REORDERED = "reordered"
    """The same words in another order."""
    ERASED = "erased"
    """Their games are those of an erased player, who stays erased."""
    CHOSEN = "chosen"
    NEW = "new"
    AMBIGUOUS = "ambiguous"
    """Several players fit, and the user must choose."""


@dataclass
class PlayerMatch:
    written: Player
    """As in the file."""
    how: Match
    player: PlayerId | None = None
    """In the book."""
    candidates: list[PlayerId] = field(default_factory=list)
    """The namesakes to choose from, or for a new player those with nearly the same name."""


def given_details(player: Player) -> dict[str, Any]:
    """What the file says of a player, by column of `PlayerRow`."""
    return {
        column: value for name, column in COLUMNS.items() if (value := getattr(player, name)) != getattr(_BLANK, name)
    }


def match_players(record: Record, chosen: Mapping[PlayerId, PlayerId | None]) -> dict[PlayerId, PlayerMatch]:
    book = _Directory()
    namesakes = Counter(name_key(player.name) for player in record.players.values())
    matches, seen = {}, Counter[str]()
    for number, player in record.players.items():
        key = name_key(player.name)
        if number in chosen:
            matches[number] = PlayerMatch(player, Match.CHOSEN, book.present(chosen[number]))
            continue
        found = book.same(player)
        if 1 < len(found) == namesakes[key]:  # the same list of namesakes again, in the same order
            found = [found[seen[key]]]
        seen[key] += 1
        how = Match.AMBIGUOUS if len(found) > 1 else Match.SAME if found else Match.NEW
        matches[number] = PlayerMatch(
            player, how, found[0] if len(found) == 1 else None, found if len(found) > 1 else []
        )
    _part_namesakes(matches, book)
    _match_reordered(matches, book)
    _match_erased(matches, record)
    _suggest(matches, book)
    return matches


class _Directory:
    """The book's players by name and number. A merged duplicate's lead to the player who was kept."""

    def __init__(self) -> None:
        self.aliases = aliases()
        self.players = read_players(PlayerRow.objects.filter(erased=False))
        self.index: dict[tuple[str, str], list[PlayerId]] = defaultdict(list)
        for id, player in self.players.items():
            for key in dict.fromkeys(self._keys(player)):
                self.index[key].append(id)

    @staticmethod
    def _keys(player: Player) -> Iterator[tuple[str, str]]:
        yield from ((kind, number) for kind in _NUMBERS if (number := getattr(player, kind).lstrip("0")))
        yield "name", name_key(player.name)
        yield "words", words_key(name_key(player.name))
        yield from (("alias", name_key(alias)) for alias in (*player.aliases, player.native_name) if alias)

    def present(self, player: PlayerId | None) -> PlayerId | None:
        if player is not None and player not in self.players:
            raise Refusal(Reason("book.not_found"))
        return player and self.aliases.get(player, player)

    def fitting(self, kind: str, key: str, player: Player) -> list[PlayerId]:
        found = (id for id in self.index.get((kind, key), ()) if not differ(player, self.players[id]))
        return list(dict.fromkeys(self.aliases.get(id, id) for id in found))

    def same(self, player: Player) -> list[PlayerId]:
        key = name_key(player.name)
        found = self.fitting("name", key, player) or self.fitting("alias", key, player)
        for kind in _NUMBERS:
            # Numbers alone prove little: one file's id column can be another's row numbers.
            numbered = self.fitting(kind, getattr(player, kind).lstrip("0"), player)
            if kin := [id for id in numbered if id in found] or [id for id in numbered if self._akin(player, id)]:
                found = kin
                break
        for detail in ("born", "club"):
            if len(found) > 1 and (value := getattr(player, detail)):
                found = [id for id in found if getattr(self.players[id], detail) == value] or found
        return found

    def _akin(self, player: Player, other: PlayerId) -> bool:
        ours, theirs = (set(words_key(name_key(each.name)).split()) for each in (player, self.players[other]))
        return bool(ours & theirs)


def _part_namesakes(matches: Mapping[PlayerId, PlayerMatch], book: _Directory) -> None:
    """Two of a file's players who bear one name cannot both be the book's one player of that name."""
    claims: dict[tuple[PlayerId, str], list[PlayerMatch]] = defaultdict(list)
    for match in matches.values():
        if match.how is Match.SAME and match.player:
            claims[match.player, name_key(match.written.name)].append(match)
    for (player, _), rivals in claims.items():
        if len(rivals) > 1:
            known = given_details(book.players[player])
            likeness = [sum(known.get(c) == v for c, v in given_details(each.written).items()) for each in rivals]
            for match, like in zip(rivals, likeness, strict=True):
                if like < max(likeness):
                    match.how, match.player = Match.NEW, None
                elif likeness.count(like) > 1:
                    match.how, match.player, match.candidates = Match.AMBIGUOUS, None, [player]


def _match_reordered(matches: Mapping[PlayerId, PlayerMatch], book: _Directory) -> None:
    taken = {match.player for match in matches.values()}
    for match in _new(matches).values():
        found = book.fitting("words", words_key(name_key(match.written.name)), match.written)
        if len(found) == 1 and found[0] not in taken:
            match.how, match.player = Match.REORDERED, found[0]
            taken.add(found[0])


def _match_erased(matches: Mapping[PlayerId, PlayerMatch], record: Record) -> None:
    """The book has forgotten their name, but an old spreadsheet has not, and must not bring them back."""
    erased = PlayerRow.objects.filter(erased=True).values("id")
    if not (new := _new(matches)) or not erased.exists():
        return
    ids = {row["id"] for row in erased}
    theirs = read_games(GameRow.objects.filter(played_by(erased)), aliases())
    seats = {
        (game.date, game.round, game.result, game.white == player, game.opponent(player)): player
        for game in theirs
        for player in ids.intersection(game.players)
    }
    votes: Counter[tuple[PlayerId, PlayerId]] = Counter()
    for game in record.games:
        for player in new.keys() & game.players:
            opponent = matches[other].player if (other := game.opponent(player)) in matches else None
            if known := seats.get((game.date, game.round, game.result, game.white == player, opponent or 0)):
                votes[player, known] += 1
    played = Counter([*record.games.column("white"), *record.games.column("black")])
    stored = Counter(seats.values())
    for (player, known), count in votes.most_common():
        if (2 * count > played[player] or count == stored[known] > 1) and known in ids and not new[player].player:
            new[player].how, new[player].player = Match.ERASED, known
            ids.remove(known)


def _suggest(matches: Mapping[PlayerId, PlayerMatch], book: _Directory) -> None:
    new = {name_key(match.written.name): match for match in _new(matches).values()}
    known = [key for kind, key in book.index if kind == "name"]
    for pair in near_pairs({*new, *known}) if new and known else ():
        for ours, theirs in (pair, pair[::-1]):
            if match := new.get(ours):
                match.candidates = sorted({*match.candidates, *book.fitting("name", theirs, match.written)})


def _new(matches: Mapping[PlayerId, PlayerMatch]) -> dict[PlayerId, PlayerMatch]:
    return {number: match for number, match in matches.items() if match.how is Match.NEW}
