"""Applying facts that come after all others, under the write lock, at a cost that history does not raise."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from rankbook.club.book import signals
from rankbook.club.book.cache import store
from rankbook.club.book.cache.marks import Staleness
from rankbook.club.book.cache.packing import pack
from rankbook.club.book.cache.scope import SharedReads
from rankbook.club.book.models import Cache, Checkpoint, PendingReplay
from rankbook.club.book.positions import END, PlayOrder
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
    behind: list[int] = []
    shared: SharedReads = {}
    marked = set(PendingReplay.objects.values_list("cache", flat=True).distinct())
    for cache in Cache.objects.select_related("rating_list").order_by("pk"):
        if (earliest := stale.of_list(cache.pk)) is None:
            continue
        free = cache.building is None and cache.pk not in marked
        if not (free and advance(cache, earliest, stale.players, announce=bool(stale.news), shared=shared)):
            players = stale.players | stale.news
            lines = [PendingReplay(cache=cache, position=END, player=id, news=id in stale.news) for id in players]
            PendingReplay.objects.bulk_create(
                [PendingReplay(cache=cache, position=earliest, news=bool(stale.news)), *lines]
            )
            behind.append(cache.pk)
    return behind


def advance(
    cache: Cache,
    earliest: PlayOrder,
    players: Collection[PlayerId],
    *,
    announce: bool = False,
    shared: SharedReads | None = None,
) -> bool:
    """Applies the facts past the cache's position, and renews these players' lines. False if it takes a replay."""
    if earliest <= cache.position:
        return False
    present = store.Present(cache, Everybody(), shared)
    replay, last = present.replay, max(present.scope.last_position(), cache.position)
    stretch = present.scope.stretch(cache.position, last, _MOST_GAMES)
    if stretch.end < last or replay.changes_rules_by(last):
        return False
    present.fetch({*players, *stretch.games.column("white"), *stretch.games.column("black")} - {NOBODY})
    replay.play(stretch)
    changes = replay.take_changes()
    lines = store.lines_of(replay, sorted(present.states.asked))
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
    if announce and (moves := _moves(_listings(present.stored), _listings(renewed))):
        signals.ratings_moved.send(cache.rating_list, moves=moves)
    return True


def _keep_checkpoint(cache: Cache, present: store.Present) -> None:
    states = present.rows.exclude(state=None).values_list("player", "state")
    listed = "[" + ",".join(f"[{player},{state}]" for player, state in states) + "]"
    cache.checkpoint = Checkpoint.objects.create(
        cache=cache,
        generation=cache.generation,
        shown=True,
        position=cache.position,
        state=store.state_text(listed, cache.period),
    ).id
    cache.games_to_checkpoint = store.games_between_checkpoints(len(states))


def _moves(old: Mapping[PlayerId, str], new: Mapping[PlayerId, str]) -> list[Move]:
    """Between two sets of stored listings."""
    return [
        Move(player, store.listing_of(old[player]) if player in old else None, store.listing_of(listing))
        for player, listing in new.items()
        if old.get(player) != listing
    ]


@contextmanager
def announcing(cache: Cache) -> Iterator[None]:
    """Around the switch to a replay's values, under the write lock.

    Where old facts have changed too, only the players of the new results are announced. A list that showed nothing
    announces nothing, as every old title would seem new.
    """
    if not (cache.generation and cache.marks.filter(news=True).exists()):
        yield
        return
    shown = store.shown_lines(cache.rating_list).values_list("player", "listing")
    if cache.marks.filter(news=False).exists():
        shown = shown.filter(player__in=set(cache.marks.filter(news=True).values_list("player", flat=True)) - {None})
    before = dict(shown.all())
    yield
    if moved := _moves(before, dict(shown.all())):
        signals.ratings_moved.send_robust(cache.rating_list, moves=moved)  # a failure must not hold the list back


def _listings(lines: dict[PlayerId, store.Line]) -> dict[PlayerId, str]:
    return {player: line.listing for player, line in lines.items()}
