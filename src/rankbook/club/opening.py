"""Opening a record book: once in a process, before any of its models is imported."""

import gc
import os
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

import django
from django.conf import settings
from django.core.files import locks
from django.db import connection

from rankbook.club import schema
from rankbook.club.backups import Backup, opened_backup, safety_backup, safety_path
from rankbook.club.config import BOOK_FILE, book_settings, data_folder, database_url, stored_secret_key
from rankbook.club.database import plain_failures, refuse_damage
from rankbook.model.reasons import Reason, Refusal

MoreSettings = Callable[[dict[str, Any]], Mapping[str, Any]]
"""Given the book's own settings, returns those to add or replace."""

_SERVING = "serving.lock"
_serving: IO[bytes] | None = None
_one_restore = threading.Lock()


def open_book(folder: Path, *, create: bool = False, more_settings: MoreSettings | None = None) -> list[Reason]:
    """Sets Django up and brings the book to this version, after a backup. Returns what the user should be told.

    A server then calls `rankbook.club.book.cache.replay_worker.start()`, so that long replays run in the background.
    """
    with connected(folder, create=create, more_settings=more_settings), plain_failures():
        if not (create or schema.applied()):
            raise Refusal(Reason("book.none", folder=str(folder)))
        return upgrade()


@contextmanager
def connected(folder: Path, *, create: bool, more_settings: MoreSettings | None = None) -> Iterator[None]:
    """Sets Django up without reading the book, and keeps other processes from opening it meanwhile."""
    folder = folder.expanduser().resolve()
    if database_url() and not find_spec("psycopg"):
        raise Refusal(Reason("book.no_driver"))
    if not (create or database_url() or os.path.exists(folder / BOOK_FILE)):  # noqa: PTH110 (it never raises)
        raise Refusal(Reason("book.none", folder=str(folder)))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "opening.lock").open("ab")
    except OSError as error:
        raise _unwritable(folder, error) from error
    with lock:
        locks.lock(lock, locks.LOCK_EX)
        try:
            own = book_settings(folder, stored_secret_key(folder))
        except OSError as error:
            raise _unwritable(folder, error) from error
        settings.configure(**own | dict(more_settings(own) if more_settings else {}))
        django.setup()
        with schema.locked():
            yield


def upgrade() -> list[Reason]:
    """Creates the tables, or backs them up and migrates them."""
    notes = []
    applied = schema.applied()
    schema.refuse_newer(applied)
    if schema.is_behind():
        if applied:
            notes.append(Reason("book.upgraded", backup=str(safety_backup("before-upgrade"))))
        with schema.changing():
            schema.migrate()
    _prepare()
    return notes


def note_serving() -> None:
    """Until this process ends, so that no other restores the book under it."""
    global _serving
    with suppress(OSError):  # a read-only folder can still be served
        _serving = (data_folder() / _SERVING).open("ab")
        locks.lock(_serving, locks.LOCK_SH)


@contextmanager
def _served_by_no_other() -> Iterator[None]:
    with _one_restore, (data_folder() / _SERVING).open("ab") as lock:
        if _serving:
            locks.unlock(_serving)
        try:
            if not locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB):
                raise Refusal(Reason("backup.being_served"))
            yield
        finally:
            lock.close()
            if _serving:
                locks.lock(_serving, locks.LOCK_SH)


def restore_book(
    folder: Path, backup: Path, *, overwrite: bool = False, passphrase: Callable[[], str] = str
) -> list[Reason]:
    """Sets Django up, and makes the book what the backup holds. One that is overwritten is backed up first."""
    with opened_backup(backup, passphrase) as archive, connected(folder, create=True), _served_by_no_other():
        schema.refuse_newer(archive.migrations)
        notes = _make_room(overwrite)
        with plain_failures(), schema.changing():
            _load(archive)
        _begin_again()
        return notes


def restore_while_serving(backup: Path) -> list[Reason]:
    """The same from the one process that serves the book. Nobody writes between the last backup and the restore."""
    from rankbook.club.book.cache import replay_worker
    from rankbook.club.book.lock import write_lock
    from rankbook.club.book.models import AuditEntry

    is_upload = backup.suffix != ".backup"
    with opened_backup(backup) as archive, _served_by_no_other():
        schema.refuse_newer(archive.migrations)
        with replay_worker.paused():
            with plain_failures(), schema.changing(), write_lock():
                kept = [safety_backup("before-restore")] if AuditEntry.objects.exists() else []
                _load(archive)
            _begin_again(is_copied=is_upload)
    if is_upload:
        with suppress(OSError):  # it is then swept up later
            backup.unlink()
    return [Reason("backup.set_aside", file=str(path)) for path in kept]


def _load(archive: Backup) -> None:
    schema.drop_tables()
    schema.migrate(archive.migrations)
    archive.load()
    schema.migrate()


def _begin_again(*, is_copied: bool = False) -> None:
    from rankbook.club import safekeeping
    from rankbook.club.book.lock import renew_stamps
    from rankbook.club.letters.sending import hold_after_restore

    with plain_failures():
        hold_after_restore()
        _prepare()
        renew_stamps()  # or a page that has seen later results would keep them
    safekeeping.forget_progress(is_copied=is_copied)


def _make_room(overwrite: bool) -> list[Reason]:
    try:
        with plain_failures():
            if not (applied := schema.applied()):
                return []
            if not overwrite:
                raise Refusal(Reason("backup.would_overwrite"))
            schema.refuse_newer(applied)
            refuse_damage()
            return [Reason("backup.set_aside", file=str(safety_backup("before-restore")))]
    except Refusal as refusal:
        if not (overwrite and refusal.reason.key == "book.damaged"):
            raise
        return [Reason("backup.set_aside", file=str(_set_aside(refusal)))]


def set_damaged_book_aside(damage: Refusal) -> Path:
    """So that the next start is a first run, which offers the backups."""
    with _served_by_no_other():
        return _set_aside(damage)


def _set_aside(damage: Refusal) -> Path:
    """Windows moves no open file. A connection that failed as it was made is open as long as its traceback lives."""
    connection.close()
    cause: BaseException | None = damage
    while cause:
        traceback.clear_frames(cause.__traceback__)
        cause = cause.__cause__
    gc.collect()
    book, aside = data_folder() / BOOK_FILE, safety_path("damaged", ".sqlite3")
    try:
        for ending in ("-wal", "-shm", ""):
            if (part := Path(f"{book}{ending}")).exists():
                part.replace(f"{aside}{ending}")
    except OSError as error:
        raise _unwritable(book, error) from error
    return aside


def _prepare() -> None:
    from rankbook.club.book.club import prepare

    prepare()


def _unwritable(folder: Path, error: OSError) -> Refusal:
    return Refusal(Reason("book.unwritable", folder=str(folder), cause=error.strerror or str(error)))
