"""Pairs a large field in a process of its own, and in the background while a page says how far it is.

Every worker of a server must see that. So whoever pairs holds a lock on one file, which even a crash lets go of, and
keeps the share that is done in another.
"""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.core.files import locks
from django.db import connection

from rankbook.club.config import data_folder
from rankbook.club.processes import Progress, run_aside
from rankbook.model.events import Competitor, Pairing
from rankbook.model.games import EventId
from rankbook.model.reasons import Reason, Refusal
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.draw import Draw
from rankbook.tournament.pairing import pair
from rankbook.tournament.tournament import Tournament

LARGE_FIELD = 100
"""A smaller one is paired sooner than a process starts."""
_PATIENCE = 1.5
"""Seconds that a request waits for the pairing, before its page says that it is working."""

_log = logging.getLogger(__name__)


def is_large(tournament: Tournament) -> bool:
    return len(tournament.entries) >= LARGE_FIELD


def pair_aside(
    tournament: Tournament,
    round: int,
    *,
    fixed: Sequence[Pairing] = (),
    rules: CgaSettings | None = None,
    acquainted: Mapping[frozenset[Competitor], int] | None = None,
    progress: Progress | None = None,
) -> Draw:
    """As `pair`."""
    work = partial(_pair, tournament, round, fixed, rules, acquainted)
    try:
        return run_aside(work, progress) if is_large(tournament) else work(progress)
    except BrokenProcessPool:
        raise Refusal(Reason("pairing.interrupted")) from None


def _pair(
    tournament: Tournament,
    round: int,
    fixed: Sequence[Pairing],
    rules: CgaSettings | None,
    acquainted: Mapping[frozenset[Competitor], int] | None,
    progress: Progress | None,
) -> Draw:
    return pair(tournament, round, fixed=fixed, rules=rules, acquainted=acquainted, progress=progress)


def in_background(event: EventId, work: Callable[[Progress | None], None]) -> None:
    """Starts the work, unless the event is being paired already, and waits a moment for it.

    Raises what the work raises until then, which includes every refusal that comes before its first progress.
    """
    if share_paired(event) is not None:
        return None
    try:
        _file(event, "lock").parent.mkdir(exist_ok=True)
        lock = _file(event, "lock").open("ab")
    except OSError:  # a read-only folder can still be served
        return work(None)
    begun, failures = threading.Event(), list[Exception]()

    def report(share: float) -> None:
        with suppress(OSError):  # a full disk costs only the figure
            _file(event, "share").write_text(f"{share:.3f}", "ascii")
        begun.set()

    def run() -> None:
        with lock:
            try:
                locks.lock(lock, locks.LOCK_EX)
                work(report)
                _forget(event)
            except Exception as failure:
                failures.append(failure)
                if not isinstance(failure, Refusal):
                    _log.exception("Event %s could not be paired", event)
            finally:
                connection.close()
                begun.set()

    thread = threading.Thread(target=run, name="rankbook-pairing", daemon=True)
    thread.start()
    begun.wait()
    thread.join(_PATIENCE)
    if failures:
        _forget(event)
        raise failures[0]
    return None


def share_paired(event: EventId) -> float | None:
    """How far the pairing in the background is, from 0 to 1. None if there is none."""
    try:
        with _file(event, "lock").open("rb") as lock:
            if locks.lock(lock, locks.LOCK_SH | locks.LOCK_NB):
                return None
    except OSError:
        return None
    try:
        return float(_file(event, "share").read_bytes())
    except (OSError, ValueError):  # it is just being written
        return 0


def check_not_interrupted(event: EventId) -> None:
    """Refuses, once, after a pairing in the background has ended without a draft."""
    if share_paired(event) is None and _file(event, "share").exists():
        _forget(event)
        raise Refusal(Reason("pairing.interrupted"))


def _forget(event: EventId) -> None:
    with suppress(OSError):
        _file(event, "share").unlink()


def _file(event: EventId, kind: str) -> Path:
    return data_folder() / "pairing" / f"{event}.{kind}"
