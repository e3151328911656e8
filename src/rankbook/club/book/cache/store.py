"""A replay's state as rows, and back."""

import json
from bisect import bisect_left
from collections.abc import Collection, Container, Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from rankbook.club.book.cache.packing import Packed, pack, to_bytes
from rankbook.club.book.cache.replay import Replay
from rankbook.club.book.cache.scope import Lazy, Scope, SharedReads
from rankbook.club.book.models import Cache, Checkpoint, History, RatingList, StoredLine
from rankbook.club.book.records import counted_games
from rankbook.club.database import insert
from rankbook.club.prepared import prepared
from rankbook.model.players import PlayerId
from rankbook.rules import checkpoints
from rankbook.rules.system import Everybody, Listing, RatingSystem

_FEWEST_BETWEEN_CHECKPOINTS = 500
_GAMES_PER_STANDING = 5
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class LineColumns(NamedTuple):
    """The columns of a `StoredLine` that a replay gives."""

    state: str | None
    listing: str
    pending: bytes | None
    rating: float | None
    active_until: date | None


def cache_of(rating_list: int) -> Cache:
    return Cache.objects.select_related("rating_list").get(pk=rating_list)


def shown_lines(rating_list: RatingList) -> QuerySet[StoredLine]:
    """In one query with their generation, so that a switch cannot come between."""
    return StoredLine.objects.filter(cache=rating_list.id, generation=F("cache__generation"))


def lines_in(cache: Cache) -> QuerySet[StoredLine]:
    return StoredLine.objects.filter(cache=cache, generation=cache.generation)


def as_text(value: Any) -> str:
    return _JSON.encode(checkpoints.encode(value))


def listing_of(stored: str) -> Listing:
    listing: Listing = checkpoints.decode(Listing, json.loads(stored))
    return listing


class Present:
    """A list's engine as it stands now. It reads only the states that it needs, and changes only its own copies."""

    def __init__(self, cache: Cache, watched: Container[PlayerId] = (), shared: SharedReads | None = None) -> None:
        self.scope = Scope(cache.rating_list, lazy=True, shared=shared)
        self.replay = Replay(self.scope, watched, cache.position)
        self._lines_of = cache.pk, cache.generation
        self.rows = lines_in(cache)
        self.stored: dict[PlayerId, LineColumns] = {}
        self.states = Lazy(self._stored_states)
        system = self.replay.system
        system.states = self.states  # type: ignore[assignment]  # it does all that engines ask of a dict
        if (period := json.loads(cache.period)) is not None:
            system.period = checkpoints.decode(system.period_type, period)
            self.fetch(self.rows.filter(pending__isnull=False).values_list("player", flat=True))

    def fetch(self, players: Iterable[PlayerId]) -> None:
        """Reads these players in two queries, to save two for each."""
        wanted = set(players)
        for mapping in (self.states, self.scope.players):
            if isinstance(mapping, Lazy):
                mapping.fetch(wanted)

    def _stored_states(self, players: Collection[int] | None) -> dict[PlayerId, Any]:
        if players is None:
            lines = read_lines(self.rows)
        else:
            lines = {cells[0]: LineColumns(*cells[1:]) for cells in _some_lines(*self._lines_of, list(players))}
        self.stored |= lines
        kind = self.replay.system.standing_type
        return {
            player: checkpoints.decode(kind, json.loads(line.state)) for player, line in lines.items() if line.state
        }


def rewound(checkpoint: Checkpoint, scope: Scope) -> tuple[Replay, Lazy[Any]]:
    """A list's engine as it stood at a checkpoint, with its states. It decodes only those that it needs."""
    replay, memory = Replay(scope, Everybody(), checkpoint.position), json.loads(checkpoint.state)
    system, stored = replay.system, dict(memory["standings"])

    def decoded(players: Collection[int] | None) -> dict[PlayerId, Any]:
        wanted = stored if players is None else stored.keys() & players
        return {player: checkpoints.decode(system.standing_type, stored[player]) for player in wanted}

    system.states = states = Lazy(decoded)  # type: ignore[assignment]  # as in `Present`
    if memory["period"] is not None:
        system.period = checkpoints.decode(system.period_type, memory["period"])
    return replay, states


