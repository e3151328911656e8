"""Renewing only the lines that a change touches, at a cost that history does not raise.

Facts that come after all others are played from the stored lines. A round that is released gets a checkpoint before it,
and its results, which come in any order, are played from there.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import QuerySet

from rankbook.club.book import signals
from rankbook.club.book.cache import store
from rankbook.club.book.cache.marks import Mark, Staleness
from rankbook.club.book.cache.packing import Packed, StoredChange, from_bytes, pack
from rankbook.club.book.cache.replay import system_of
from rankbook.club.book.cache.scope import IN_PLAY, Lazy, Scope, SharedReads, Stretch
from rankbook.club.book.lock import StampReach, renew_stamps, write_lock
from rankbook.club.book.models import Cache, Checkpoint, History, PendingReplay
from rankbook.club.book.positions import END, PlayOrder
from rankbook.club.book.records import counted_games, read_games
from rankbook.club.database import insert, snapshot
from rankbook.club.prepared import prepared
from rankbook.model.games import Games, Result, in_bulk
from rankbook.model.players import NOBODY, PlayerId
from rankbook.rules.system import Everybody, Listing

_MOST_GAMES = 2_000
_MOST_UNDER_LOCK = 16
_MARK_COLUMNS = ("cache_id", *Mark._fields)
_MOST_BEFORE_OPEN_ROUND = 100
"""With more games between the checkpoint and the round in play, a replay that moves the checkpoint pays."""


class Move(NamedTuple):
    player: PlayerId
    before: Listing | None
    after: Listing


@dataclass
class _Renewal:
    """What to write. Working it out only reads, and so needs no lock."""

    position: PlayOrder
    period: str
    stored: Mapping[PlayerId, store.LineColumns] = field(default_factory=dict)
    lines: Mapping[PlayerId, store.LineColumns] = field(default_factory=dict)
    """In place of `stored`."""
    history: list[tuple[PlayerId, bytes]] = field(default_factory=list)
    rewritten: Collection[PlayerId] = ()
    """Those whose history since the checkpoint it replaces."""
    games: int = 0
    rough: bool = False
    opens_round: bool = False
    may_end_on_checkpoint: bool = False

    def write(self, cache: Cache) -> None:
        """Under the write lock."""
        if self.opens_round:
            _keep_checkpoint(cache)
        renewed = {player: line for player, line in self.lines.items() if line != self.stored.get(player)}
        replaced = [player for player in self.stored if player in renewed or player not in self.lines]
        store.lines_in(cache).filter(player__in=replaced).delete()
        store.write_lines(cache, cache.generation, renewed.items())
        if self.rewritten:
            History.objects.filter(checkpoint=cache.checkpoint, player__in=self.rewritten).delete()
        store.write_history(cache.checkpoint, self.history)
        cache.position, cache.period = self.position, self.period
        cache.games_to_checkpoint -= self.games
        cache.rough |= self.rough
        if self.may_end_on_checkpoint and cache.games_to_checkpoint <= 0:
            _keep_checkpoint(cache)
        cache.save()

    def moves(self) -> list[Move]:
        return _moves(_listings(self.stored), _listings(self.lines))


def follow(stale: Staleness, *, can_wait: bool = False) -> list[int]:
    """Brings each list up to date where that is quick. Returns the others, which are left with marks.

    If the caller `can_wait`, a whole round or entry list is left too, so that it is rated without the lock.
    """
    if not (stale.earliest or stale.games):
        return []
    behind: list[int] = []
    shared: SharedReads = {}
    later = can_wait and len(stale.games) + len(stale.players) > _MOST_UNDER_LOCK
    marked = {cache for (cache,) in _marked()}
    for cache in Cache.objects.select_related("rating_list").defer(*("period",) * can_wait).order_by("pk"):
        if (earliest := stale.of_list(cache.pk)) is None:
            continue
        free = not later and cache.building is None and cache.pk not in marked
        if not (free and advance(cache, earliest, stale.players, announce=bool(stale.news), shared=shared)):
            behind.append(cache.pk)
    if behind:
        insert(PendingReplay, _MARK_COLUMNS, [(cache, *mark) for cache in behind for mark in stale.marks(cache)])
    return behind


@prepared
def _marked() -> QuerySet[PendingReplay, tuple[int]]:
    return PendingReplay.objects.values_list("cache").distinct()


def advance(
    cache: Cache,
    earliest: PlayOrder,
    players: Collection[PlayerId],
    *,
    announce: bool = False,
    shared: SharedReads | None = None,
) -> bool:
    """Applies the facts past the cache's position, and renews these players' lines. False if it takes more."""
    if earliest <= cache.position or not (renewal := _appended(cache, players, shared)):
        return False
    renewal.write(cache)
    if announce and (moves := renewal.moves()):
        signals.ratings_moved.send(cache.rating_list, moves=moves)
    return True


def work_off(rating_list: int) -> bool:
    """Works a list's marks off in place, and locks only to write. False if they take a replay, or there are none."""
    left = _work_off_some(rating_list)
    if left:  # the games before the cache's position came first, or another process did
        left = _work_off_some(rating_list)
    return left is not None


