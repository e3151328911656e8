"""Starting from the Start menu, with a browser that only writes down where it is sent."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from django.test import Client

from rankbook.club.accounts.models import User
from rankbook.club.accounts.people import add_user
from rankbook.club.book.models import AuditEntry
from tests.promises.kept import RELEASES
from tests.web.serving import environment, submit, visitor

CLUB = {"name": "Morgan", "username": "morgan", "password": "a made-up password"}
CLUB |= {"club-name": "Maple Hill", "club-time_zone": "UTC", "club-sports": "go"}
STARTER = """
import glob, os, signal, sys, webbrowser
signal.signal(signal.SIGINT, signal.SIG_IGN)  # as in a program that was started in the background
from rankbook.cli import desktop
def write_down(url):
    with open(sys.argv[1], "a") as opened:
        print(url, file=opened)
webbrowser.open = write_down
def as_on_windows(event, details):
    if event == "os.rename" and os.path.realpath(details[0]) in map(os.path.realpath, glob.glob("/proc/self/fd/*")):
        raise PermissionError(13, "Sharing violation")
if sys.platform == "linux":
    sys.addaudithook(as_on_windows)
desktop.start(sys.argv[2:])
"""


@contextmanager
def started(tmp_path, *options, port=0):
    command = [sys.executable, "-c", STARTER, tmp_path / "opened", "--data", tmp_path / "book", "--port", str(port)]
    with subprocess.Popen([*command, *options], env=environment(), stderr=subprocess.PIPE, encoding="utf-8") as process:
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
    with socket.create_server(("127.0.0.1", 0)) as taken, started(tmp_path, port=taken.getsockname()[1]) as first:
        (url,) = opened(tmp_path, first)
        with started(tmp_path) as second:
            assert (second.wait(60), opened(tmp_path, first)) == (0, [url, url])
        site, browser = url.partition("/setup/")[0], visitor()
        assert "/first-run/" not in browser.open(f"{site}/setup/start/a-guess/").url
        assert "Quit Rankbook" in submit(browser.open(url).url, CLUB, browser)
        assert browser.open(url).url == f"{site}/"
        with started(tmp_path, "--locked-out") as third:
            assert third.wait(60) == 0
        browser = visitor()
        assert "Quit Rankbook" in submit(opened(tmp_path, first)[2], {"password": "another made-up one"}, browser)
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


LOCKED_OUT, NEW = "/setup/start/a-key/locked-out/", {"password": "another made-up one"}


@pytest.fixture
def morgan(db, settings):
    settings.DESKTOP_KEY = "a-key"
    return add_user(name="Morgan", username="morgan", password=CLUB["password"], role="owner")


def changed():
    return [user.username for user in User.objects.order_by("id") if user.check_password(NEW["password"])]


@pytest.mark.parametrize(("key", "address"), [("", "127.0.0.1"), ("another", "127.0.0.1"), ("a-key", "192.0.2.7")])
def test_a_new_password_needs_both_this_computer_and_the_start_menus_key(morgan, settings, key, address):
    settings.DESKTOP_KEY = key
    for reply in (Client().get(LOCKED_OUT, REMOTE_ADDR=address), Client().post(LOCKED_OUT, NEW, REMOTE_ADDR=address)):
        assert (reply.status_code, reply.url, changed()) == (302, "/", [])


def test_any_owner_and_nobody_else_gets_back_in_and_the_log_says_so(morgan):
    wen = add_user(name="Wen", username="wen", password=CLUB["password"], role="owner")
    ida = add_user(name="Ida", username="ida", password=CLUB["password"], role="organiser")
    (phone := Client()).force_login(wen)
    assert Client().get(LOCKED_OUT, {"owner": ida.pk}).context["owner"] == morgan
    assert Client().post(LOCKED_OUT, {"password": "short"}).context["form"].errors
    assert Client().post(f"{LOCKED_OUT}?owner={wen.pk}", NEW).wsgi_request.user == wen
    assert (changed(), phone.get("/").status_code) == (["wen"], 302)
    assert AuditEntry.objects.get(action="accounts.person_let_back_in").subject == wen.pk


@pytest.mark.parametrize(("ticked", "next_page"), [({}, "/account/sign-in/code/"), ({"lost_phone": "on"}, "/")])
def test_a_second_factor_stays_unless_the_owner_has_lost_it_too(morgan, ticked, next_page):
    User.objects.update(totp_secret="A" * 32)
    assert (Client().post(LOCKED_OUT, NEW | ticked).url, changed()) == (next_page, ["morgan"])


def test_a_book_with_no_owner_yet_is_set_up_instead(db, settings):
    settings.DESKTOP_KEY = "a-key"
    assert "/first-run/" in Client().get(LOCKED_OUT).url
