"""A whole book as one file, which either database can take back.

It is a zip of `manifest.json`, which names the migrations applied, and a file of JSON lines for each table. Tables
are found through those migrations, so every app is covered, and a later version can load them and then migrate.
"""

import base64
import json
import os
import secrets
import threading
import time
import unicodedata
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from zoneinfo import ZoneInfo

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, ProgrammingError, connection, models

from rankbook import __version__
from rankbook.club import schema
from rankbook.club.config import BOOK_FILE, KEY_FILE, data_folder
from rankbook.club.database import NO_ROOM, insert, last_id, skip_ids_to, snapshot
from rankbook.model.reasons import Note, Place, Reason, Refusal

# A backup under a passphrase: a heading line, a salt, a nonce, and the backup under AES-256-GCM with scrypt's key.


HEADING = b"Rankbook backup under a passphrase, format 1\n"
SHORTEST = 10
_SALT, _NONCE = 16, 12


def new_key(passphrase: str) -> str:
    """With its salt, as text. It locks later backups, so the passphrase itself need not be kept."""
    if len(passphrase.strip()) < SHORTEST:
        raise Refusal(Reason("backup.short_passphrase", least=SHORTEST))
    return ((salt := os.urandom(_SALT)) + _derived(passphrase, salt)).hex()


def locked(backup: bytes, key: str) -> bytes:
    """With no key, the backup as it is."""
    if not key:
        return backup
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    salted, nonce = bytes.fromhex(key), os.urandom(_NONCE)
    return HEADING + salted[:_SALT] + nonce + AESGCM(salted[_SALT:]).encrypt(nonce, backup, HEADING)


def unlocked(content: bytes, passphrase: str) -> bytes:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    if not passphrase:
        raise Refusal(Reason("backup.needs_passphrase"))
    rest = memoryview(content)[len(HEADING) :]
    salt, nonce, sealed = rest[:_SALT], rest[_SALT : _SALT + _NONCE], rest[_SALT + _NONCE :]
    try:
        return AESGCM(_derived(passphrase, bytes(salt))).decrypt(nonce, sealed, HEADING)
    except (InvalidTag, ValueError) as error:
        raise Refusal(Reason("backup.wrong_passphrase")) from error


def _derived(passphrase: str, salt: bytes) -> bytes:
    """At the cost that OWASP asks for. Another keyboard may compose an accent or a wide letter otherwise."""
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    return Scrypt(salt, 32, n=2**17, r=8, p=1).derive(unicodedata.normalize("NFKC", passphrase).strip().encode())


# A whole book as one file, which either database can take back.


_FORMAT = "rankbook-backup"
_MANIFEST = "manifest.json"
_DERIVED = "cache_"
_SESSIONS = ("django_session", "accounts_device")
"""Left empty: whoever read a session's key in a backup would be signed in."""
_COUNTED = ("book_playerrow", "book_eventrow", "book_gamerow", "awards_certificate")
_ROWS_IN_A_LINE = 1000
_DRAFT = ".rankbook-{}.part"
_ABANDONED_AFTER = 3600
"""Seconds without a write."""
_AS_THEY_ARE = (models.CharField, models.TextField, models.IntegerField, models.FloatField, models.BooleanField)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, NotImplementedError, RuntimeError)
_MISFITS = (ValidationError, IntegrityError, DataError, ProgrammingError, IndexError, AttributeError, OverflowError)
"""What rows raise that do not fit their table."""