def lines_of(replay: Replay, players: Iterable[PlayerId]) -> dict[PlayerId, LineColumns]:
    """For those of these players who are on the list, and for everybody in the open period."""
    system, scope = replay.system, replay.scope
    settlement = system.pending()
    pending = {player: list[Packed]() for player in settlement.states} | pack(settlement.changes, {})
    lines = {}
    for player in dict.fromkeys((*players, *pending)):
        met = player in system.states
        if player in scope.players and (met or player in pending or scope.always_lists(player)):
            standing = settlement.states[player] if player in settlement.states else system.peek(player)
            listing = system.describe(player, standing)
            lines[player] = LineColumns(
                as_text(system.states[player]) if met else None,
                as_text(listing),
                to_bytes(pending[player]) if player in pending else None,
                listing.rating,
                _active_until(system, listing),
            )
    return lines


def read_lines(rows: QuerySet[StoredLine]) -> dict[PlayerId, LineColumns]:
    return {cells[0]: LineColumns(*cells[1:]) for cells in rows.values_list("player", *LineColumns._fields)}


@prepared
def _some_lines(cache: int, generation: int, players: list[int]) -> QuerySet[StoredLine, tuple[Any, ...]]:
    rows = StoredLine.objects.filter(cache=cache, generation=generation, player__in=players)
    return rows.values_list("player", *LineColumns._fields)


def write_lines(cache: Cache, generation: int, lines: Iterable[tuple[PlayerId, LineColumns]]) -> None:
    rows = (
        (cache.pk, generation, player, *line[:-1], line.active_until and line.active_until.isoformat())
        for player, line in lines
    )
    insert(StoredLine, ("cache_id", "generation", "player_id", *LineColumns._fields), rows)


def write_history(checkpoint: int | None, changes: Iterable[tuple[PlayerId, bytes]]) -> None:
    insert(History, ("checkpoint_id", "player", "changes"), ((checkpoint, *row) for row in changes))


def history_rows(changes: Mapping[PlayerId, list[Packed]]) -> list[tuple[PlayerId, bytes]]:
    return [(player, to_bytes(changes[player])) for player in sorted(changes)]


def checkpoint_of(cache: Cache, generation: int, replay: Replay) -> Checkpoint:
    """Not yet saved."""
    system = replay.system
    state = as_text(list(system.states.items())), as_text(system.period)
    return Checkpoint(cache=cache, generation=generation, position=replay.position, state=state_text(*state))


def state_text(states: str, period: str) -> str:
    """What `rules.checkpoints.restore` takes."""
    return f'{{"standings":{states},"period":{period}}}'


def thin_checkpoints(cache: Cache, states: int) -> None:
    """Drops the last but one if the last is near enough to the one before, so that each round's does not stay."""
    latest = cache.checkpoints.filter(shown=True).order_by("-position", "-id").values_list("id", "position")[:3]
    if len(found := list(latest)) == 3:
        (_, end), (middle, _), (first, start) = found
        if (
            not counted_games()
            .filter(position__gt=start, position__lte=end)[games_between_checkpoints(states) :]
            .exists()
        ):
            History.objects.filter(checkpoint=middle).update(checkpoint=first)
            Checkpoint.objects.filter(id=middle).only("id").delete()


def games_between_checkpoints(states: int) -> int:
    """In step with a checkpoint's size, so that each game bears the same share of the cost."""
    return max(_FEWEST_BETWEEN_CHECKPOINTS, _GAMES_PER_STANDING * states)


def _active_until(system: RatingSystem[Any, Any], listing: Listing) -> date | None:
    """Engines answer for one day at a time, and a player who stops playing never comes back on the list."""
    last = listing.last_played or date.min
    if system.is_active(listing, last) is False:
        return None
    horizon = min(last.toordinal() + 2**14, date.max.toordinal())
    if system.is_active(listing, date.fromordinal(horizon)) is not False:
        return date.max
    days = range(last.toordinal(), horizon)
    lapsed = bisect_left(days, True, key=lambda day: not system.is_active(listing, date.fromordinal(day)))
    return date.fromordinal(days[lapsed - 1])
