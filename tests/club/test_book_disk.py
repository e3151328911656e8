"""A disk that is full or may not be written to, and a database that is away. `trials/` has these for real."""

import errno
import logging
import os
import sqlite3
import subprocess
import sys
from contextlib import contextmanager

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection, transaction

from rankbook.club import backups
from rankbook.club.accounts.tokens import create_token, find_token
from rankbook.club.book.cache.verifying import verify
from rankbook.club.book.importing import uploads
from rankbook.club.database import is_sqlite
from rankbook.model.reasons import Refusal
from rankbook.web.shell.logs import WithoutSecrets
from tests.club.book import load, play, wall_chart
from tests.club.test_book_commands import GAMES, ON_SQLITE, rankbook
from tests.web.people import client_of

MANY = "date,white,black,result\n" + "2025-04-01,Ann,Bo,1-0\n2025-04-01,Bo,Cy,0-1\n" * 4000
on_sqlite = pytest.mark.skipif(not is_sqlite(), reason="PostgreSQL has its own disk")


@contextmanager
def pragma(name, value):
    with connection.cursor() as cursor:
        (usual,) = cursor.execute(f"PRAGMA {name}").fetchone()
        cursor.execute(f"PRAGMA {name} = {value}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA {name} = {usual}")


@pytest.fixture
def club(tmp_path):
    (tmp_path / "games.csv").write_text(GAMES, encoding="utf-8")
    (tmp_path / "many.csv").write_text(MANY, encoding="utf-8")
    rankbook("import", tmp_path / "games.csv", "--data", tmp_path / "club")
    return tmp_path / "club"


def test_an_import_that_fills_the_disk_is_refused_and_works_once_there_is_room(club):
    resource = pytest.importorskip("resource")
    command = ["import", club.parent / "many.csv", "--data", club]
    ended = subprocess.run(
        [sys.executable, "-m", "rankbook", *command],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
        env=ON_SQLITE,
        capture_output=True,
        encoding="utf-8",
    )
    assert (ended.returncode, "Check that the disk has room" in ended.stderr) == (2, True), ended.stderr
    assert "Added 8000 games." in rankbook(*command)
    rankbook("verify", "--data", club)


def test_a_folder_that_cannot_be_written_is_named(club):
    (club / "opening.lock").unlink()
    club.chmod(0o500)
    if os.access(club, os.W_OK):  # nothing stops an administrator, so put something else in the way
        (club / "opening.lock").mkdir()
    try:
        assert f"Cannot write to {club.resolve()}" in rankbook("verify", "--data", club, status=2)
    finally:
        club.chmod(0o700)


@on_sqlite
@pytest.mark.django_db
def test_a_book_that_has_become_read_only_shows_its_pages_and_says_why_it_takes_nothing():
    play("Ann-Bo 1-0")
    owner = client_of("owner")
    with pragma("query_only", 1):
        assert "Ann" in owner.get("/lists/elo/").text
        with pytest.raises(Refusal, match="unwritable"):
            load(MANY)
    assert (wall_chart(), verify()) == ("Ann-Bo 1-0", [])


@pytest.mark.django_db
def test_an_upload_that_fills_the_disk_says_so_and_leaves_nothing(settings, tmp_path, monkeypatch):
    def full(upload):
        raise OSError(errno.ENOSPC, "No space left on device")

    settings.DATA_FOLDER = tmp_path
    monkeypatch.setattr(uploads.Upload, "save", full)
    page = client_of("owner").post("/imports/", {"results": SimpleUploadedFile("games.csv", GAMES.encode())})
    assert (page.status_code, "Check that the disk has room" in page.text) == (503, True)
    assert list(tmp_path.glob("uploads/*")) == []


@on_sqlite
@pytest.mark.django_db
def test_the_api_can_read_a_read_only_book_and_refuses_a_batch_as_a_whole(client):
    token = create_token("Server")
    game = {"white": "Ann", "black": "Bo", "result": "1-0"}
    with pragma("query_only", 1), transaction.atomic():
        assert find_token(token)
    find_token(token)
    with pragma("query_only", 1):
        reply = client.post(
            "/api/v1/games/batch", {"games": [game]}, "application/json", headers={"Authorization": f"Bearer {token}"}
        )
    assert (reply.status_code, reply.json()["reason"]) == (503, "book.unwritable")


@pytest.mark.django_db
def test_a_database_that_fails_before_any_view_is_explained_on_the_page_and_in_the_log(caplog):
    def failing(*query):
        cause = sqlite3.OperationalError("disk I/O error")
        cause.sqlite_errorcode = sqlite3.SQLITE_IOERR
        raise OperationalError('connection to server at "192.0.2.7" failed: disk I/O error\n\tIs it on?') from cause

    owner = client_of("owner")
    owner.raise_request_exception = False
    with connection.execute_wrapper(failing):
        page = owner.get("/lists/elo/")
    remedy = "Check that the disk has room" if is_sqlite() else "The database did not answer (disk I/O error)"
    assert (page.status_code, remedy in page.text) == (503, True)
    (record,) = [record for record in caplog.records if record.exc_info]
    logged = WithoutSecrets().format(logging.makeLogRecord({"exc_info": record.exc_info}))
    assert (remedy in logged, "Traceback" in logged) == (True, False)


@pytest.mark.django_db
def test_a_backup_that_fills_the_disk_leaves_the_last_one(tmp_path, monkeypatch):
    def full(file):
        file.write(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    (last := tmp_path / "club.backup").write_text("last week's")
    monkeypatch.setattr(backups, "dump", full)
    with pytest.raises(Refusal, match="no_room"):
        backups.write_backup(last)
    assert (list(tmp_path.iterdir()), last.read_text()) == ([last], "last week's")


@pytest.mark.django_db
def test_a_backup_clears_the_draft_of_one_that_was_killed_but_not_of_one_that_runs(tmp_path):
    for name in (".rankbook-1-1.part", ".rankbook-2-2.part", "film.part"):
        (tmp_path / name).touch()
    for name in (".rankbook-1-1.part", "film.part"):
        os.utime(tmp_path / name, (0, 0))
    backups.write_backup(tmp_path / "club.backup")
    assert {file.name for file in tmp_path.iterdir()} == {".rankbook-2-2.part", "film.part", "club.backup"}