def write_backup(target: Path) -> None:
    """Of the book at one moment, while others go on writing. The file appears whole or not at all."""
    if _is_the_books_own(target):
        raise Refusal(Note(Reason("backup.own_file"), Place(str(target))))
    draft = target.with_name(_DRAFT.format(f"{os.getpid()}-{threading.get_ident()}"))
    _remove_abandoned_drafts(target.parent)
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            dump(file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
        _flush_folder(target.parent)
    except OSError as error:
        cause = error.strerror or ""
        full = error.errno in NO_ROOM
        reason = Reason("backup.no_room", cause=cause) if full else Reason("cli.unwritable", cause=cause)
        raise Refusal(Note(reason, Place(str(target)))) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_the_books_own(target: Path) -> bool:
    """On Windows and a Mac, a name in other capitals is the same file."""
    with suppress(OSError):
        return target.name.lower().startswith((BOOK_FILE, KEY_FILE)) and target.resolve().parent.samefile(data_folder())
    return False


def _remove_abandoned_drafts(folder: Path) -> None:
    """A backup that was killed leaves a hidden file, with children's details in it."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFT.format("*")):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


def _flush_folder(folder: Path) -> None:
    """So that the new name outlasts a power cut. Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def dump(file: IO[bytes]) -> None:
    """The same into an open file, for a download."""
    with snapshot(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        migrations, tables = schema.applied(), {}
        for model in _facts(migrations):
            fields, count = model._meta.local_concrete_fields, 0
            kept = model._base_manager.none() if model._meta.db_table in _SESSIONS else model._base_manager.all()
            rows = kept.order_by("pk").values_list(*(field.attname for field in fields)).iterator()
            with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as member:
                while batch := list(islice(rows, _ROWS_IN_A_LINE)):
                    member.write(json.dumps(batch, default=_as_text, separators=(",", ":")).encode() + b"\n")
                    count += len(batch)
            columns = [field.column for field in fields]
            tables[model._meta.db_table] = {"columns": columns, "rows": count, "last_id": last_id(model)}
        manifest = {"format": _FORMAT, "version": __version__, "migrations": migrations, "tables": tables}
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))


def folder() -> Path:
    """Of the backups that Rankbook makes by itself."""
    with suppress(OSError):  # whoever writes there next says why they cannot
        (data_folder() / "backups").mkdir(mode=0o700, exist_ok=True)
    return data_folder() / "backups"


def in_folder() -> list[Path]:
    return list(folder().glob("*.backup"))


def kept() -> list[tuple[datetime, str]]:
    """When each in that folder was made, and its name, the latest first."""
    found = []
    for path in in_folder():
        with suppress(FileNotFoundError):  # thinned out just now
            found.append((datetime.fromtimestamp(path.stat().st_mtime, UTC), path.name))
    return sorted(found, reverse=True)


def take_upload(content: bytes, name: str, passphrase: str) -> Path:
    """Keeps it, unlocked, while the owner looks at what it holds. Refuses one that could not be restored."""
    content = unlocked(content, passphrase) if content.startswith(HEADING) else content
    with _opened(BytesIO(content), Place(name)) as backup:
        schema.refuse_newer(backup.migrations)
    _remove_abandoned_drafts(folder())
    path = folder() / _DRAFT.format(secrets.token_hex(8))
    try:
        path.touch(mode=0o600)
        path.write_bytes(content)
    except OSError as error:
        raise Refusal(Reason("book.unwritable", folder=str(folder()), cause=error.strerror or "")) from error
    return path


def named(name: str) -> Path:
    """One in that folder, or an upload."""
    if found := [path for path in (*in_folder(), *folder().glob(_DRAFT.format("*"))) if path.name == name]:
        return found[0]
    raise Refusal(Reason("backup.gone"))


def safety_path(occasion: str, ending: str) -> Path:
    return folder() / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}-{occasion}{ending}"


def safety_backup(occasion: str) -> Path:
    """Into the data folder, before Rankbook does something drastic."""
    write_backup(path := safety_path(occasion, ".backup"))
    return path


class Contents(NamedTuple):
    """What an owner knows a book by."""

    club: str
    time_zone: ZoneInfo
    last_change: datetime | None
    players: int
    events: int
    games: int
    certificates: int


def present_contents() -> Contents:
    rows = {model._meta.db_table: model._base_manager for model in apps.get_models()}
    last = rows["book_auditentry"].order_by("id").values_list("time", flat=True).last()
    name, zone = rows["book_club"].values_list("name", "time_zone")[0]
    return Contents(name, ZoneInfo(zone), last, *(rows[it].count() for it in _COUNTED))


