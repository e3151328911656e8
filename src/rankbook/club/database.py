"""The few things that SQLite and PostgreSQL do differently."""

import errno
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Model

from rankbook.club.config import data_folder
from rankbook.model.reasons import Reason, Refusal

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the book at one moment, and no writer waits."""
    if connection.in_atomic_block:
        yield
    elif is_sqlite():
        connection.ensure_connection()
        sqlite: Any = connection
        writing, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            sqlite.transaction_mode = writing
    else:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def insert(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Adds rows of values as the database takes them, some thirty times faster than `bulk_create`."""
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if is_sqlite():
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", rows)  # type: ignore[arg-type]
        else:
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def forget_deleted() -> None:
    """Empties SQLite's write-ahead log, which still holds the pages as they were before an erasure."""
    if is_sqlite() and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def refuse_damage() -> None:
    """Reads every page of an SQLite file. PostgreSQL looks after its own."""
    if is_sqlite():
        with connection.cursor() as cursor:
            (verdict,) = cursor.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            file = str(connection.settings_dict["NAME"])
            raise Refusal(Reason("book.damaged", file=file, cause=" ".join(verdict.split())))


@contextmanager
def plain_failures() -> Iterator[None]:
    """Turns trouble with the disk or the database server, which is no bug, into a refusal."""
    try:
        yield
    except (DatabaseError, InterfaceError, sqlite3.Error) as error:
        if reason := _failure(error):
            raise Refusal(reason) from error
        raise


def disk_trouble(error: Exception) -> Reason | None:
    """What to say, if the cause is a disk that is full or cannot be written."""
    if isinstance(error, OSError):
        unwritable = Reason("book.unwritable", folder=str(data_folder()), cause=error.strerror or "")
        return unwritable if error.errno in _CANNOT_WRITE else None
    reason = _failure(error)
    return reason if reason and reason.key == "book.unwritable" else None


def _failure(error: Exception) -> Reason | None:
    cause = " ".join(str(error).split())
    if not is_sqlite():
        lost = isinstance(error, OperationalError | InterfaceError)
        return Reason("book.unreachable", cause=cause) if lost else None
    file = str(connection.settings_dict["NAME"])
    match getattr(error.__cause__ or error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return Reason("book.damaged", file=file, cause=cause)
        case sqlite3.SQLITE_BUSY:
            return Reason("book.busy")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
            return Reason("book.unwritable", folder=file, cause=cause)
    return None
