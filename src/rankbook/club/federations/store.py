"""Federations' lists, each in an SQLite file beside the book. They are no part of it, so no backup holds them."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import count, islice
from pathlib import Path

from rankbook.club.config import data_folder
from rankbook.formats.federation_lists import Federation, ListedPlayer, ListReader
from rankbook.formats.spellings import in_ascii

FOLDER = "federation-lists"
FEWEST_LETTERS = 3
_VERSION = 1
_BATCH = 5000
_MOST_WORDS = 6
_MOST_SIFTED = 3000
"""Of the names that fit the long words of a search, so many are tried for its short ones."""
_COLUMNS = ", ".join(ListedPlayer._fields)
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = -40000;
    CREATE TABLE about (day, players, unread);
    CREATE TABLE players (id INTEGER PRIMARY KEY, {_COLUMNS});
    CREATE VIRTUAL TABLE names USING fts5(
        family, given, country, content = '', columnsize = 0, detail = column, prefix = 3, tokenize = ascii
    );
    INSERT INTO names (names, rank) VALUES ('hashsize', 16000000);
"""


@dataclass(frozen=True)
class StoredList:
    federation: Federation
    day: date
    """Of its ratings."""
    players: int
    unread: int
    """Lines of the file that were not understood."""
    path: Path

    def search(self, text: str, country: str = "", most: int = 10) -> list[ListedPlayer]:
        """By number, or by the starts of a name's words. Family names come first, and among them those of `country`."""
        if text.strip().isdecimal():
            return [player] if (player := self.numbered(text.strip())) else []
        words = name_words(text)[:_MOST_WORDS]
        if len("".join(words)) < FEWEST_LETTERS:
            return []
        # The index has whole words and their first three letters. A shorter start is looked for in what it finds.
        sifted = [word for word in words if len(word) == 1 or (len(word) < FEWEST_LETTERS and word is words[-1])]
        terms = [f'"{word}"{"*" * (len(word) >= FEWEST_LETTERS)}' for word in words if word not in sifted]
        if not terms:
            return []
        anywhere = " AND ".join(f"{{family given}}: {term}" for term in terms)
        by_family = f"{anywhere} AND ({' OR '.join(f'family: {term}' for term in terms)})"
        home = [f'{query} AND country: "{word}"' for word in name_words(country)[:1] for query in (by_family, anywhere)]
        found: dict[ListedPlayer, None] = {}
        with self._open() as database:
            for query in (*home, by_family, anywhere):
                fitting = (one for one in _matching(database, query) if not sifted or _has_starts(one, sifted))
                found |= dict.fromkeys(islice(fitting, most))
                if len(found) >= most:
                    break
        return list(found)[:most]

    def named(self, name: str) -> list[ListedPlayer]:
        """Those whose name has just these words, in any order and with or without accents."""
        if not (words := sorted(name_words(name))[: _MOST_WORDS * 2]):
            return []
        with self._open() as database:
            found = _matching(database, " AND ".join(f'{{family given}}: "{word}"' for word in words))
            return [one for one in found if sorted(name_words(f"{one.family_name} {one.given_name}")) == words]

    def numbered(self, number: str) -> ListedPlayer | None:
        with self._open() as database:
            query = f"SELECT {_COLUMNS} FROM players WHERE number IN (?, ?)"
            row = database.execute(query, (number, number.lstrip("0"))).fetchone()
        return ListedPlayer._make(row) if row else None

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with closing(_read_only(self.path)) as database:
            yield database


def folder() -> Path:
    return data_folder() / FOLDER


def stored_list(federation: Federation, within: Path | None = None) -> StoredList | None:
    """None also for a file that is damaged or of another version, which only needs loading again."""
    path = _path(within or folder(), federation)
    try:
        with closing(_read_only(path)) as database:
            day, players, unread = database.execute("SELECT * FROM about").fetchone()
    except sqlite3.DatabaseError:
        return None
    return StoredList(federation, date.fromisoformat(day), players, unread, path)


def stored_lists() -> list[StoredList]:
    return [stored for federation in Federation if (stored := stored_list(federation))] if folder().is_dir() else []


def store(reader: ListReader, day: date, within: Path) -> None:
    """The earlier list answers until the new one is whole, and stays if that is refused."""
    path = _path(within, reader.federation)
    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft)) as database:
            database.executescript(_SCHEMA)
            players = _fill(database, iter(reader))
            database.execute("CREATE INDEX numbers ON players (number)")
            database.execute("INSERT INTO about VALUES (?, ?, ?)", (day.isoformat(), players, reader.unread))
            database.commit()
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove(federation: Federation) -> None:
    _path(folder(), federation).unlink(missing_ok=True)


def name_words(name: str) -> list[str]:
    """As the index cuts a name: O'Neil and Box-Cole are two words each."""
    return re.findall(r"[a-z0-9]+", in_ascii(name[:200]).lower())


def _fill(database: sqlite3.Connection, players: Iterator[ListedPlayer]) -> int:
    ids, total = count(1), 0
    insert = f"INSERT INTO players ({_COLUMNS}) VALUES ({', '.join('?' * len(ListedPlayer._fields))})"
    while batch := list(islice(players, _BATCH)):
        database.executemany(insert, batch)
        names = [(next(ids), in_ascii(one.family_name), in_ascii(one.given_name), one.country) for one in batch]
        database.executemany("INSERT INTO names (rowid, family, given, country) VALUES (?, ?, ?, ?)", names)
        total += len(batch)
    database.execute("INSERT INTO names (names) VALUES ('optimize')")
    return total


def _matching(database: sqlite3.Connection, query: str) -> Iterator[ListedPlayer]:
    columns = ", ".join(f"players.{name}" for name in ListedPlayer._fields)
    select = f"SELECT {columns} FROM names JOIN players ON players.id = names.rowid WHERE names MATCH ? LIMIT ?"
    return map(ListedPlayer._make, database.execute(select, (query, _MOST_SIFTED)))


def _has_starts(player: ListedPlayer, starts: list[str]) -> bool:
    words = name_words(f"{player.family_name} {player.given_name}")
    return all(any(word.startswith(start) for word in words) for start in starts)


def _path(within: Path, federation: Federation) -> Path:
    return within / f"{federation}-{_VERSION}.sqlite3"


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