class Backup:
    """One that has been read through, and found whole."""

    def __init__(self, archive: zipfile.ZipFile, place: Place) -> None:
        self._archive, self._place = archive, place
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["format"] != _FORMAT or archive.testzip():
            raise zipfile.BadZipFile
        self.migrations = [(str(app), str(name)) for app, name in manifest["migrations"]]
        self._tables = manifest["tables"]

    def contents(self) -> Contents:
        def last(table: str, column: str) -> Any:
            with self._archive.open(f"{table}.jsonl") as member:
                lines = deque(member, maxlen=1)
            return json.loads(lines[0])[-1][self._tables[table]["columns"].index(column)] if lines else None

        try:
            changed = last("book_auditentry", "time")
            counts = (self._tables[table]["rows"] for table in _COUNTED)
            name, zone = last("book_club", "name"), ZoneInfo(last("book_club", "time_zone"))
            return Contents(name, zone, changed and datetime.fromisoformat(changed), *counts)
        except (*_DAMAGE, IndexError) as error:
            raise Refusal(Note(Reason("backup.damaged"), self._place)) from error

    def load(self) -> None:
        """Into tables at the backup's own version, inside a transaction."""
        try:
            self._load(_facts(self.migrations))
        except (*_DAMAGE, *_MISFITS) as error:
            raise Refusal(Note(Reason("backup.damaged"), self._place)) from error

    def _load(self, tables: list[type[models.Model]]) -> None:
        with connection.cursor() as cursor:
            for model in tables:  # a migration may have put rows in
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            for model in tables:
                listed = self._tables[model._meta.db_table]
                insert(model, listed["columns"], self._rows(model, listed["columns"]))
                if model._base_manager.count() != listed["rows"]:
                    raise ValueError(model._meta.db_table)
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
        for model in tables:  # the log may name a row that was deleted
            if (given_out := int(self._tables[model._meta.db_table].get("last_id", 0))) > last_id(model):
                skip_ids_to(model, given_out)
        connection.check_constraints()

    def _rows(self, model: type[models.Model], columns: list[str]) -> Iterator[list[Any]]:
        fields = {field.column: field for field in model._meta.local_concrete_fields}
        readers = [(index, reader) for index, name in enumerate(columns) if (reader := _reader(fields[name]))]
        with self._archive.open(f"{model._meta.db_table}.jsonl") as member:
            for line in member:
                for row in json.loads(line):
                    for index, reader in readers:
                        if row[index] is not None:
                            row[index] = reader(row[index])
                    yield row


@contextmanager
def opened_backup(path: Path, passphrase: Callable[[], str] = str) -> Iterator[Backup]:
    """The passphrase is asked for only if the backup has one."""
    place = Place(str(path))
    with ExitStack() as stack:
        try:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if file.read(len(HEADING)) == HEADING:
                file = BytesIO(unlocked(path.read_bytes(), passphrase()))
        except OSError as error:
            raise Refusal(Note(Reason("backup.unreadable", cause=error.strerror or ""), place)) from error
        yield stack.enter_context(_opened(file, place))


@contextmanager
def _opened(file: IO[bytes], place: Place) -> Iterator[Backup]:
    with ExitStack() as stack:
        try:
            backup = Backup(stack.enter_context(zipfile.ZipFile(file)), place)
        except (*_DAMAGE, OSError) as error:
            raise Refusal(Note(Reason("backup.damaged"), place)) from error
        yield backup


def _facts(migrations: list[schema.Migration]) -> list[type[models.Model]]:
    return [model for model in schema.models_at(migrations) if not model._meta.db_table.startswith(_DERIVED)]


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    """From a cell's JSON to what the database takes. None where that is the same."""
    if isinstance(field, models.ForeignKey):
        return _reader(field.target_field)
    if isinstance(field, _AS_THEY_ARE):
        return None
    if isinstance(field, models.JSONField):
        return json.dumps

    def read(cell: Any) -> Any:
        return field.get_db_prep_save(field.to_python(cell), connection)

    return read if isinstance(field, models.BinaryField) else lru_cache(maxsize=4096)(read)