def _work_off_some(rating_list: int) -> bool | None:
    """Whether some of the marks are left. None if it can do nothing."""
    with snapshot(), in_bulk():
        cache = Cache.objects.select_related("rating_list").filter(pk=rating_list).first()
        if cache is None or cache.building or not cache.generation:
            return None
        marks = {id: Mark(*cells) for id, *cells in cache.marks.values_list("id", *Mark._fields)}
        if not (past := [mark for mark in marks.values() if mark.position <= cache.position]):
            renewal = _appended(cache, lines_owed(marks.values())) if marks else None
        elif any(mark.player is None for mark in past):
            return None
        else:
            renewal = _rewound(cache, past) if system_of(cache.rating_list).exact else _filled(cache, past, marks)
    if renewal is None:
        return None
    moves = _news(renewal, marks.values())
    owed = cache.marks.filter(id__lte=max(marks))
    with write_lock():
        unmoved = Cache.objects.filter(pk=cache.pk, claims=cache.claims, building=None, position=cache.position)
        if not unmoved.exists() or owed.count() != len(marks):
            return True
        (owed.filter(position__lte=cache.position) if past else owed).delete()
        renewal.write(cache)
        renew_stamps(StampReach.RESULTS)
        if moves:
            signals.ratings_moved.send_robust(cache.rating_list, moves=moves)  # a failure must not hold the list back
    return 0 < len(past) < len(marks)


def lines_owed(marks: Iterable[Mark]) -> set[PlayerId]:
    return {mark.player for mark in marks if mark.player and mark.position == END}


def _news(renewal: _Renewal, marks: Collection[Mark]) -> list[Move]:
    """Where old facts have changed too, only the players of the new results are announced."""
    if not any(mark.news for mark in marks):
        return []
    players, is_all_news = {mark.player for mark in marks if mark.news}, all(mark.news for mark in marks)
    return [move for move in renewal.moves() if is_all_news or move.player in players]


def _appended(cache: Cache, players: Collection[PlayerId], shared: SharedReads | None = None) -> _Renewal | None:
    present = store.Present(cache, Everybody(), shared)
    scope, replay = present.scope, present.replay
    last = max(scope.last_position(), cache.position)
    stretch = scope.stretch(cache.position, last, _MOST_GAMES)
    if stretch.end < last or replay.changes_rules_by(last):
        return None
    renewal = _played(present, stretch, players)
    if replay.system.exact and stretch.games:
        renewal.games = len(stretch.games)
        if Result.UNFINISHED in stretch.games.column("result"):
            is_first_open = (scope.before_open_round() or "") >= cache.position
            has_one = cache.checkpoints.filter(id=cache.checkpoint or 0, position=cache.position).exists()
            renewal.opens_round = is_first_open and not has_one
        elif renewal.games >= cache.games_to_checkpoint:
            renewal.may_end_on_checkpoint = scope.before_open_round() is None
    return renewal


def _played(present: store.Present, stretch: Stretch, players: Collection[PlayerId]) -> _Renewal:
    replay = present.replay
    present.fetch({*players, *_players_in(stretch.games)})
    replay.play(stretch)
    changes = replay.take_changes()
    lines = store.lines_of(replay, sorted(present.states.asked))
    history, rough = store.history_rows(pack(changes, {})), not replay.system.exact and bool(changes or players)
    return _Renewal(stretch.end, store.as_text(replay.system.period), present.stored, lines, history, rough=rough)


def _filled(cache: Cache, past: Collection[Mark], marks: Mapping[int, Mark]) -> _Renewal | None:
    """A fit takes a first result as it takes a new game, if that is the latest game of both players."""
    if not all(mark.news for mark in past):
        return None
    rows = counted_games().filter(position__in={mark.position for mark in past})
    if any(mark.player == NOBODY for mark in past):
        latest = max(mark.position for mark in marks.values() if mark.player == NOBODY)
        rows = counted_games().filter(
            position__range=(min(mark.position for mark in past), min(latest, cache.position))
        )
    present = store.Present(cache, Everybody())
    games = present.scope.taken(read_games(rows.exclude(result=Result.UNFINISHED)))
    history, fresh = _history(cache, _players_in(games)), []
    for index, game in enumerate(games):
        lasts = [StoredChange(*history[player][-1]) for player in game.players if history.get(player)]
        if [change.game for change in lasts] != [game.id] * len(game.players):
            return None
        if not any(change.rated for change in lasts):  # or a refit has read the result already
            fresh.append(index)
    renewal = _played(present, Stretch(games.take(fresh), [], cache.position), ())
    renewal.rough |= bool(games)
    return renewal


