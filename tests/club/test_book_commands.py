"""The commands, each in a process of its own on a real folder, as a process can open only one book."""

import csv
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from rankbook.club.config import BOOK_FILE, book_settings
from rankbook.model.reasons import Refusal

GAMES = """date,event,round,white,black,result,white_rank
2025-03-01,Spring,1,Ann,王小明,1-0,3k
2025-03-01,Spring,1,Cy,,bye,
"""
ON_SQLITE = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
OPENED = """
import os, sys, time
from pathlib import Path
from rankbook.club.opening import open_book
open_book(Path(sys.argv[1]), create=True)
from rankbook.club.book import games, ratings
from rankbook.club.book.cache import live, replay_worker, rebuild
from rankbook.club.book.models import *
from rankbook.club.book.operation import COMMAND_LINE
"""
NEVER_IN_PLACE = "live.work_off = lambda rating_list: False\n"


def start(*args):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([sys.executable, *map(str, args)], env=ON_SQLITE, **pipes)


def finish(process, status=0):
    out, err = process.communicate(timeout=120)
    assert (process.returncode, "Traceback" in err) == (status, False), err
    return err if status else out


def rankbook(*args, status=0):
    return finish(start("-m", "rankbook", *args), status)


def script(folder, code, *args):
    return start("-c", OPENED + code, folder, *args)


def sql(folder, statement):
    with closing(sqlite3.connect(folder / BOOK_FILE)) as database, database:
        return database.execute(statement).fetchall()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    (folder / "games.csv").write_text(GAMES, encoding="utf-8")
    assert "Added 2 games." in rankbook("import", folder / "games.csv", "--data", folder / "club")
    rankbook("backup", folder / "club.backup", "--data", folder / "club")
    return folder


@pytest.fixture
def club(original, tmp_path):
    return shutil.copytree(original / "club", tmp_path / "club")


def test_a_backup_restores_to_an_equal_book(original, tmp_path):
    rankbook("restore", original / "club.backup", "--data", tmp_path)
    exports = [rankbook("export", "--to", "json", "--data", folder) for folder in (original / "club", tmp_path)]
    assert exports[0] == exports[1]
    assert "王小明" in exports[0]
    assert sql(tmp_path, "SELECT rating FROM cache_line ORDER BY 1") == [(1490,), (1500,), (1510,)]
    for table in ("book_auditentry", "book_gamerow", "book_playerrow"):
        assert sql(tmp_path, f"SELECT * FROM {table}") == sql(original / "club", f"SELECT * FROM {table}")


def test_a_restored_book_gives_out_no_id_that_its_log_may_name(club, tmp_path):
    add = "from rankbook.club.book import players\nprint(players.add_player(COMMAND_LINE, sys.argv[2]).id)\n"
    gone = finish(script(club, add, "Di"))
    sql(club, f"DELETE FROM book_playerrow WHERE id = {gone}")
    rankbook("backup", tmp_path / "later.backup", "--data", club)
    rankbook("restore", tmp_path / "later.backup", "--data", tmp_path / "moved")
    assert int(finish(script(tmp_path / "moved", add, "Ed"))) == int(gone) + 1


def test_a_namesake_is_imported_as_a_guest_and_stays_off_the_roster(club, tmp_path):
    (tmp_path / "visitor.csv").write_text("name,club,certificate\nAnn,Oak,9k\n")
    rankbook("import", tmp_path / "visitor.csv", "--another", "Ann", "--guests", "--data", club)
    rosters = [rankbook("export", "--to", "roster", *more, "--data", club) for more in ((), ("--everybody",))]
    members, everybody = ([row for row in csv.DictReader(it.splitlines()) if row["name"] == "Ann"] for it in rosters)
    assert [(row["id"], row["club"], row["certificate"]) for row in everybody] == [("", "", ""), ("", "Oak", "9k")]
    assert members == everybody[:1]


def test_a_backup_covers_every_apps_tables_but_the_cache(original):
    tables = {name for (name,) in sql(original / "club", "SELECT name FROM sqlite_master WHERE type = 'table'")}
    with zipfile.ZipFile(original / "club.backup") as archive:
        left_out = tables - set(json.loads(archive.read("manifest.json"))["tables"])
    assert {name for name in left_out if not name.startswith("cache_")} == {"django_migrations", "sqlite_sequence"}


