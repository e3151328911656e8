"""Starting from the Start menu, with a browser that only writes down where it is sent."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from tests.promises.kept import RELEASES
from tests.web.serving import environment, submit, visitor

CLUB = {"name": "Morgan", "username": "morgan", "password": "a made-up password"}
CLUB |= {"club-name": "Maple Hill", "club-time_zone": "UTC", "club-sports": "go"}
STARTER = """
import signal, sys, webbrowser
signal.signal(signal.SIGINT, signal.SIG_IGN)  # as in a program that was started in the background
from rankbook.cli import desktop
def write_down(url):
    with open(sys.argv[1], "a") as opened:
        print(url, file=opened)
webbrowser.open = write_down
desktop.start(sys.argv[2:])
"""


@contextmanager
def started(tmp_path, port=0):
    command = [sys.executable, "-c", STARTER, tmp_path / "opened", "--data", tmp_path / "book", "--port", str(port)]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


def opened(tmp_path, process):
    while not ((tmp_path / "opened").exists() and (urls := (tmp_path / "opened").read_text().split())):
        assert process.poll() is None, (tmp_path / "book" / "rankbook.log").read_text()
        time.sleep(0.1)
    return urls


def test_it_opens_the_browser_once_for_each_start_and_is_quit_from_the_page(tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "book" / "desktop.address").write_text("http://127.0.0.1:1/left-by-a-crash/")
    with socket.create_server(("127.0.0.1", 0)) as taken, started(tmp_path, taken.getsockname()[1]) as first:
        (url,) = opened(tmp_path, first)
        with started(tmp_path) as second:
            assert (second.wait(60), opened(tmp_path, first)) == (0, [url, url])
        site, browser = url.partition("/setup/")[0], visitor()
        assert "/first-run/" not in browser.open(f"{site}/setup/start/a-guess/").url
        assert "Quit Rankbook" in submit(browser.open(url).url, CLUB, browser)
        assert browser.open(url).url == f"{site}/"
        token = browser.open(site).read().decode().split('csrfmiddlewaretoken" value="')[1].partition('"')[0]
        assert (
            "has stopped"
            in browser.open(f"{site}/setup/quit/", f"csrfmiddlewaretoken={token}".encode()).read().decode()
        )
        assert first.wait(60) == 0
    assert not (tmp_path / "book" / "desktop.address").exists()


def test_a_failure_to_start_is_put_in_words_and_a_damaged_book_gives_way_to_its_backups(tmp_path):
    (tmp_path / "book" / "backups").mkdir(parents=True)
    shutil.copy(RELEASES / "0.1.0" / "club.backup", tmp_path / "book" / "backups")
    (tmp_path / "book" / "rankbook.sqlite3").write_bytes(b"not a record book" * 100)
    with started(tmp_path) as process:
        assert process.wait(60) == 2
    said = (tmp_path / "book" / "rankbook.log").read_text("utf-8")
    assert ("could not start" in said, "damaged" in said, "Traceback" in said) == (True, True, False)
    (aside,) = (tmp_path / "book" / "backups").glob("*-damaged.sqlite3")
    assert aside.read_bytes() == b"not a record book" * 100
    with started(tmp_path) as process:
        browser = visitor()
        first_page = browser.open(opened(tmp_path, process)[0])
        assert "has backups" in first_page.read().decode()
        assert "restore/?chosen=club.backup" in browser.open(f"{first_page.url}restore/").read().decode()


@pytest.mark.django_db
@pytest.mark.parametrize(("key", "address"), [("", "127.0.0.1"), ("a key", "192.0.2.7")])
def test_nobody_quits_a_server_or_a_laptop_from_elsewhere(owner, settings, key, address):
    settings.DESKTOP_KEY = key
    assert "Quit Rankbook" not in owner.get("/", REMOTE_ADDR=address).text
    assert owner.post("/setup/quit/", REMOTE_ADDR=address).status_code == 404
