"""The pairings of a round, drafted, released or set aside: between their rows and the values that systems take."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace

from django.db.models import QuerySet

from rankbook.club.book.events import enter
from rankbook.club.book.operation import Actor
from rankbook.club.book.records import games_by_id
from rankbook.club.database import add
from rankbook.club.events.models import PairedGame, PairingRow, RoundRow
from rankbook.club.events.state import EventState
from rankbook.model.events import Pairing
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason


@dataclass(frozen=True, slots=True)
class PairingView(Pairing):
    """A pairing as the book has it."""

    by_hand: bool = False
    """An organiser set it, so pairing the round again leaves it as it is."""

    @staticmethod
    def of(pairing: Pairing, *, by_hand: bool = False) -> "PairingView":
        return PairingView(**{it.name: getattr(pairing, it.name) for it in fields(Pairing)}, by_hand=by_hand)

    @property
    def game(self) -> int | None:
        """The id of its game, if it is one game."""
        return self.games[0].id if len(self.games) == 1 else None

    @property
    def is_decided(self) -> bool:
        return not self.is_bye and self.result is not Result.UNFINISHED

    def as_played(self, games: Sequence[Game]) -> "PairingView":
        """A pairing of one game is whatever that game says, so a correction shows."""
        if len(games) != 1:
            return replace(self, games=tuple(games))
        it = games[0]
        seated = replace(self, white=it.white, black=it.black, table=it.table, games=(it,))
        return replace(seated, handicap=it.handicap or 0, komi=it.komi, size=it.size, result=it.result)


def drafted_pairings(draft: RoundRow) -> list[PairingView]:
    return [pairing for pairing, _ in _read(draft.pairings.filter(set_aside=False))]


def released_pairings(state: EventState, round: int) -> list[PairingView]:
    """As the games now stand, by table. A game that came by another door is a pairing with no reason."""
    games = {game.id: game for game in state.tournament.rounds.get(round, ())}
    rows = PairingRow.objects.filter(round__day=state.id, round__number=round, round__status=RoundRow.Status.RELEASED)
    pairings = []
    for pairing, ids in _read(rows):
        if (present := [games.pop(id) for id in ids if id in games]) or not ids:
            pairings.append(pairing.as_played(present))
    pairings += [PairingView(game.white).as_played([game]) for game in games.values()]
    pairings.sort(key=lambda it: (it.is_bye, it.table is None, it.table or 0))
    last = max((it.table or 0 for it in pairings), default=0)
    return [it if it.table or it.is_bye else replace(it, table=(last := last + 1)) for it in pairings]


def set_aside_pairings(draft: RoundRow) -> list[PairingView]:
    """The round as it stood when it was unpaired, with its games, which are void for now."""
    read = _read(draft.pairings.filter(set_aside=True))
    games = games_by_id(id for _, ids in read for id in ids)
    return [pairing.as_played([games[id] for id in ids]) for pairing, ids in read if ids]


def with_returning_games(pairings: Iterable[PairingView], set_aside: Iterable[PairingView]) -> list[PairingView]:
    """A table gets its games and its result back if it has the same players, colours, handicap and komi."""
    earlier = {(it.sides, it.handicap, it.komi): it for it in set_aside}

    def returned(it: PairingView) -> PairingView:
        was = earlier.get((it.sides, it.handicap, it.komi))
        if was is None or (it.is_bye and it.result is not was.result):
            return it
        return replace(it, games=was.games, result=was.result)

    return list(map(returned, pairings))


def add_pairings(actor: Actor, round: RoundRow, pairings: Sequence[PairingView], *, set_aside: bool = False) -> None:
    entries = _entries(actor, round, {player for it in pairings for player in it.players})
    rows = [
        PairingRow(
            round_id=round.id,
            white_id=entries[it.white],
            black_id=entries.get(it.black),
            table=it.table,
            handicap=it.handicap,
            komi=it.komi,
            size=it.size,
            bye=it.result if it.is_bye or (it.is_decided and not it.games) else "",
            time_control=it.time_control,
            reason=it.reason and it.reason.to_json(),
            by_hand=it.by_hand,
            set_aside=set_aside,
        )
        for it in pairings
    ]
    add(rows)
    boards = [(row, *board) for row, it in zip(rows, pairings, strict=True) for board in enumerate(it.games, 1)]
    PairedGame.objects.filter(game__in=[game.id for *_, game in boards]).delete()
    add([PairedGame(pairing_id=row.id, number=n, game_id=game.id or 0) for row, n, game in boards])


def _entries(actor: Actor, round: RoundRow, players: set[int]) -> Mapping[int, int]:
    """Somebody whom only a game names is entered."""
    entries = dict(round.day.event.entries.values_list("player", "id"))
    return entries | {player: enter(actor, round.day_id, player).id for player in sorted(players - entries.keys())}


def _read(rows: QuerySet[PairingRow]) -> list[tuple[PairingView, list[int]]]:
    """Each with the ids of its games, in one query."""
    found: dict[int, tuple[PairingView, list[int]]] = {}
    columns = "id", "white__player", "black__player", "reason", "bye", "by_hand", "games__game"
    cells = rows.order_by("id", "games__number").values_list(
        *columns, "table", "handicap", "komi", "size", "time_control"
    )
    for id, white, black, reason, bye, by_hand, game, table, handicap, komi, size, clock in cells:
        why, result = reason and Reason.from_json(reason), Result(bye or Result.UNFINISHED)
        pairing = PairingView(white, black or NOBODY, why, table, handicap, komi, size, result, (), clock, by_hand)
        found.setdefault(id, (pairing, []))[1].extend([game] if game else [])
    return list(found.values())
