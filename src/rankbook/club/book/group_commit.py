"""Group commit: results that arrive side by side share one lock, one pass over the ratings and one disk write."""

import threading
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from django.db import transaction

from rankbook.club.book.games import Recorded, Submission, record_each, record_games
from rankbook.club.book.operation import Actor, operation
from rankbook.club.database import trouble


@dataclass(eq=False)
class _Write:
    actor: Actor
    game: Submission
    outcome: Recorded | BaseException | None = None
    """None once done, if its group failed and it must be recorded alone."""
    done: bool = False


_changed = threading.Condition()
_waiting: list[_Write] = []
_leading = threading.Lock()


def record_together(actor: Actor, game: Submission) -> Recorded:
    """Perhaps in another caller's thread. It returns once the game is on disk; another's failure does not touch it.

    Do not call this inside a transaction.
    """
    with _changed:
        _waiting.append(job := _Write(actor, game))
        _changed.wait_for(lambda: job.done or _leading.acquire(blocking=False))
    if not job.done:
        _lead(job)
    if isinstance(job.outcome, BaseException):
        raise job.outcome
    return job.outcome or record_games(actor, [game])[0]


def _lead(own: _Write) -> None:
    with _changed:
        _waiting.remove(own)
    jobs, committed = [own], threading.Event()
    try:
        with operation(own.actor) as op:
            transaction.on_commit(committed.set)
            with _changed:  # only now, to take along those who came while another process had the lock
                jobs += _waiting
                _waiting.clear()
            for actor, run in groupby(jobs, attrgetter("actor")):
                op.actor, theirs = actor, list(run)
                for job, outcome in zip(theirs, record_each(op.actor, [job.game for job in theirs]), strict=True):
                    job.outcome = outcome
    except BaseException as error:
        if committed.is_set():  # the others' games are on disk, and sending them again would count them twice
            own.outcome = error
        else:
            alike = len(jobs) == 1 or trouble(error)  # else nobody knows whose game it was
            for job in jobs:
                job.outcome = error if alike else None
    finally:
        with _changed:
            for job in jobs:
                job.done = True
            _leading.release()
            _changed.notify_all()
