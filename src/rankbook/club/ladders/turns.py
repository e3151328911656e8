"""What every action on a ladder shares: the write lock, time passing first, and the engine's decision."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from rankbook.club.book.figures import own_figures
from rankbook.club.book.models import Club, PlayerRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.ratings import listings
from rankbook.club.ladders.endings import tell_of_released
from rankbook.club.ladders.models import LadderRow
from rankbook.club.ladders.replay import ensure_caches
from rankbook.club.ladders.stored import AT_ONCE, StoredLadder, aware
from rankbook.club.ladders.upkeep import pass_time
from rankbook.club.prepared import prepared
from rankbook.model.ladder import Action, Verb
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Figure, Reason, Refusal
from rankbook.rules.ladder.decisions import Denial, decide


class Denied(Refusal):
    """A ladder's rules stand against an action. Raise it before changing anything: the transaction still commits."""

    def __init__(self, code: str, reason: Reason, until: datetime | None = None) -> None:
        super().__init__(reason)
        self.code, self.until = code, until


@contextmanager
def turn(actor: Actor, ladder: int, at: datetime | None = None) -> Iterator[tuple[Operation, StoredLadder]]:
    """What time has brought, and that the player was online, are kept even when the action is denied."""
    denied = None
    with operation(actor) as op:
        ensure_caches()
        pass_time(op, stored := StoredLadder(find(LadderRow, ladder), at))
        try:
            yield op, stored
        except Denied as error:
            denied = error
        stored.save()
        tell_of_released(op, stored)
    if denied:
        raise denied


def admit(op: Operation, ladder: StoredLadder, action: Action, players: Mapping[PlayerId, Player]) -> None:
    if denial := decide(ladder.engine, action, players):
        if action.verb in ladder.row.settings.leaving.online:
            ladder.add(ladder.action(Verb.SEEN, action.player))
        raise on_clock_of(op.club, denial)


def on_clock_of(club: Club, denial: Denial) -> Denied:
    """With its times as the club reads them, rounded up to the minute so that none promises too early."""

    def local(figure: Figure) -> Figure:
        if not isinstance(figure, datetime):
            return figure
        return aware(figure + timedelta(seconds=-figure.second % 60)).astimezone(zone).replace(tzinfo=None)

    zone, (code, reason, until) = ZoneInfo(club.time_zone), denial
    figures = {name: local(figure) for name, figure in reason.figures.items()}
    return Denied(code, Reason(reason.key, **figures), until and aware(until))


def rows_of(known: Mapping[PlayerId, PlayerId], players: Iterable[PlayerId]) -> dict[PlayerId, PlayerRow]:
    """Who each of these now is, given the `known` aliases."""
    kept = {player: known.get(player, player) for player in players}
    ids = sorted(set(kept.values()))
    rows = {row.id: row for start in range(0, len(ids), AT_ONCE) for row in _players(ids[start : start + AT_ONCE])}
    if len(rows) < len(set(kept.values())):
        raise Refusal(Reason("book.not_found"))
    return {player: rows[id] for player, id in kept.items()}


@prepared
def _players(ids: list[PlayerId]) -> QuerySet[PlayerRow]:
    return PlayerRow._base_manager.filter(id__in=ids).only(
        "name", "number", "sport", "erased", "subscriber", "merged_into"
    )


def named(ladder: StoredLadder, *players: PlayerId) -> dict[PlayerId, Player]:
    return {player: Player(row.name) for player, row in rows_of(ladder.aliases, players).items()}


def as_joiner(ladder: LadderRow, row: PlayerRow) -> Player:
    """With the rated games and the confidence that the ladder's list gives them."""
    if not ladder.rating_list:
        return Player(row.name)
    listing = listings(ladder.rating_list, [row.id]).get(row.id)
    moved_in_with = own_figures(row).start(ladder.rating_list.sport).games or 0
    joiner = Player(row.name, games=moved_in_with + (listing.games if listing else 0), confidence=0)
    if listing and listing.deviation is not None:
        return replace(joiner, confidence=ladder.settings.joining.confidence_of(listing.deviation))
    return joiner