def test_restore_overwrites_only_when_told_to_and_keeps_what_was_there(original, club):
    sql(club, "UPDATE book_club SET name = 'Since the backup'")
    assert "--overwrite" in rankbook("restore", original / "club.backup", "--data", club, status=2)
    rankbook("restore", original / "club.backup", "--data", club, "--overwrite")
    assert sql(club, "SELECT name FROM book_club") == [("",)]
    with zipfile.ZipFile(next((club / "backups").iterdir())) as kept:
        assert b"Since the backup" in kept.read("book_club.jsonl")


@pytest.mark.parametrize("damage", ["cut short", "a flipped bit", "a table emptied"])
def test_a_damaged_backup_is_refused_and_changes_nothing(original, club, tmp_path, damage):
    data, target = bytearray((original / "club.backup").read_bytes()), tmp_path / "bad.backup"
    data[data.index(b"book_gamerow.jsonl") + 60] ^= 1
    target.write_bytes(data[:-50] if damage == "cut short" else data)
    if damage == "a table emptied":
        with zipfile.ZipFile(original / "club.backup") as whole, zipfile.ZipFile(target, "w") as bad:
            for name in whole.namelist():
                bad.writestr(name, b"" if "gamerow" in name else whole.read(name))
    assert "it is damaged" in rankbook("restore", target, "--data", club, "--overwrite", status=2)
    assert sql(club, "SELECT count(*) FROM book_gamerow") == [(2,)]


def test_a_damaged_book_is_named_and_can_be_restored_over(original, club):
    (club / BOOK_FILE).write_bytes(b"not a database" * 500)
    assert "is damaged" in rankbook("verify", "--data", club, status=2)
    rankbook("restore", original / "club.backup", "--data", club, "--overwrite")
    assert sql(club, "SELECT count(*) FROM book_gamerow") == [(2,)]


def test_a_newer_book_is_refused_untouched(club):
    sql(club, "INSERT INTO django_migrations (app, name, applied) VALUES ('book', '9999_future', '2099-01-01')")
    before = (club / BOOK_FILE).read_bytes()
    assert "newer Rankbook" in rankbook("export", "--to", "csv", "--data", club, status=2)
    assert (club / BOOK_FILE).read_bytes() == before


def test_an_older_book_is_backed_up_and_upgraded_and_its_backup_restores(club, tmp_path):
    for (table,) in sql(club, "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'seasons%'"):
        sql(club, f"DROP TABLE {table}")
    sql(club, "DELETE FROM django_migrations WHERE app = 'seasons'")
    sql(club, "UPDATE cache_list SET version = '0.0.1'")
    rankbook("verify", "--data", club)
    (backup,) = (club / "backups").iterdir()
    rankbook("restore", backup, "--data", tmp_path / "second")
    for folder in (club, tmp_path / "second"):
        assert sql(folder, "SELECT count(*) FROM seasons_seasonplan UNION ALL SELECT count(*) FROM book_gamerow") == [
            (0,),
            (2,),
        ]


def test_a_missing_book_and_an_unusable_folder_are_explained(original, tmp_path):
    assert "no record book" in rankbook("verify", "--data", tmp_path / "typo", status=2)
    assert not (tmp_path / "typo").exists()
    sheet = original / "games.csv"
    assert "Cannot write to" in rankbook("import", sheet, "--data", sheet / "club", status=2)


def test_workers_open_a_new_book_and_record_in_any_order_at_once(tmp_path):
    code = """
replay_worker.start()
for n in range(12):
    games.record_game(COMMAND_LINE, f"A{n % 3}", f"B{sys.argv[2]}", "1-0", date=f"2025-03-{n * 7 % 12 + 1:02}")
replay_worker.stop()
"""
    for worker in [script(tmp_path, code, number) for number in range(3)]:
        finish(worker)
    rankbook("verify", "--data", tmp_path)
    assert sql(tmp_path, "SELECT count(*) FROM book_gamerow UNION ALL SELECT count(*) FROM book_playerrow") == [
        (36,),
        (6,),
    ]


