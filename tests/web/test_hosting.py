"""A server as operators run it, in processes of its own. With DATABASE_URL each test gets a new database there."""

import json
import os
import random
import shutil
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from django.db import connection
from waitress.task import ThreadedTaskDispatcher

from rankbook.club import schema
from rankbook.web.hosting import IdleThreads
from tests.web.receivers import tls_for_loopback, until, web_receiver
from tests.web.serving import Served, environment, rankbook

POSTGRESQL = os.environ.get("DATABASE_URL", "")
WORKERS = 2 if POSTGRESQL else 1
CLUB = "https://club.example.org"
PREPARE = """
import sys, pathlib
from rankbook.club.opening import open_book
open_book(pathlib.Path(sys.argv[1]), create=True)
from rankbook.club.accounts.tokens import create_token
from rankbook.club.book import lists
from rankbook.club.book.operation import COMMAND_LINE
from rankbook.club.outbox.webhooks import add_webhook
from rankbook.rulebooks import load_rulebook
lists.create_list(COMMAND_LINE, "Ranks", load_rulebook("igs"))
add_webhook(COMMAND_LINE, sys.argv[2], ["game.recorded"])
print(create_token("Test"))
"""
IN_TOKYO = """
from rankbook.club.book.club import edit_club
from rankbook.club.outbox.models import Webhook
edit_club(COMMAND_LINE, time_zone="Asia/Tokyo")
print(Webhook.objects.get().secret)
"""


@pytest.fixture
def database():
    """The variables that select it."""
    if not POSTGRESQL:
        yield {}
        return
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRESQL, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield {"DATABASE_URL": urlsplit(POSTGRESQL)._replace(path=name).geturl()}
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def ask(served, path, body=None, **headers):
    with closing(HTTPConnection(urlsplit(served.url).netloc, timeout=120)) as connection:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("POST" if body else "GET", path, body and json.dumps(body).encode(), named)
        reply = connection.getresponse()
        reply.text = reply.read().decode()
        return reply


def said(done):
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def python(*arguments, **variables):
    command, env = [sys.executable, *map(str, arguments)], environment(**variables)
    return said(subprocess.run(command, capture_output=True, encoding="utf-8", env=env, timeout=120))


def test_results_posted_at_once_give_the_ratings_of_a_fresh_replay_and_one_webhook_each(cli, database):
    chance, data = random.Random(8), ("--data", cli.folder / "club")
    games = [
        {"white": f"Pupil {white}", "black": f"Pupil {black}", "result": chance.choice(["1-0", "0-1", "1-0", "wrong"])}
        | {"date": f"2025-03-{1 + number // 10 + (chance.random() < 0.1):02}"}
        for number in range(60)
        for white, black in [chance.sample("ABCDEFGH", 2)]
    ]
    sound = sum(game["result"] != "wrong" for game in games)
    variables = database | {"RANKBOOK_WEBHOOK_NETWORKS": "127.0.0.1"}
    with web_receiver() as receiver:
        token = {"Authorization": "Bearer " + python("-c", PREPARE, data[1], receiver.url, **variables)}
        with Served("serve", *data, "--workers", WORKERS, **variables) as served, ThreadPoolExecutor(12) as pool:

            def post(number):
                return ask(served, "/api/v1/games", games[number], Idempotency_Key=str(number), **token)

            replies = list(pool.map(post, sorted([*range(len(games))] * 2)))
            assert [it.status for it in replies[::2]] == [422 if game["result"] == "wrong" else 201 for game in games]
            assert [it.text for it in replies[::2]] == [it.text for it in replies[1::2]]
            until(lambda: len(receiver.got) >= sound)
            until(lambda: not json.loads(ask(served, "/api/v1/lists/elo", **token).text)["updating"])
            listed = json.loads(ask(served, "/api/v1/lists/elo", **token).text)["players"]
        assert sorted(event["data"]["id"] for event in receiver.events()) == list(range(1, sound + 1))
    said(rankbook("verify", *data, **database))
    exported = cli.file("games.csv", said(rankbook("export", "--to", "csv", *data, **database)))
    replayed = cli.json("rate", exported, "--rules", "elo")["players"]
    assert [(it["name"], it["rating"]) for it in listed] == [(it["name"], it["rating"]) for it in replayed]
    assert sum(line["games"] for line in listed) == 2 * sound


def test_the_example_connects_a_game_server(tmp_path, database):
    token = said(rankbook("token", "Game server", "--data", tmp_path, **database))
    with Served("serve", "--data", tmp_path, **database) as served:
        example = Path(__file__).parents[2] / "examples" / "game_server.py"
        for _ in range(2):
            printed = python(example, RANKBOOK_API=f"{served.url}/api/v1", RANKBOOK_TOKEN=token, no_proxy="*")
            assert printed.startswith("Omar Sample takes Black")
        games = json.loads(ask(served, "/api/v1/games", Authorization=f"Bearer {token}").text)["games"]
    assert [(game["black"]["name"], game["result"]) for game in games] == [("Omar Sample", "0-1")]


