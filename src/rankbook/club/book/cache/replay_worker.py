"""Who replays, and when. A short replay is done by the caller; in a server, a thread does the long ones and refits."""

import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from django.db import close_old_connections, connection, transaction
from django.db.models import Min, Q

from rankbook.club.book import signals
from rankbook.club.book.cache.rebuild import rebuild, sweep
from rankbook.club.book.cache.replay import checkpoint_before, system_of
from rankbook.club.book.models import Cache, PendingReplay, RatingList
from rankbook.club.book.positions import START
from rankbook.club.book.records import counted_games

_SHORT_REPLAY = 5_000
_SHORT_FIT = 300
_PATIENCE = 2
"""Seconds that a caller waits for another process's short replay."""
_ROUNDS_EVERY = 5
_REST_PER_SECOND_OF_REFIT = 10
_LULL, _LONGEST_WAIT_FOR_LULL, _LULL_FOR_REFIT = 5, 20, 60
"""Seconds. While a hall is busy its pages have the interpreter, and its results are then rated together."""

_log = logging.getLogger(__name__)


class _ReplayWorker(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="rankbook-replay", daemon=True)
        self.called = threading.Event()
        self.stopping = threading.Event()
        self._next_refit = self._lull = 0.0

    def call(self, *, can_wait: bool) -> None:
        self._lull = time.monotonic() + _LULL if can_wait else 0.0
        if can_wait:
            self._next_refit = max(self._next_refit, time.monotonic() + _LULL_FOR_REFIT)
        self.called.set()

    def _wait_for_lull(self) -> None:
        latest = time.monotonic() + _LONGEST_WAIT_FOR_LULL
        while (left := min(self._lull, latest) - time.monotonic()) > 0 and not self.stopping.is_set():
            self.called.wait(left)
            self.called.clear()

    def run(self) -> None:
        take_over = True
        while not self.stopping.is_set():
            self.called.clear()
            close_old_connections()
            signals.chores_due.send_robust(None)  # it logs a receiver's failure, and goes on
            for rating_list in self._due():
                try:
                    self._tend(rating_list, take_over)
                except Exception:  # one list's trouble must not stop the others, nor the next attempt
                    _log.exception("Rating list %s could not be brought up to date", rating_list)
            take_over = False
            self.called.wait(_ROUNDS_EVERY)
            self._wait_for_lull()
        connection.close()

    def _due(self) -> list[int]:
        try:
            return _behind(refit=time.monotonic() >= self._next_refit)
        except Exception:
            _log.exception("The record book could not be read")
            return []

    def _tend(self, rating_list: int, take_over: bool) -> None:
        began, only_rough = time.monotonic(), not is_updating(rating_list)
        if rebuild(rating_list, take_over=take_over) and is_updating(rating_list):
            self.called.set()
        sweep(rating_list, gently=True)
        if only_rough:
            self._next_refit = time.monotonic() + _REST_PER_SECOND_OF_REFIT * (time.monotonic() - began)


_worker: _ReplayWorker | None = None


def start() -> None:
    """Call once in each serving process. It first finishes whatever a crash left undone."""
    global _worker
    # A request gives up the interpreter at every query, and by default would wait 5 ms each time for a replay.
    sys.setswitchinterval(0.0005)
    if not (_worker and _worker.is_alive()):
        _worker = _ReplayWorker()
        _worker.start()


def stop() -> None:
    """Waits for the replay in hand."""
    global _worker
    if stopped := _worker:
        _worker = None
        stopped.stopping.set()
        stopped.called.set()
        stopped.join()


@contextmanager
def paused() -> Iterator[None]:
    was_running = _worker is not None
    stop()
    try:
        yield
    finally:
        if was_running:
            start()


def is_updating(rating_list: int) -> bool:
    return PendingReplay.objects.filter(cache=rating_list).exists()


def attend(lists: Iterable[int], *, defer_replay: bool = False) -> None:
    """After an operation has left marks on these lists. Without the thread, every replay is the caller's."""
    for rating_list in lists:
        try:
            if _worker is None:
                _work_off(rating_list, take_over=True)
            elif not defer_replay and _is_short(rating_list):
                _work_off(rating_list, take_over=False)
        except Exception:  # the fact is safe and its mark stands, so the operation has not failed
            if _worker is None:
                raise
            _log.exception("Rating list %s could not be brought up to date", rating_list)
        if _worker is not None:
            start()  # threads do not survive a fork
            transaction.on_commit(partial(_worker.call, can_wait=defer_replay))


def catch_up() -> None:
    """Brings every list up to date and settles every fit, here and now."""
    for rating_list in _behind(refit=True):
        rebuild(rating_list, take_over=True)
        _work_off(rating_list, take_over=True)
        rebuild(rating_list, take_over=True)  # a fit that has just taken results is rough
        sweep(rating_list)


def _behind(*, refit: bool) -> list[int]:
    due = Q(pk__in=PendingReplay.objects.values("cache")) | (Q(rough=True) if refit else Q())
    return list(Cache.objects.filter(due).order_by("pk").values_list("pk", flat=True))


def _work_off(rating_list: int, *, take_over: bool) -> None:
    """The marks that stand now: later ones are their own callers' to wait for."""
    marks = PendingReplay.objects.filter(cache=rating_list)
    ours = marks.filter(id__lte=marks.order_by("id").values_list("id", flat=True).last() or 0)
    deadline = time.monotonic() + _PATIENCE
    while ours.exists():
        overdue = time.monotonic() > deadline
        if rebuild(rating_list, take_over=take_over and overdue):
            sweep(rating_list)
        elif overdue and not take_over:
            return
        else:
            deadline += _PATIENCE * overdue
            time.sleep(0.02)


def _is_short(list_id: int) -> bool:
    rating_list = RatingList.objects.filter(id=list_id).first()
    earliest = PendingReplay.objects.filter(cache=list_id).aggregate(earliest=Min("position"))["earliest"]
    if rating_list is None or earliest is None:
        return False
    checkpoint = checkpoint_before(rating_list, earliest)
    most = _SHORT_REPLAY if system_of(rating_list).exact else _SHORT_FIT
    return not counted_games().filter(position__gt=checkpoint.position if checkpoint else START)[most:].exists()
