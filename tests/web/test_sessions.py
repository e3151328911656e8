"""Sessions, new passwords, and what the server logs."""

import logging
import zipfile
from datetime import timedelta
from io import BytesIO

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from rankbook.club.book.club import edit_club
from rankbook.web.hosting import hosted_settings
from rankbook.web.shell.logs import WithoutSecrets
from tests.club.book import TEACHER
from tests.web.people import PASSWORD, client_of, person

pytestmark = pytest.mark.django_db
COOKIE = "rankbook_session"


def sign_in(client, username="owner", password=PASSWORD):
    client.post("/account/sign-in/", {"username": username, "password": password})
    return client


def is_signed_in(key):
    return Client(headers={"Cookie": f"{COOKIE}={key}"}).get("/").status_code == 200


def test_each_sign_in_takes_a_new_key_and_signing_out_ends_it(owner):
    first = owner.cookies[COOKIE].value
    assert is_signed_in(first)
    second = sign_in(owner).cookies[COOKIE].value
    assert [is_signed_in(first), is_signed_in(second)] == [False, True]
    owner.post("/account/sign-out/")
    assert not is_signed_in(second)


def test_a_session_ends_two_weeks_after_the_sign_in_however_it_is_used(owner, monkeypatch):
    start = timezone.now()
    sign_in(owner)
    monkeypatch.setattr(timezone, "now", lambda: start + timedelta(days=13))
    owner.post("/account/", {"current": PASSWORD, "password": "four quite new words"})
    assert owner.get("/").status_code == 200
    monkeypatch.setattr(timezone, "now", lambda: start + timedelta(days=14, minutes=1))
    assert owner.get("/").status_code == 302


def test_somebody_who_comes_back_does_not_get_their_old_sessions_back(owner, organiser):
    for active in ({}, {"active": "on"}):
        owner.post(f"/people/{person('organiser').pk}/", {"role": "organiser", **active})
    assert organiser.get("/").status_code == 302
    assert sign_in(organiser, "organiser").get("/").status_code == 200


def test_the_owner_signs_a_lost_phone_out_and_nobody_else(owner, organiser):
    lost = client_of("owner")
    owner.post(f"/people/{person('owner').pk}/sign-out/")
    assert [client.get("/").status_code for client in (owner, lost, organiser)] == [200, 302, 200]


def test_a_backup_signs_nobody_in(owner):
    with zipfile.ZipFile(BytesIO(owner.post("/setup/backup/").getvalue())) as backup:
        everything = b"".join(map(backup.read, backup.namelist())).decode()
    assert "Owner Example" in everything and Session.objects.get().session_key not in everything


def test_behind_https_the_cookies_are_the_hosts_alone(settings, monkeypatch):
    monkeypatch.setenv("RANKBOOK_URL", "https://testserver")
    for name, value in hosted_settings().items():
        setattr(settings, name, value)
    form = {"username": person("owner").username, "password": PASSWORD}
    cookies = Client().post("/account/sign-in/", form, secure=True).cookies
    assert set(cookies) == {"__Host-rankbook_session", "__Host-rankbook_csrf"}
    flags = {(it["secure"], it["httponly"], it["samesite"], it["path"], it["domain"]) for it in cookies.values()}
    assert flags == {(True, True, "Lax", "/", "")}


@pytest.mark.parametrize(
    ("password", "taken"),
    [
        ("MapleHill2026!", False),
        ("owner example", False),
        ("Rankbook-123", False),
        ("maple syrup on the hill", True),
        ("q7!Zr-2x", True),
        ("围棋很好玩的游戏呀", True),
    ],
)
def test_a_password_is_more_than_a_name_and_a_year(owner, password, taken):
    edit_club(TEACHER, name="Maple Hill Go")
    reply = owner.post("/account/", {"current": PASSWORD, "password": password})
    assert (reply.status_code == 302, "too easy to guess" not in reply.text) == (taken, taken)


def test_a_public_server_logs_sign_ins_and_refusals_by_number(monkeypatch, caplog):
    number, client = person("player").pk, Client()
    sign_in(client, "player", "wrong")
    monkeypatch.setenv("RANKBOOK_URL", "http://testserver")
    sign_in(client, "a password in the wrong field")
    sign_in(client, "player", "wrong")
    sign_in(client, "player").get("/people/")
    client.post("/account/sign-out/")
    client.get("/api/v1/players", headers={"Authorization": "Bearer wrong"})
    assert [record.getMessage() for record in caplog.records if record.name == "rankbook.security"] == [
        f"security={event} account={account} address=127.0.0.1 route={route}"
        for event, account, route in [
            ("wrong-password", "-", "account:sign-in"),
            ("wrong-password", number, "account:sign-in"),
            ("signed-in", number, "account:sign-in"),
            ("refused", number, "users:index"),
            ("signed-out", number, "account:sign-out"),
            ("refused", "-", "api:list_players"),
        ]
    ]


def test_a_bug_is_logged_with_its_place_but_no_name_or_secret(caplog):
    name, secret = "Annie Quillfeather", "k" * 22
    try:
        try:
            {}[name]
        except KeyError as error:
            raise ValueError(name) from error
    except ValueError:
        logging.getLogger("django.request").exception("Failed: '/hall/%s'", secret)
    logged = WithoutSecrets().format(logging.makeLogRecord(vars(caplog.records[0]) | {"exc_text": None}))
    assert all(part in logged for part in ("/hall/…", "KeyError", "ValueError", "{}[name]", "test_sessions.py"))
    assert name not in logged and secret not in logged