def test_a_crash_in_a_replay_shows_the_old_ratings_and_heals_on_the_next_start(club):
    crash = "rebuild._Build._switch = lambda self: os._exit(9)\ngames.correct_game(COMMAND_LINE, 1, result='0-1')"
    finish(script(club, NEVER_IN_PLACE + crash), status=9)
    watch = """
def leader():
    page = ratings.list_page(RatingList.objects.get())
    return page.lines[0].player.id, page.updating
print(leader())
replay_worker.start()
while leader()[1]:
    time.sleep(0.01)
replay_worker.stop()
print(leader(), StoredLine.objects.count())
"""
    assert finish(script(club, watch)).splitlines() == ["(1, True)", "(2, False) 3"]


def test_results_are_taken_while_a_replay_runs(club):
    code = """
import threading
reached, release, switch = threading.Event(), threading.Event(), rebuild._Build._switch
rebuild._Build._switch = lambda self: (reached.set(), release.wait(), switch(self))
replay_worker._SHORT_REPLAY = 0
replay_worker.start()
games.correct_game(COMMAND_LINE, 1, result="0-1")
assert reached.wait(60)
games.record_game(COMMAND_LINE, "Ann", "Di", "1-0")
games.record_game(COMMAND_LINE, "Ed", "Ann", "1-0", date="2025-01-01")
print(replay_worker.is_updating(1))
release.set()
while replay_worker.is_updating(1):
    time.sleep(0.01)
replay_worker.stop()
print(ratings.listings(RatingList.objects.get())[1].games)
"""
    assert finish(script(club, NEVER_IN_PLACE + code)).split() == ["True", "3"]
    rankbook("verify", "--data", club)


@pytest.mark.parametrize(
    ("url", "parts", "options"),
    [
        ("postgres://club:p%40ss@db.example:6543/book", ["club", "p@ss", "db.example", 6543, "book"], {}),
        ("POSTGRESQL://club:p@ss%:@[::1]/our%20book/", ["club", "p@ss%:", "::1", "", "our book"], {}),
        (" postgresql:///book\n", ["", "", "", "", "book"], {}),
        ("postgresql://%2Fvar%2FRun%2Fpg/book", ["", "", "/var/Run/pg", "", "book"], {}),
        ("postgresql:///b?host=/run/pg&password=007", ["", "", "", "", "b"], {"host": "/run/pg", "password": "007"}),
        ("postgresql:///b?sslmode=prefer&sslmode=require", ["", "", "", "", "b"], {"sslmode": "require"}),
        ("postgresql:///b?connect_timeout=3&options=-c+a%3Db", ["", "", "", "", "b"], {"options": "-c a=b"}),
    ],
)
def test_database_url_selects_postgresql(monkeypatch, tmp_path, url, parts, options):
    monkeypatch.setenv("DATABASE_URL", url)
    database = book_settings(tmp_path, "key")["DATABASES"]["default"]
    assert [database[key] for key in ("USER", "PASSWORD", "HOST", "PORT", "NAME")] == parts
    assert database["OPTIONS"] == options | {"connect_timeout": 3 if "timeout" in url else 10}


@pytest.mark.parametrize(
    "url",
    ["mysql://a:hush@db/b", "postgis://a:hush@db/b", "postgres://a:hush@db", "postgres://a:hush/x@db/b", "hush:x@db/b"],
)
def test_a_wrong_database_url_is_refused_without_its_password(monkeypatch, tmp_path, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(Refusal, match="bad_database_url") as refused:
        book_settings(tmp_path, "key")
    assert not refused.value.reason.figures and refused.value.__context__ is None


@pytest.mark.parametrize("name", [BOOK_FILE, "Rankbook.SQLite3"])
def test_a_backup_never_takes_the_name_of_the_book_in_any_capitals(club, name):
    before = sorted(club.iterdir())
    assert name in rankbook("backup", club / name, "--data", club, status=2)
    assert sorted(club.iterdir()) == before