@pytest.mark.skipif(not POSTGRESQL, reason="needs DATABASE_URL")
def test_a_backup_of_sqlite_restores_into_postgresql_and_takes_more_games(cli, database):
    old, new = ("--data", cli.folder / "old"), ("--data", cli.folder / "new")
    games = cli.file("games.csv", "date,white,black,result\n2025-03-01,Zoë,李明,1-0\n2025-03-02,李明,Bo,0-1\n")
    said(rankbook("import", games, *old))
    token = said(rankbook("token", "Server", *old))
    said(rankbook("backup", "club.backup", *old))
    said(rankbook("restore", "club.backup", *new, **database))
    assert said(rankbook("export", "--to", "json", *new, **database)) == said(rankbook("export", "--to", "json", *old))
    with Served("serve", *new, **database) as served:
        game = {"white": "Cy", "black": "Zoë", "result": "1-0"}
        assert json.loads(ask(served, "/api/v1/games", game, Authorization=f"Bearer {token}").text)["id"] == 3
    said(rankbook("verify", *new, **database))
    assert not (new[1] / "rankbook.sqlite3").exists()


def test_behind_https_the_deployment_check_is_clean_and_only_the_clubs_name_is_served(tmp_path, capsys):
    with Served("serve", "--data", tmp_path, RANKBOOK_URL=CLUB) as served:
        proxied = {"Host": "club.example.org", "X_Forwarded_Proto": "https"}
        page = ask(served, "/account/sign-in/", **proxied)
        assert (page.status, page.headers["Strict-Transport-Security"][:16]) == (200, "max-age=31536000")
        plain = ask(served, "/account/sign-in/", **proxied | {"X_Forwarded_Proto": "http"})
        assert plain.headers["Location"] == f"{CLUB}/account/sign-in/"
        assert (ask(served, "/healthz").status, ask(served, "/healthz", Host="other.example").status) == (200, 400)
    assert f"{CLUB}/setup/first-run/" in served.said and "deployment check" not in capsys.readouterr().err


def test_the_deployment_check_tells_of_a_weak_key(tmp_path, capsys):
    with Served("serve", "--data", tmp_path, RANKBOOK_URL=CLUB, RANKBOOK_SECRET_KEY="short"):
        pass
    assert "security.W009" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "variables", "named"),
    [
        (["--workers", 2], {}, "PostgreSQL"),
        ([], {"RANKBOOK_URL": "club.example.org/path"}, "RANKBOOK_URL"),
        ([], {"RANKBOOK_WEBHOOK_NETWORKS": "ours"}, "RANKBOOK_WEBHOOK_NETWORKS"),
    ],
)
def test_a_wrong_setting_stops_the_start(tmp_path, options, variables, named):
    done = rankbook("serve", "--data", tmp_path, "--port", 0, *options, **variables)
    assert done.returncode == 2 and named in done.stderr


def test_a_body_past_the_largest_import_is_refused_before_it_is_sent(tmp_path):
    with Served("serve", "--data", tmp_path) as served, closing(HTTPConnection(urlsplit(served.url).netloc)) as asking:
        asking.request("POST", "/account/sign-in/", headers={"Content-Length": str(211 * 1024 * 1024)})
        assert asking.getresponse().status == 413


@pytest.mark.skipif(not POSTGRESQL, reason="needs PostgreSQL")
@pytest.mark.django_db
def test_the_opening_lock_ends_with_its_transaction_and_is_on_no_working_connection():
    def holders():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stat_clear_snapshot()")
            return cursor.execute(
                "SELECT state, pid = pg_backend_pid() FROM pg_locks JOIN pg_stat_activity USING (pid) "
                "WHERE locktype = 'advisory' AND datname = current_database()"
            ).fetchall()

    with schema.locked():
        assert holders() == [("idle in transaction", False)]
    until(lambda: not holders())


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_a_client_on_node_posts_a_day_with_its_own_timestamps_and_hears_it_over_https(tmp_path, database):
    _, certificate = tls_for_loopback(tmp_path)
    settings = database | {"RANKBOOK_WEBHOOK_NETWORKS": "127.0.0.1", "SSL_CERT_FILE": certificate}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", Path(__file__).with_name("game_server.mjs")], cwd=tmp_path, **pipes) as node:
        try:
            command = [sys.executable, "-c", PREPARE + IN_TOKYO, tmp_path / "club", node.stdout.readline().strip()]
            token, secret = subprocess.check_output(command, env=environment(**settings), text=True).split()
            with Served("serve", "--data", tmp_path / "club", **settings) as served:
                told = {"api": f"{served.url}/api/v1", "token": token, "secret": secret}
                seen = json.loads(node.communicate(json.dumps(told), timeout=120)[0])
        finally:
            node.kill()
    hours = [(f"2025-03-0{1 + hour // 24}", f"{hour % 24:02}:30") for hour in range(9, 33)]
    assert [(game["date"], game["time"][:5]) for game in seen["games"]] == hours
    assert {game["black"]["name"] for game in seen["games"]} == {"Mei", "None", "bye", "N/A"}
    assert sorted((event["data"] for event in seen["heard"]), key=lambda game: game["id"]) == seen["games"]


def test_requests_that_come_one_by_one_are_answered_by_one_thread():
    threads, answered_by = ThreadedTaskDispatcher(), []
    threads.queue_cv = IdleThreads(threads.lock)
    threads.set_thread_count(4)
    for _ in range(8):
        until(lambda: threads.active_count == 0 and not threads.queue)
        threads.add_task(SimpleNamespace(service=lambda: answered_by.append(threading.get_ident())))
    until(lambda: len(answered_by) == 8)
    threads.shutdown()
    assert len(set(answered_by)) == 1 and not threads.threads
