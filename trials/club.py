"""The club on trial, seen from outside: its commands, its server and its database."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PATIENCE = 300
"""Seconds after which anything counts as hung."""


class Broken(Exception):
    """Rankbook has not kept a promise."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


class Process:
    """Its output is kept in memory, where a full disk cannot stop it."""

    def __init__(self, command: Sequence[object], environment: dict[str, str]) -> None:
        self.popen = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", env=environment
        )
        self.said = ""
        self._ready = threading.Event()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self.popen.stdout
        with self.popen.stdout as lines:
            for line in lines:
                self.said += line
                if "Ctrl+C" in line:
                    self._ready.set()
        self._ready.set()

    def port(self) -> int:
        """Of a server, once it is serving."""
        self._ready.wait(PATIENCE)
        if not ("Ctrl+C" in self.said and (found := re.search(r"http://127\.0\.0\.1:(\d+)", self.said))):
            raise Broken(f"The server did not start:\n{self.said}")
        return int(found[1])

    def status(self) -> int:
        """Once it has ended."""
        status = self.popen.wait(PATIENCE)
        self._reader.join()
        expect("Traceback" not in self.said, f"{self.popen.args!r} printed a traceback:\n{self.said[:8000]}")
        return status

    def succeeds(self) -> str:
        expect(self.status() == 0, f"{self.popen.args!r} failed:\n{self.said}")
        return self.said


@dataclass
class Club:
    desk: Path
    """For the files that go in and come out."""
    folder: Path
    server_url: str = ""
    """Of the PostgreSQL server, and `database` is the club's own there."""
    database: str = ""
    started: list[Process] = field(default_factory=list)
    interpreter: str = sys.executable
    """The Python whose Rankbook runs the commands."""

    @property
    def url(self) -> str:
        return self.server_url and urlsplit(self.server_url)._replace(path=self.database).geturl()

    def python(self, *arguments: object, through: Sequence[str] = ()) -> Process:
        ours = ("DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE", "RANKBOOK_")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        environment |= {"DATABASE_URL": self.url, "LANGUAGE": "en", "LC_ALL": "C.UTF-8", "COLUMNS": "1000"}
        environment["RANKBOOK_WEBHOOK_NETWORKS"] = "127.0.0.1"
        isolated = [] if self.interpreter == sys.executable else ["-I"]  # another release must not find this source
        self.started.append(process := Process([*through, self.interpreter, *isolated, *arguments], environment))
        return process

    def start(self, *arguments: object, through: Sequence[str] = ()) -> Process:
        return self.python("-m", "rankbook", *arguments, "--data", self.folder, through=through)

    def spare(self) -> "Club":
        """An empty folder to restore into, on SQLite."""
        shutil.rmtree(self.desk / "spare", ignore_errors=True)
        return Club(self.desk, self.desk / "spare", started=self.started)

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        with closing(self._connect()) as connection:
            return list(connection.execute(query))

    def tables(self) -> dict[str, list[str]]:
        """Every row of every table."""
        names = "SELECT name FROM sqlite_master WHERE type = 'table'"
        if self.url:
            names = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        return {name: sorted(map(repr, self.rows(f'SELECT * FROM "{name}"'))) for (name,) in self.rows(names)}

    def is_writing(self) -> bool:
        """Whether some transaction holds the write lock."""
        if self.url:
            return not self.rows("SELECT 1 FROM book_club FOR UPDATE SKIP LOCKED")
        try:
            self.rows("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
        return False

    def administer(self, statement: str) -> None:
        with _postgresql(self.server_url) as connection:
            connection.execute(statement)

    def _connect(self) -> Any:
        return _postgresql(self.url) if self.url else sqlite3.connect(self.folder / "rankbook.sqlite3", timeout=0)


def _postgresql(url: str) -> Any:
    import psycopg

    return psycopg.connect(url, autocommit=True)


@contextmanager
def new_club(like: Club | None = None) -> Iterator[Club]:
    """Empty, or a copy of one that nothing has open."""
    with ExitStack() as ending:
        desk = Path(ending.enter_context(tempfile.TemporaryDirectory(prefix="rankbook-trial-")))
        club = Club(desk, desk / "club", os.environ.get("DATABASE_URL", ""), f"trial_{uuid.uuid4().hex}")
        if like:
            shutil.copytree(like.folder, club.folder)
        if club.url:
            club.administer(f"CREATE DATABASE {club.database} TEMPLATE {like.database if like else 'DEFAULT'}")
            ending.callback(club.administer, f"DROP DATABASE {club.database} WITH (FORCE)")
        try:
            yield club
        finally:
            for process in club.started:
                process.popen.kill()
                process.popen.wait()
