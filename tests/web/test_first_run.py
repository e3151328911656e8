import io
import zipfile

import pytest
from django.test import Client

from rankbook.club.accounts.links import first_run_link
from rankbook.club.accounts.models import User
from rankbook.club.book.club import the_club
from rankbook.club.book.lists import editions_of
from rankbook.club.book.models import RatingList
from tests.club.book import play
from tests.web.people import PASSWORD

pytestmark = pytest.mark.django_db
FORM = {
    "name": "Olive Owner",
    "username": "olive",
    "password": PASSWORD,
    "club-name": "Maple Club",
    "club-sports": ["go", "chess"],
    "club-time_zone": "Asia/Shanghai",
    "go": ["igs", "elo"],
    "chess": ["sca", "elo"],
    "certificates": "cga",
}


def set_up(changes=None, secret=None):
    return Client().post(f"/setup/first-run/{secret or first_run_link()}/", FORM | (changes or {}))


def lists():
    return list(RatingList.objects.values_list("slug", "name", "sport"))


def test_the_link_makes_the_owner_the_club_and_its_lists():
    assert "Maple Club" in set_up().client.get("/").text
    assert (User.objects.get().role, the_club().time_zone, editions_of(None)[0].name) == (
        "owner",
        "Asia/Shanghai",
        "cga",
    )
    assert lists() == [
        ("igs", "Server ranks", "go"),
        ("elo", "Elo (Go)", "go"),
        ("sca", "Academy ratings", "chess"),
        ("elo-chess", "Elo (Chess)", "chess"),
    ]


def test_a_chess_club_gets_nothing_of_go():
    set_up({"club-sports": ["chess"], "chess": ["sca"]})
    assert (lists(), editions_of(None)) == ([("sca", "Academy ratings", "chess")], [])


def test_a_list_that_is_in_use_already_stays():
    play("Ann-Bo 1-0")
    set_up({"club-sports": ["chess"]})
    assert lists() == [("elo", "Elo", ""), ("sca", "Academy ratings", "chess")]


def test_a_stranger_on_the_network_cannot_become_the_owner():
    secret, spare = first_run_link(), first_run_link()
    assert secret not in Client().get("/", follow=True).text
    assert (set_up(secret="guess").status_code, User.objects.count()) == (400, 0)
    set_up(secret=secret)
    assert (set_up({"username": "second"}, spare).status_code, User.objects.count()) == (400, 1)


def test_a_refused_form_keeps_what_was_typed_and_the_link():
    secret = first_run_link()
    text = set_up({"club-sports": []}, secret).text
    assert "Choose Go, chess or both" in text and 'value="Maple Club"' in text and 'Asia/Shanghai" selected' in text
    assert set_up(secret=secret).status_code == 302


def test_the_owner_changes_the_settings_later(owner):
    owner.post("/setup/", {"name": "Birch Club", "sports": ["go"], "time_zone": "Europe/Paris"})
    owner.post("/setup/certificate-rules/", {"rules": "cga-tables"})
    assert (the_club().name, the_club().given_first, editions_of(None)[0].name) == ("Birch Club", False, "cga-tables")


def test_the_owner_downloads_a_backup_that_holds_the_games(owner):
    play("Ann-Bo 1-0")
    reply = owner.post("/setup/backup/")
    with zipfile.ZipFile(io.BytesIO(reply.getvalue())) as archive:
        assert b"Ann" in archive.read("book_playerrow.jsonl") and b"1-0" in archive.read("book_gamerow.jsonl")
