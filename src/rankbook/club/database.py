"""The few things that SQLite and PostgreSQL do differently."""

import errno
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from django.db import (
    DEFAULT_DB_ALIAS,
    DatabaseError,
    InterfaceError,
    OperationalError,
    connection,
    connections,
    transaction,
)
from django.db.models import AutoField, Field, JSONField, Model, UUIDField

from rankbook.club.config import data_folder
from rankbook.model.reasons import Reason, Refusal

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_CANNOT_WRITE = (*NO_ROOM, errno.EROFS, errno.EACCES)
_DATABASE_ERRORS = (DatabaseError, InterfaceError, sqlite3.Error)
_DISK_FULL_OR_READ_ONLY = ("53100", "25006")
_SEQUENCE = "pg_get_serial_sequence(%s, %s)::regclass"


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


def add(rows: Sequence[Model]) -> None:
    """`bulk_create` in a third of the time. Call it under the write lock: the newest ids are taken to be theirs."""
    if not rows:
        return
    model, meta = type(rows[0]), rows[0]._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    insert(model, [str(field.column) for field in fields], _cells(rows, fields))
    if meta.auto_field:
        newest = model._base_manager.order_by("-pk").values_list("pk", flat=True)[: len(rows)]
        for row, id in zip(reversed(rows), newest, strict=True):
            row.pk = id
    for row in rows:
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(rows: Sequence[Model], names: Iterable[str]) -> None:
    """Saves these fields of rows of one model. `bulk_update` takes longer than saving each."""
    if not rows or not (wanted := set(names)):
        return
    meta, quote = rows[0]._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if field.name in wanted]
    columns = ", ".join(f"{quote(str(field.column))} = %s" for field in fields)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(meta.db_table)} SET {columns} WHERE id = %s", _cells(rows, [*fields, meta.pk])
        )


def _cells(rows: Sequence[Model], fields: Sequence["Field[Any, Any]"]) -> list[tuple[Any, ...]]:
    """As the database takes them."""
    database, columns = connections[DEFAULT_DB_ALIAS], []
    for field in fields:
        plain = () if isinstance(field, JSONField | UUIDField) else (str, int, float, bool)
        values = map(attrgetter(field.attname), rows)
        columns.append(
            [it if it is None or type(it) in plain else field.get_db_prep_save(it, database) for it in values]
        )
    return list(zip(*columns, strict=True))


def take_stock(*models: type[Model]) -> None:
    """After a bulk write. Until PostgreSQL next counts for itself, it plans as for empty tables, and takes seconds."""
    if not is_sqlite():
        tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {tables}")


def keep_only_if_writable(connection: Any, **_: Any) -> None:
    """For a new connection. SQLite never tries again to write a file that it opened read-only."""
    if connection.vendor == "sqlite" and not (
        connection.is_in_memory_db() or os.access(connection.settings_dict["NAME"], os.W_OK)
    ):
        connection.close_at = 0  # Django then closes it with the request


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
    except _DATABASE_ERRORS as error:
        if reason := trouble(error):
            if reason.key == "book.unwritable" and not connection.in_atomic_block:
                connection.close()  # the next one may find the trouble gone
            raise Refusal(reason) from error
        raise


def trouble(error: BaseException | None) -> Reason | None:
    """What to say, if the cause is the disk or the database server."""
    if isinstance(error, Refusal):
        return error.reason if isinstance(error.__cause__, _DATABASE_ERRORS) and trouble(error.__cause__) else None
    if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
        return Reason("book.unwritable", folder=str(data_folder()), cause=error.strerror or "")
    if isinstance(error, _DATABASE_ERRORS):
        return _sqlite_trouble(error) if is_sqlite() else _postgresql_trouble(error)
    return None


def _sqlite_trouble(error: Exception) -> Reason | None:
    file, cause = str(connection.settings_dict["NAME"]), " ".join(str(error).split())
    match getattr(error.__cause__ or error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return Reason("book.damaged", file=file, cause=cause)
        case sqlite3.SQLITE_BUSY:
            return Reason("book.busy")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
            return Reason("book.unwritable", folder=file, cause=cause)
    return None


def _postgresql_trouble(error: Exception) -> Reason | None:
    """Strangers may read the cause, so it goes without the driver's preamble, which has the server's address."""
    cause = " ".join(str(error).partition("\n")[0].rpartition("failed: ")[2].split())
    if getattr(error.__cause__, "sqlstate", None) in _DISK_FULL_OR_READ_ONLY:
        return Reason("book.unwritable", folder="PostgreSQL", cause=cause)
    return Reason("book.unreachable", cause=cause) if isinstance(error, OperationalError | InterfaceError) else None


def last_id(model: type[Model]) -> int:
    """The highest that the database has given out for this table, even if that row has gone. 0 for none."""
    if not isinstance(key := model._meta.pk, AutoField):
        return 0
    with connection.cursor() as cursor:
        if is_sqlite():
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute(f"SELECT pg_sequence_last_value({_SEQUENCE})", [model._meta.db_table, key.column])
        return int(cursor.fetchone()[0] or 0)


def skip_ids_to(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if is_sqlite():
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            cursor.execute(f"SELECT setval({_SEQUENCE}, %s)", [table, model._meta.pk.column, last])
