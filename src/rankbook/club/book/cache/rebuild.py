"""Replaying a list from a checkpoint beside the values on show, and then switching. It locks only for short writes."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TypeVar

from django.db import Error, transaction
from django.db.models import Max, Min, Q
from django.utils import timezone

from rankbook import __version__
from rankbook.club.book.cache import live, store
from rankbook.club.book.cache.marks import Mark
from rankbook.club.book.cache.packing import Packed, pack
from rankbook.club.book.cache.replay import Replay, checkpoint_before
from rankbook.club.book.cache.scope import Scope
from rankbook.club.book.lock import StampReach, renew_stamps, write_lock
from rankbook.club.book.models import Cache, Checkpoint, History, PendingReplay, PlayerRow, RatingList, StoredLine
from rankbook.club.book.positions import START
from rankbook.club.database import snapshot, take_stock
from rankbook.model.games import in_bulk
from rankbook.model.players import PlayerId
from rankbook.rules.system import Everybody

RowT = TypeVar("RowT")
_ROWS_AT_ONCE = 2_000
_CLAIM = timedelta(seconds=30)
_CLAIM_FOR_A_FIT = timedelta(minutes=10)


class _Superseded(Exception):
    """Another process has taken the work over, or the list is gone."""


def start_afresh(rating_list: RatingList) -> None:
    """Gives a list an empty cache, with everything still to replay. Call it under the write lock."""
    old = Cache.objects.filter(pk=rating_list.id)
    claims = old.values_list("claims", flat=True).first() or 0
    old.delete()
    cache = Cache.objects.create(rating_list=rating_list, version=__version__, claims=claims)
    PendingReplay.objects.create(cache=cache, position=START)


def rebuild(rating_list: int, *, take_over: bool = False) -> bool:
    """Works off the list's present marks, or refits it. False if another process is at it.

    A process that died leaves its claim behind, until that runs out or the next one to start takes it over.
    """
    if live.work_off(rating_list):
        return True
    with write_lock():
        cache = Cache.objects.select_related("rating_list").filter(pk=rating_list).first()
        if cache is None or not (cache.rough or cache.marks.exists()):
            return True
        if cache.building and cache.claimed_until and cache.claimed_until > timezone.now() and not take_over:
            return False
        cache.claims += 1
        cache.building, cache.claimed_until = cache.claims, timezone.now() + _CLAIM
        cache.save()
    try:
        with in_bulk():
            _Build(cache).run()
    except (_Superseded, Cache.DoesNotExist, Checkpoint.DoesNotExist):
        return False
    except BaseException:
        with suppress(Error):  # it will run out
            Cache.objects.filter(pk=cache.pk, building=cache.claims).update(building=None)
        raise
    return True


class _Build:
    def __init__(self, cache: Cache) -> None:
        self.cache, self.generation = cache, cache.claims
        with snapshot():
            rating_list = Cache.objects.get(pk=cache.pk).rating_list
            owed = cache.marks.aggregate(last=Max("id"), earliest=Min("position"))
            self.last_mark = owed["last"] or 0
            scope = Scope(rating_list)
            checkpoint = checkpoint_before(rating_list, owed["earliest"] or START)
            self.replay = Replay.resumed(scope, checkpoint, Everybody())
            self.start, self.end = self.replay.position, scope.last_position()
            self.open_round = scope.before_open_round() if self.replay.system.exact else None
        self.claim = _CLAIM if self.replay.system.exact else _CLAIM_FOR_A_FIT
        self.changes = defaultdict[PlayerId, list[Packed]](list)

    def run(self) -> None:
        replay = self.replay
        self._keep_checkpoint()
        while replay.position < self.end:
            if self._is_checkpoint_due():
                self._keep_history()
                self._keep_checkpoint()
            if self.open_round is None or replay.position < self.open_round:
                stretch = next(replay.stretches(self.open_round or self.end, self.games_to_checkpoint))
            else:
                stretch = next(replay.stretches(self.end))
            replay.play(stretch, self.changes)
            pack(replay.take_changes(), self.changes)
            self.games_to_checkpoint -= len(stretch.games)
        replay.finish()
        pack(replay.take_changes(), self.changes)
        self._keep_history()
        lines = list(store.lines_of(replay, replay.scope.players).items())
        self._in_batches(lines, lambda batch: store.write_lines(self.cache, self.generation, batch))
        if len(lines) > _ROWS_AT_ONCE:
            take_stock(Cache, StoredLine, PlayerRow)
        self._switch()

    def _is_checkpoint_due(self) -> bool:
        """The last one stands before the round in play, whose results are then rated from there."""
        if self.open_round is not None and self.replay.position >= self.open_round:
            return self.replay.position == self.open_round != self.checkpoint.position
        return self.replay.system.exact and self.games_to_checkpoint <= 0

    def _keep_checkpoint(self) -> None:
        self.checkpoint = store.checkpoint_of(self.cache, self.generation, self.replay)
        self.games_to_checkpoint = store.games_between_checkpoints(len(self.replay.system.states))
        with self._writing():
            self.checkpoint.save()

    def _keep_history(self) -> None:
        self._in_batches(store.history_rows(self.changes), lambda batch: store.write_history(self.checkpoint.id, batch))
        self.changes.clear()

    def _in_batches(self, rows: Sequence[RowT], write: Callable[[Sequence[RowT]], None]) -> None:
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            with self._writing():
                write(rows[first : first + _ROWS_AT_ONCE])

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with transaction.atomic():
            ours = Cache.objects.filter(pk=self.cache.pk, building=self.generation)
            if not ours.update(claimed_until=timezone.now() + self.claim):
                raise _Superseded
            yield

    def _switch(self) -> None:
        """Facts that changed meanwhile have left marks of their own, and whatever lies before those is sound."""
        with write_lock(), self._writing():
            cache = store.cache_of(self.cache.pk)
            with live.announcing(cache):
                self._show(cache)
            renew_stamps(StampReach.RESULTS)

    def _show(self, cache: Cache) -> None:
        cache.checkpoints.filter(shown=True, position__gte=self.start).update(shown=False)
        cache.checkpoints.filter(generation=self.generation).update(shown=True)
        cache.generation, cache.building, cache.rough = self.generation, None, False
        cache.position, cache.period = self.replay.position, store.as_text(self.replay.system.period)
        cache.checkpoint, cache.games_to_checkpoint = self.checkpoint.id, self.games_to_checkpoint
        cache.save()
        cache.marks.filter(id__lte=self.last_mark).delete()
        store.thin_checkpoints(cache, len(self.replay.system.states))
        marks = [Mark(*cells) for cells in cache.marks.values_list(*Mark._fields)]
        if marks and live.advance(cache, min(mark.position for mark in marks), live.lines_owed(marks)):
            cache.marks.all().delete()


def sweep(rating_list: int, *, gently: bool = False) -> None:
    """Deletes what is neither shown nor being built. `gently` leaves the lock free for half of the time."""
    with snapshot():
        if (cache := Cache.objects.filter(pk=rating_list).first()) is None:
            return
        over = Q(cache=cache, generation__lte=cache.claims) & ~Q(generation=cache.building or 0)
        dead = list(Checkpoint.objects.filter(over, shown=False).values_list("id", flat=True))
    for rows in (
        StoredLine.objects.filter(over).exclude(generation=cache.generation),
        History.objects.filter(checkpoint__in=dead),
    ):
        while True:
            began = time.monotonic()
            if rows.model._default_manager.filter(id__in=rows.values("id")[:_ROWS_AT_ONCE]).delete()[0] < _ROWS_AT_ONCE:
                break
            time.sleep(gently * (time.monotonic() - began))
    Checkpoint.objects.filter(id__in=dead).only("id").delete()
