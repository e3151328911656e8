"""A ladder's past: what happened, where one player has stood, and the log that `rankbook ladder` reads."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from rankbook.club.book.aliases import aliases, all_ids
from rankbook.club.book.models import PlayerRow
from rankbook.club.database import snapshot
from rankbook.club.ladders.models import RULES, WARNING, Fact, LadderRow
from rankbook.club.ladders.stored import TIMED, StoredLadder
from rankbook.club.ladders.turns import rows_of
from rankbook.formats.tables import Table
from rankbook.model.ladder import Verb
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.ladder.engine import PositionChange

_MOST_MOVES = 20_000
_RESULTS = (Verb.WIN, Verb.DRAW)


class Happening(NamedTuple):
    fact: Fact
    player: PlayerRow | None
    opponent: PlayerRow | None
    climbed: bool
    reason: Reason


def notable_facts(row: LadderRow, player: PlayerId | None = None) -> QuerySet[Fact]:
    """Newest first."""
    facts = row.facts.filter(notable=True).select_related("move").order_by("-id")
    return facts.filter(Q(player__in=(ids := all_ids(player))) | Q(opponent__in=ids)) if player else facts


def happenings(facts: Iterable[Fact]) -> list[Happening]:
    listed, known = list(facts), aliases()
    rows = rows_of(known, {id for fact in listed for id in (fact.player_id, fact.opponent_id) if id})
    told = []
    for fact in listed:
        player, opponent = rows.get(fact.player_id or 0), rows.get(fact.opponent_id or 0)
        move, climb = getattr(fact, "move", None), None
        if move and move.before and move.after:
            climb = Reason("ladders.climbed", name=rows[move.player].name, before=move.before, after=move.after)
            if fact.verb == Verb.WIN:
                climb = Reason("ladders.and_climbed", opponent=str(opponent), **climb.figures)
        what = None if climb and fact.verb == Verb.WIN else _what(fact, str(player), str(opponent))
        unanswered = Reason("ladders.unanswered") if fact.details == TIMED and fact.verb in _RESULTS else None
        told.append(Happening(fact, player, opponent, climb is not None, sentences(what, climb, unanswered)))
    return told


def _what(fact: Fact, name: str, opponent: str) -> Reason:
    keys: dict[str, str] = {
        RULES: "ladders.rules_changed",
        Verb.JOIN: "ladders.joined",
        Verb.WITHDRAW: "ladders.withdrew",
        Verb.REMOVE: "ladders.absent" if fact.details == TIMED else "ladders.removed",
        Verb.CHALLENGE: "ladders.challenged",
        Verb.WIN: "ladders.beat",
        Verb.DRAW: "ladders.drew",
        Verb.FORFEIT: "ladders.overdue" if fact.details == TIMED else "ladders.forfeited",
        Verb.CANCEL: "ladders.lapsed" if fact.details == TIMED else "ladders.cancelled",
    }
    return Reason(keys[fact.verb], name=name, opponent=opponent)


def positions_of(row: LadderRow, player: PlayerId) -> list[tuple[datetime, int | None]]:
    """Each change of a player's position, oldest first, with None for leaving. It walks the latest moves backwards."""
    with snapshot():
        stored = StoredLadder(row)
        seat = stored.seat(player)
        position = stored.engine.position(seat) if stored.engine.members[seat].on_ladder else None
        joined = row.facts.filter(player=seat, verb=Verb.JOIN).order_by("id").values_list("id", flat=True).first()
        if joined is None:
            return []
        moves, changes = stored.cache.moves.filter(fact__gte=joined).order_by("-fact_id"), {}
        for fact, *cells in moves.values_list("fact", *PositionChange._fields)[:_MOST_MOVES]:
            if (before := PositionChange(*cells).undone(seat, position)) != position:
                changes[fact], position = position, before
        facts = Fact.objects.only("time").in_bulk(changes)
    return [(facts[id].time, position) for id, position in reversed(changes.items())]


def log_of(row: LadderRow) -> Table:
    """Times are in UTC. Namesakes are told apart by their ids."""
    with snapshot():
        facts = row.facts.exclude(verb__in=(RULES, WARNING)).order_by("id")
        lines = list(facts.values_list("time", "verb", "player", "opponent", "value"))
        rows = rows_of(aliases(), {id for line in lines for id in line[2:4] if id})
    bearers = Counter(name_key(each.name) for each in rows.values())
    names = {id: each.name + (f" #{id}" if bearers[name_key(each.name)] > 1 else "") for id, each in rows.items()}
    cells = [
        (f"{time:%Y-%m-%dT%H:%M:%SZ}", verb, names[player], names.get(opponent, ""), value)
        for time, verb, player, opponent, value in lines
    ]
    return Table("log", ("time", "action", "player", "opponent", "value"), cells)
