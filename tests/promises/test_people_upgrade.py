"""Release 0.1.0 knew schools and households as text, kept figures on the player, and left a duplicate its games."""

import lzma
import sqlite3
from contextlib import closing

from tests.promises.kept import BOOK, RELEASES
from tests.web.serving import rankbook

FIGURES = "rank, rating, level, certificate, cga_rating, cga_games, as_of, games, last_played, peak, titles, anchor"


def test_links_open_the_same_children_and_no_detail_is_lost(tmp_path):
    file = tmp_path / BOOK.removesuffix(".xz")
    file.write_bytes(lzma.decompress((RELEASES / "0.1.0" / BOOK).read_bytes()))
    with closing(sqlite3.connect(file)) as old, old:
        one, two, alone, gone = (id for (id,) in old.execute("SELECT id FROM book_playerrow ORDER BY id LIMIT 4"))
        for id, household in ((one, "Quiet Lane"), (two, "quiet  LANE"), (alone, ""), (gone, "Elsewhere")):
            old.execute("UPDATE book_playerrow SET household = ? WHERE id = ?", (household, id))
        old.execute("UPDATE book_playerrow SET merged_into_id = ? WHERE id = ?", (alone, gone))
        links = {"siblings": one, "alone": alone, "duplicate": gone}
        old.executemany(
            "INSERT INTO publishing_familylink (secret, player_id, made) VALUES (?, ?, '2025-03-01')", links.items()
        )
        (token,) = old.execute("SELECT name FROM accounts_token LIMIT 1").fetchone()
        old.execute("DELETE FROM book_auditentry WHERE actor = ?", (token,))
        sent = "UPDATE book_auditentry SET actor = ?, user = NULL, action = 'audit.player_added', player = ?"
        old.execute(f"{sent}, opponent = NULL WHERE id = (SELECT min(id) FROM book_auditentry)", (token, two))
        groups = old.execute("SELECT id, school, school_class FROM book_playerrow ORDER BY id").fetchall()
        given = "rank NOTNULL OR rating NOTNULL OR certificate NOTNULL OR level != ''"
        starts = old.execute(f"SELECT id, sport, {FIGURES} FROM book_playerrow WHERE {given}").fetchall()
        assert starts and old.execute("SELECT 1 FROM book_gamerow WHERE white_id = ?", (gone,)).fetchone()

    assert rankbook("backup", tmp_path / "new.backup", "--data", tmp_path).returncode == 0

    with closing(sqlite3.connect(file)) as new:
        opened = """SELECT p.id FROM publishing_familylink l
                    JOIN book_playerrow p ON p.household_row_id = l.household_id
                    WHERE l.secret = ? AND p.merged_into_id ISNULL ORDER BY p.id"""
        children = {secret: [id for (id,) in new.execute(opened, (secret,))] for secret in links}
        assert children == {"siblings": [one, two], "alone": [alone], "duplicate": [alone]}
        named = """SELECT p.id, ifnull(s.name, ''), ifnull(c.name, '') FROM book_playerrow p
                   LEFT JOIN book_school s ON s.id = p.school_row_id
                   LEFT JOIN book_schoolclass c ON c.id = p.class_row_id ORDER BY p.id"""
        assert new.execute(named).fetchall() == groups
        assert new.execute("SELECT id FROM book_playerrow WHERE named_by_program").fetchall() == [(two,)]
        assert set(starts) <= set(new.execute(f"SELECT player_id, sport, {FIGURES} FROM book_figurerow"))
        assert new.execute("SELECT count(DISTINCT uid) FROM book_playerrow").fetchone() == (len(groups),)
        assert not new.execute("SELECT 1 FROM book_gamerow WHERE ? IN (white_id, black_id)", (gone,)).fetchone()