def _rewound(cache: Cache, marks: Collection[Mark]) -> _Renewal | None:
    """Plays again what followed the latest checkpoint: where the engine has no period, only what the marks reach."""
    earliest = min(mark.position for mark in marks)
    checkpoint = cache.checkpoints.filter(id=cache.checkpoint or 0, position__lt=earliest).first()
    if checkpoint is None:
        return None
    scope = Scope(cache.rating_list, lazy=True)
    end = scope.last_position(cache.position)
    tail = scope.stretch(checkpoint.position, end, IN_PLAY)
    replay, states = store.rewound(checkpoint, scope)
    if tail.end < end or replay.changes_rules_by(cache.position) or _is_far_behind(checkpoint, tail, scope):
        return None
    players = {mark.player for mark in marks if mark.player} - {NOBODY}
    if not (is_whole := any(mark.player == NOBODY for mark in marks)):
        players, theirs = _reach(players, tail)
        history = _history(cache, players)
        _fetch(scope, players)
        if not (history or scope.taken(theirs.games)):  # the games of another list
            return _Renewal(end, cache.period)
        is_whole = replay.system.period_type is not None
    if is_whole:
        theirs, history = tail, _history(cache, None)
        waiting = store.lines_in(cache).filter(pending__isnull=False).values_list("player", flat=True)
        players |= {*history, *waiting, *_players_in(tail.games), *(it.player for it in tail.adjustments)}
        _fetch(scope, players)
    replay.play(theirs)
    fresh = pack(replay.take_changes(), {})
    players |= states.asked
    lines = store.lines_of(replay, sorted(players))
    stored = store.read_lines(store.lines_in(cache).filter(player__in=players | lines.keys()))
    rewritten = [player for player in history | fresh if history.get(player) != fresh.get(player)]
    rows = store.history_rows({player: fresh[player] for player in rewritten if player in fresh})
    return _Renewal(end, store.as_text(replay.system.period), stored, lines, rows, rewritten)


def _is_far_behind(checkpoint: Checkpoint, tail: Stretch, scope: Scope) -> bool:
    """Whether the round in play lies in the tail, and long after its start."""
    results = list(tail.games.column("result"))
    if Result.UNFINISHED not in results[_MOST_BEFORE_OPEN_ROUND:]:
        return False
    first = tail.games[results.index(Result.UNFINISHED)]
    if (first.event, first.round) == (tail.games[0].event, tail.games[0].round):
        return False
    between = counted_games().filter(position__gt=checkpoint.position, position__lte=scope.before_open_round() or "")
    return between[_MOST_BEFORE_OPEN_ROUND:].exists()


def _reach(players: Iterable[PlayerId], tail: Stretch) -> tuple[set[PlayerId], Stretch]:
    """These players, their opponents and theirs in turn, with all their facts."""
    seats, opponents = list(zip(*map(tail.games.column, ("white", "black")), strict=True)), defaultdict(list)
    for white, black in seats:
        if black != NOBODY:
            opponents[white].append(black)
            opponents[black].append(white)
    reached, new = set[PlayerId](), set(players)
    while new:
        reached |= new
        new = {other for player in new for other in opponents[player]} - reached
    games = tail.games.take([index for index, (white, _) in enumerate(seats) if white in reached])
    return reached, Stretch(games, [it for it in tail.adjustments if it.player in reached], tail.end)


def _players_in(games: Games) -> set[PlayerId]:
    return {*games.column("white"), *games.column("black")} - {NOBODY}


def _fetch(scope: Scope, players: Collection[PlayerId]) -> None:
    if isinstance(scope.players, Lazy):
        scope.players.fetch(players)


def _history(cache: Cache, players: Collection[PlayerId] | None) -> dict[PlayerId, list[Packed]]:
    """Since the latest checkpoint. For None, everybody's."""
    rows, history = History.objects.filter(checkpoint=cache.checkpoint), dict[PlayerId, list[Packed]]()
    rows = rows if players is None else rows.filter(player__in=players)
    for _, player, changes in sorted(rows.values_list("id", "player", "changes")):
        history.setdefault(player, []).extend(from_bytes(changes))
    return history


def _keep_checkpoint(cache: Cache) -> None:
    states = store.lines_in(cache).exclude(state=None).values_list("player", "state")
    listed = "[" + ",".join(f"[{player},{state}]" for player, state in states) + "]"
    cache.checkpoint = Checkpoint.objects.create(
        cache=cache,
        generation=cache.generation,
        shown=True,
        position=cache.position,
        state=store.state_text(listed, cache.period),
    ).id
    cache.games_to_checkpoint = store.games_between_checkpoints(len(states))
    store.thin_checkpoints(cache, len(states))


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


def _listings(lines: Mapping[PlayerId, store.LineColumns]) -> dict[PlayerId, str]:
    return {player: line.listing for player, line in lines.items()}
