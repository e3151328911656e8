"""On a real server, with its threads and its background work."""

import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen
from uuid import uuid4

import pytest

from tests.web.serving import Served, environment, rankbook

ROOT = Path(__file__).parents[2]


@pytest.fixture
def database():
    """The variables for a new book: in a database beside the one that DATABASE_URL names, or else on SQLite."""
    if not (url := os.environ.get("DATABASE_URL")):
        yield {}
        return
    import psycopg

    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {(name := f'ladders_{uuid4().hex}')}")
        yield {"DATABASE_URL": urlsplit(url)._replace(path=name).geturl()}
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_twenty_challenges_for_one_free_place_admit_one_and_a_backup_keeps_it(tmp_path, database):
    book, copy = ("--data", tmp_path / "club"), ("--data", tmp_path / "copy")
    token = rankbook("token", "Server", *book, **database).stdout.split()[-1]

    def call(server, path, **body):
        data = json.dumps(body).encode() if body else None
        try:
            with urlopen(Request(f"{server.url}/api/v1{path}", data, {"Authorization": f"Bearer {token}"})) as reply:
                return json.load(reply)
        except HTTPError as error:
            with error:
                return json.load(error)

    with Served("serve", *book, **database) as one, Served("serve", *book, **database) as other:
        ladder = f"/ladders/{call(one, '/ladders', name='Nines', size=9)['slug']}"
        ids = [call(one, "/players", name=f"Player {n}", rating=1500, deviation=100, games=5)["id"] for n in range(31)]
        for id in ids:
            call(one, f"{ladder}/members", player=id)
        defender, start = ids[5], Barrier(20)
        for id in ids[6:9]:
            call(one, f"{ladder}/challenges", challenger=id, defender=defender)

        def challenge(id):
            start.wait()
            return call(one if id % 2 else other, f"{ladder}/challenges", challenger=id, defender=defender)

        with ThreadPoolExecutor(20) as pool:
            answers = list(pool.map(challenge, ids[11:]))
        assert Counter(answer.get("code") or answer["state"] for answer in answers) == {"open": 1, "incoming-full": 19}
        game = next(answer for answer in answers if "state" in answer)
        call(other, f"{ladder}/challenges/{game['id']}/result", winner=game["challenger"]["id"])
        before = call(one, ladder)
        assert before["members"][5]["player"] == game["challenger"]

    assert rankbook("backup", tmp_path / "club.backup", *book, **database).returncode == 0
    assert rankbook("restore", tmp_path / "club.backup", *copy).returncode == 0
    assert rankbook("verify", *copy).returncode == 0
    with Served("serve", *copy) as restored:
        assert call(restored, ladder) == before


def test_the_servers_background_thread_removes_an_absent_player(tmp_path):
    code = """
import sys, threading, pathlib
from rankbook.club.opening import open_book
open_book(pathlib.Path(sys.argv[1]), create=True)
from rankbook.club.book.cache import replay_worker
from rankbook.club.ladders.signals import player_removed
from tests.ladders.club import new_ladder, order
removed = threading.Event()
player_removed.connect(lambda **_: removed.set(), weak=False)
ladder = new_ladder("Ann", leaving__absent_days=1 / 86400)
print(order(ladder))
replay_worker.start()
removed.wait(60)
replay_worker.stop()
print(order(ladder) or "nobody")
"""
    done = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, env=environment(), cwd=ROOT)
    assert done.stdout.split() == [b"Ann", b"nobody"], done.stderr
