"""Long computations in a process of their own. In a thread they would hold Python's lock, and slow every page."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from ctypes import c_double
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Progress: TypeAlias = Callable[[float], None]

_NOT_BEGUN = -1
_SECONDS_BETWEEN_REPORTS = 0.2

_busy: set[int] = set()
"""The ids of the processes that are computing for this one."""
_share: c_double
"""In a computing process, how far it is. Its parent sees the same memory."""


def run_aside(work: Callable[[Progress], T], progress: Progress | None = None) -> T:
    """What `work` returns or raises. It must pickle. Raises BrokenProcessPool if its process is ended first."""
    # Not forked, since a server has threads and connections. Nor does "spawn" use stdin or stdout, which Windows'
    # windowless Python lacks.
    context = multiprocessing.get_context("spawn")
    share = context.RawValue(c_double, _NOT_BEGUN)
    with ProcessPoolExecutor(1, context, _begin, (share,)) as pool:
        _busy.add(process := pool.submit(os.getpid).result())
        outcome = pool.submit(_run, work)
        try:
            while wait([outcome], _SECONDS_BETWEEN_REPORTS).not_done:
                if progress and share.value != _NOT_BEGUN:
                    progress(share.value)
        finally:
            _busy.discard(process)
            if not outcome.done():
                _end(process)
        return outcome.result()


def abandon_all() -> None:
    """Call before quitting: Python would otherwise wait for every computation to finish."""
    for process in list(_busy):
        _end(process)


def end_with_parent() -> None:
    """Call in a child process. An orphan would compute for nobody, or keep a port from the next start."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            _end(os.getpid())

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the parent passes it on


def _end(process: int) -> None:
    with suppress(OSError):  # it has just ended by itself
        os.kill(process, signal.SIGTERM)


def _begin(share: c_double) -> None:
    global _share
    _share = share
    end_with_parent()


def _run(work: Callable[[Progress], T]) -> T:
    return work(lambda share: setattr(_share, "value", share))
