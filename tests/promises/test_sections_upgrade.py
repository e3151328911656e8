"""0.1.0 kept an event's sections as a list of names."""

import json
import lzma
import sqlite3
from contextlib import closing

from tests.promises.kept import BOOK, RELEASES
from tests.web.serving import rankbook


def test_the_names_become_rows_with_their_limits_in_their_order(tmp_path):
    (path := tmp_path / BOOK.removesuffix(".xz")).write_bytes(lzma.decompress((RELEASES / "0.1.0" / BOOK).read_bytes()))
    with closing(sqlite3.connect(path)) as book, book:
        entry, event = book.execute("select id, event_id from book_entryrow").fetchone()
        book.execute("update book_eventrow set sections = ? where id = ?", (json.dumps(["U10", "11k-20k"]), event))
        book.execute("update book_entryrow set section = 'Under 1400' where id = ?", (entry,))
    assert rankbook("backup", tmp_path / "again.backup", "--data", tmp_path).returncode == 0
    with closing(sqlite3.connect(path)) as book:
        columns = "event_id, name, under_age, weakest, strongest, max_rating"
        assert book.execute(f'select {columns} from book_sectionrow order by "order"').fetchall() == [
            (event, "U10", 10, None, None, None),
            (event, "11k-20k", None, "20k", "11k", None),
            (event, "Under 1400", None, None, None, 1399),
        ]
