"""SIGKILL at random moments of each kind of work."""

import signal
import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import NamedTuple

from trials.client import Reply
from trials.club import Process, expect
from trials.work import Work

_STRETCH = 1.15
_COLUMNS = ("kills", "unanswered", "writing", "replaying", "kept", "dropped")
_LEGEND = """unanswered: the work had been asked for, and had neither been confirmed nor ended
writing:    a transaction held the write lock, or a backup's file was incomplete
replaying:  the facts were stored, and the ratings were not yet
kept, dropped: changes without an answer that turned out wholly there, or wholly absent"""


class Job(NamedTuple):
    victim: Process
    tasks: list[Callable[[], bool]]
    """They run side by side, and each tells whether it was answered to its end."""


def _answered(reply: Reply, status: int) -> bool:
    expect(reply.status in (0, status), f"The server answered {reply.status}: {reply.text}")
    return bool(reply.status)


def _command(process: Process, has_begun: Callable[[], object]) -> Job:
    """Starting Python is no part of the work."""
    while process.popen.poll() is None and not has_begun():
        time.sleep(0.005)

    def ended() -> bool:
        expect(process.status() in (0, -signal.SIGKILL), f"A command failed: {process.said}")
        return bool(process.said)

    return Job(process, [ended])


@contextmanager
def results(work: Work) -> Iterator[Job]:
    def sender() -> Callable[[], bool]:
        games = [work.game() for _ in range(5)]
        return lambda: all(_answered(work.record(*game), 201) for game in games)

    yield Job(work.serve(), [sender() for _ in range(3)])


@contextmanager
def corrections(work: Work) -> Iterator[Job]:
    games = work.chance.sample(work.club.rows('SELECT id, "table" FROM book_gamerow ORDER BY id')[-600:], 3)
    yield Job(work.serve(), [lambda: all(_answered(work.correct(*game), 200) for game in games)])


@contextmanager
def import_page(work: Work) -> Iterator[Job]:
    server, (file, change) = work.serve(), work.sheet()
    address = work.upload(file)
    yield Job(server, [lambda: _answered(work.confirm(address, change), 302)])


@contextmanager
def import_command(work: Work) -> Iterator[Job]:
    file, change = work.sheet()
    process = work.club.start("import", file, "--sport", "chess")
    yield _command(process, work.club.is_writing)
    change.confirmed = "Added" in process.said


@contextmanager
def backup_page(work: Work) -> Iterator[Job]:
    replies = []

    def download() -> bool:
        replies.append(work.client.post("/setup/backup/"))
        return _answered(replies[0], 200)

    yield Job(work.serve(), [download])
    if replies[0].body:
        (file := work.club.desk / "downloaded.backup").write_bytes(replies[0].body)
        expect(work.ledger.restores(work.club, file) or not replies[0].status, "A downloaded backup is damaged.")


@contextmanager
def backup_command(work: Work) -> Iterator[Job]:
    """Over the last one, which must stay as it is until the new one is whole."""
    file = work.club.desk / "club.backup"
    last = file.exists() and file.read_bytes()
    process = work.club.start("backup", file)
    yield _command(process, lambda: any(work.club.desk.glob("*.part")))
    if process.said or last != (file.exists() and file.read_bytes()):
        expect(work.ledger.restores(work.club, file), "The backup is damaged.")
    for draft in work.club.desk.glob("*.part"):
        work.ledger.restores(work.club, draft)
        draft.unlink()


KINDS = (results, import_page, corrections, backup_page, import_command, backup_command)


def run(work: Work, kills: int) -> None:
    """Each kind is first timed undisturbed. A kill comes at any moment of that span, which follows the load."""
    spans, tally = {}, defaultdict[str, Counter[str]](Counter)
    for kind in KINDS:
        with kind(work) as job, ThreadPoolExecutor() as pool:
            began = time.monotonic()
            expect(all(pool.map(lambda task: task(), job.tasks)), f"Undisturbed, {kind.__name__} got no answer.")
            spans[kind] = time.monotonic() - began
            job.victim.popen.kill()
            job.victim.status()
        work.ledger.settle(work.club)
    for number in range(kills):
        kind = KINDS[number % len(KINDS)]
        print(f"kill {number + 1} of {kills}: {kind.__name__}", flush=True)
        seen = tally[kind.__name__]
        with kind(work) as job, ThreadPoolExecutor() as pool:
            tasks = [pool.submit(task) for task in job.tasks]
            began = time.monotonic()
            too_late = not wait(tasks, work.chance.random() * spans[kind]).not_done
            spans[kind] = time.monotonic() - began if too_late else spans[kind] * _STRETCH
            seen.update(_kill(work, job.victim))
            seen["unanswered"] += False in [task.result() for task in tasks]
            job.victim.status()
        seen.update("kept" if happened else "dropped" for happened in work.ledger.settle(work.club))
    tally["all"] = sum(tally.values(), Counter())
    print(f"\n{'':16}", *(f"{column:>10}" for column in _COLUMNS))
    for name, seen in tally.items():
        print(f"{name:16}", *(f"{seen[column]:10}" for column in _COLUMNS))
    print(f"{_LEGEND}\nNothing was lost or half applied, in {len(work.ledger.games)} games.\n")
    expect(tally["all"]["unanswered"] or not kills, "No kill landed in any work, so nothing was shown.")


def _kill(work: Work, victim: Process) -> dict[str, int]:
    """It is frozen first, so that what it was in the middle of can be seen."""
    victim.popen.send_signal(signal.SIGSTOP)
    try:
        seen = {"writing": work.club.is_writing() or any(work.club.desk.glob("*.part")), "kills": True}
        with suppress(sqlite3.OperationalError):  # it was frozen while it held SQLite's own locks
            seen["replaying"] = bool(work.club.rows("SELECT 1 FROM cache_mark"))
    finally:
        victim.popen.kill()
    return {name: int(true) for name, true in seen.items()}
