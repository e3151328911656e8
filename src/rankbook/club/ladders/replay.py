"""Replaying a ladder's log with `apply` alone: to make its cache, and to prove it."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from rankbook import __version__
from rankbook.club.book.lock import write_lock
from rankbook.club.book.models import PlayerRow
from rankbook.club.database import insert, snapshot
from rankbook.club.ladders.models import RULES, WARNING, LadderCache, LadderRow, MoveRow, settings_of
from rankbook.club.ladders.stored import MEMBER_COLUMNS, aware, member_cells, naive, packed, unpacked, write_members
from rankbook.club.prepared import prepared
from rankbook.model.ladder import Action, Verb
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason, some
from rankbook.rules.ladder.engine import Ladder, Member, PositionChange


class _Replay(NamedTuple):
    engine: Ladder
    moves: dict[int, PositionChange]
    """By fact."""
    time: datetime


def _replayed(row: LadderRow) -> _Replay:
    engine, moves, latest = Ladder(row.settings), {}, aware(datetime.min)
    facts = row.facts.order_by("id").values_list("id", "time", "verb", "player", "opponent", "value", "details")
    for id, time, verb, player, opponent, value, details in facts.iterator():
        latest = max(latest, time)
        if verb == RULES and details:
            engine.settings = settings_of(details["text"])
        elif verb != WARNING and (
            move := engine.apply(Action(naive(time), Verb(verb), player, opponent or NOBODY, value))
        ):
            moves[id] = move
    return _Replay(engine, moves, latest)


def rebuild(row: LadderRow) -> None:
    """Under the write lock."""
    engine, moves, time = _replayed(row)
    LadderCache.objects.filter(ladder=row).delete()
    LadderCache.objects.create(ladder=row, version=__version__, time=time, **packed(engine))
    write_members(row.id, ((player, member_cells(member)) for player, member in engine.members.items()))
    insert(
        MoveRow, ("fact_id", "cache_id", *PositionChange._fields), ((id, row.id, *move) for id, move in moves.items())
    )


def ensure_caches() -> None:
    """No backup holds them, and those of another version are not trusted."""
    if _lacking_cache():
        with write_lock():
            for row in _lacking_cache():
                rebuild(row)


@prepared
def _lacking_cache() -> QuerySet[LadderRow]:
    return LadderRow.objects.exclude(id__in=LadderCache.objects.filter(version=__version__).values("ladder"))


def repair() -> None:
    with write_lock():
        for row in LadderRow.objects.all():
            rebuild(row)


def verify() -> list[Reason]:
    """What differs; nothing if all is well."""
    ensure_caches()
    with snapshot():
        rows = LadderRow.objects.all()
        return [Reason("ladders.verify", name=row.name, what=what) for row in rows for what in _differences(row)]


def _differences(row: LadderRow) -> Iterator[Reason]:
    (engine, moves, _), cache = _replayed(row), LadderCache.objects.get(ladder=row)
    stored = {player: tuple(cells) for player, *cells in cache.members.values_list("player", *MEMBER_COLUMNS)}
    blank = member_cells(Member())
    if wrong := [id for id in {*stored, *engine.members} if stored.get(id, blank) != member_cells(engine.members[id])]:
        names = dict(PlayerRow.objects.values_list("id", "name"))
        yield Reason("ladders.verify_members", names=some(sorted(names.get(id, f"#{id}") for id in wrong)))
    try:
        in_order = unpacked(cache) == (engine.order, engine.ratings)
    except ValueError:
        in_order = False
    if not in_order:
        yield Reason("ladders.verify_positions")
    if {id: PositionChange(*cells) for id, *cells in cache.moves.values_list("fact", *PositionChange._fields)} != moves:
        yield Reason("ladders.verify_moves")
    opened = row.challenges.filter(ended=None, standard=False).values_list("challenger", "defender")
    if sorted(opened) != sorted(engine.challenges):
        yield Reason("ladders.verify_challenges")
