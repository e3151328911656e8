"""Which version of the tables a database has, and moving it to another."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

from django.apps import apps
from django.db import Error, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from rankbook.club.database import is_sqlite, plain_failures
from rankbook.model.reasons import Reason, Refusal

Migration: TypeAlias = tuple[str, str]
"""An app's label, and the name of one of its migrations."""

_OPENING_LOCK = int.from_bytes(b"rankbook")
_SECONDS_BETWEEN_TRIES = 0.1


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def refuse_newer(migrations: Collection[Migration]) -> None:
    if set(migrations) - set(MigrationLoader(None).disk_migrations):
        raise Refusal(Reason("book.newer"))


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def models_at(migrations: Collection[Migration]) -> list[type[Model]]:
    """The model of every table that these migrations make, as it was then."""
    state = MigrationLoader(None).project_state(list(migrations))
    return [model for model in state.apps.get_models(include_auto_created=True) if not model._meta.proxy]


def migrate(migrations: Collection[Migration] | None = None) -> None:
    """Applies these migrations, by default all."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    ordered = dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    wanted = [key for key in ordered if migrations is None or key in migrations]
    if is_sqlite() and not executor.loader.applied_migrations:
        _create(wanted)
        return
    plan = [(graph.nodes[key], False) for key in wanted if key not in executor.loader.applied_migrations]
    executor.migrate(wanted, plan)
    if plan and migrations is None:
        _distrust_caches()


def _distrust_caches() -> None:
    """A migration may have changed facts, and an install from git may have the version number of the one before it."""
    for model in apps.get_models():
        if model._meta.db_table.startswith("cache_") and any(field.name == "version" for field in model._meta.fields):
            model._base_manager.update(version="")


def _create(migrations: Collection[Migration]) -> None:
    """With no rows to carry over, the tables are made as they end up, in a tenth of the time.

    Not on PostgreSQL, for which a migration sets more than the models say.
    """
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in models_at(migrations):
            if not model._meta.auto_created:  # those are made with the model that has them
                editor.create_model(model)
        for migration in migrations:
            recorder.record_applied(*migration)


def drop_tables() -> None:
    """Ours alone: a PostgreSQL database may hold others."""
    if migrations := applied():
        with connection.cursor() as cursor:
            for model in models_at(migrations):
                table = connection.ops.quote_name(model._meta.db_table)
                cursor.execute(f"DROP TABLE {table}{'' if is_sqlite() else ' CASCADE'}")
        MigrationRecorder(connection).flush()


@contextmanager
def changing() -> Iterator[None]:
    """One transaction for any number of migrations, so that a crash leaves the book at its old version."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


@contextmanager
def locked() -> Iterator[None]:
    """Keeps workers on other machines from migrating PostgreSQL at the same time.

    A pooler such as PgBouncer lends a server connection for one transaction, so a session's lock would be left on
    whichever it lent. This is a transaction's lock, on a connection of its own. Whoever waits holds none meanwhile.
    """
    if is_sqlite():
        yield
        return
    holder = connection.copy()
    try:
        with plain_failures(), holder.cursor() as cursor:
            holder.set_autocommit(False)
            while not cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_OPENING_LOCK]).fetchone()[0]:
                holder.rollback()
                time.sleep(_SECONDS_BETWEEN_TRIES)
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield
    finally:
        with suppress(Error):  # a lost connection has let go already
            holder.rollback()
        holder.close()
