"""Applying facts that come after all others, under the write lock, at a cost that history does not raise."""

from collections.abc import Collection
from typing import NamedTuple

from rankbook.club.book import signals
from rankbook.club.book.cache import store
from rankbook.club.book.cache.marks import Staleness
from rankbook.club.book.cache.packing import pack
from rankbook.club.book.models import Cache, Checkpoint, Mark
from rankbook.club.book.positions import END, Position
from rankbook.model.players import NOBODY, PlayerId
from rankbook.rules.system import Everybody, Listing

_MOST_GAMES = 2_000


class Move(NamedTuple):
    player: PlayerId
    before: Listing | None
    after: Listing


def follow(stale: Staleness) -> list[int]:
    """Brings each list up to date where that is quick. Returns the others, which are left with marks."""
    if not stale.earliest:
        return []
    behind = []
    marked = set(Mark.objects.values_list("cache", flat=True).distinct())
    for cache in Cache.objects.select_related("rating_list").order_by("pk"):
        if (earliest := stale.of_list(cache.pk)) is None:
            continue
        free = cache.building is None and cache.pk not in marked
        if not (free and advance(cache, earliest, stale.players, announce=stale.announce)):
            lines = [Mark(cache=cache, position=END, player=player) for player in stale.players]
            Mark.objects.bulk_create([Mark(cache=cache, position=earliest), *lines])
            behind.append(cache.pk)
    return behind


def advance(cache: Cache, earliest: Position, players: Collection[PlayerId], *, announce: bool = False) -> bool:
    """Applies the facts past the cache's position, and renews these players' lines. False if it takes a replay."""
    if earliest <= cache.position:
        return False
    present = store.Present(cache, Everybody())
    replay, last = present.replay, max(present.scope.last_position(), cache.position)
    stretch = present.scope.stretch(cache.position, last, _MOST_GAMES)
    if stretch.end < last or replay.changes_rules_by(last):
        return False
    present.fetch({*players, *stretch.games.column("white"), *stretch.games.column("black")} - {NOBODY})
    replay.play(stretch)
    changes = replay.take_changes()
    lines = store.lines_of(replay, sorted(present.standings.asked))
    renewed = {player: line for player, line in lines.items() if line != present.stored.get(player)}
    gone = present.stored.keys() - lines.keys()
    present.rows.filter(player__in=[*renewed, *gone]).delete()
    store.write_lines(cache, cache.generation, renewed.items())
    store.write_history(cache.checkpoint, store.history_rows(pack(changes, {})))

    cache.position, cache.period = last, store.as_text(replay.system.period)
    if replay.system.exact:
        cache.games_to_checkpoint -= len(stretch.games)
        if stretch.games and cache.games_to_checkpoint <= 0:
            _keep_checkpoint(cache, present)
    elif changes or players:
        cache.rough = True
    cache.save()
    if announce and (moves := _moves(present.stored, renewed)):
        signals.ratings_moved.send(cache.rating_list, moves=moves)
    return True


def _keep_checkpoint(cache: Cache, present: store.Present) -> None:
    states = present.rows.exclude(state=None).values_list("player", "state")
    standings = "[" + ",".join(f"[{player},{state}]" for player, state in states) + "]"
    cache.checkpoint = Checkpoint.objects.create(
        cache=cache,
        generation=cache.generation,
        shown=True,
        position=cache.position,
        state=store.state_text(standings, cache.period),
    ).id
    cache.games_to_checkpoint = store.games_between_checkpoints(len(states))


def _moves(old: dict[PlayerId, store.Line], new: dict[PlayerId, store.Line]) -> list[Move]:
    return [
        Move(player, store.listing_of(old[player].listing) if player in old else None, store.listing_of(line.listing))
        for player, line in new.items()
        if player not in old or old[player].listing != line.listing
    ]
