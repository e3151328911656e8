"""Group commit: small changes that arrive side by side share one lock, one pass over the ratings and one disk write."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from rankbook.club.book.operation import Actor, operation

ResultT = TypeVar("ResultT")


@dataclass(eq=False)
class _Job:
    actor: Actor
    work: Callable[[], Any]
    result: Any = None
    error: BaseException | None = None
    done: bool = False


_changed = threading.Condition()
_waiting: list[_Job] = []
_leading = threading.Lock()


def together(actor: Actor, work: Callable[[], ResultT]) -> ResultT:
    """Runs `work`, which is one operation, perhaps in another caller's thread. It returns once that is on disk.

    Each job is all or nothing by itself. Do not call this inside a transaction.
    """
    with _changed:
        _waiting.append(job := _Job(actor, work))
        _changed.wait_for(lambda: job.done or _leading.acquire(blocking=False))
    if not job.done:
        _lead(job)
    if job.error:
        raise job.error
    result: ResultT = job.result
    return result


def _lead(own: _Job) -> None:
    with _changed:
        _waiting.remove(own)
    jobs = [own]
    try:
        with operation(own.actor) as op:
            with _changed:  # only now, to take along those who came while another process had the lock
                jobs += _waiting
                _waiting.clear()
            for job in jobs:
                op.actor = job.actor
                try:
                    job.result = job.work()
                except Exception as error:
                    job.error = error
    except BaseException as error:
        for job in jobs:
            job.error = job.error or error
    finally:
        with _changed:
            for job in jobs:
                job.done = True
            _leading.release()
            _changed.notify_all()
