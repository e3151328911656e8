"""A new book's tables are made in one go, and an old book's step by step. They must end up alike."""

import lzma
import sqlite3
from contextlib import closing

from tests.promises.kept import BOOK, RELEASES
from tests.web.serving import rankbook


def tables(folder):
    """Each with its columns, indexes and foreign keys, in any order and under any names."""
    assert rankbook("token", "a program", "--data", folder).returncode == 0
    with closing(sqlite3.connect(folder / BOOK.removesuffix(".xz"))) as book:

        def asked(pragma, name):
            return book.execute(f"SELECT * FROM pragma_{pragma}(?)", [name]).fetchall()

        found = {
            table: (
                {column[1:] for column in asked("table_info", table)},
                {
                    (unique, partial, *(column[2] for column in asked("index_info", index)))
                    for _, index, unique, _, partial in asked("index_list", table)
                },
                {key[2:5] for key in asked("foreign_key_list", table)},
            )
            for (table,) in book.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        }
        return found, set(book.execute("SELECT app, name FROM django_migrations"))


def test_a_new_book_has_the_tables_of_an_upgraded_one(tmp_path):
    (old := tmp_path / "old").mkdir()
    (old / BOOK.removesuffix(".xz")).write_bytes(lzma.decompress((RELEASES / "0.1.0" / BOOK).read_bytes()))
    assert tables(tmp_path / "new") == tables(old)
