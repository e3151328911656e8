import io
import zipfile

import pytest
from django.test import Client

from rankbook.club.accounts.links import first_run_link
from rankbook.club.accounts.models import User
from rankbook.club.book.club import the_club
from rankbook.club.book.lists import editions_of
from rankbook.club.book.models import RatingList
from rankbook.club.book.ratings import listings
from tests.club.book import id_of, play, table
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
        ("elo", "Elo (Go)", "go"),
        ("igs", "Server ranks", "go"),
        ("sca", "Academy ratings", "chess"),
        ("elo-chess", "Elo (Chess)", "chess"),
    ]


def test_a_chess_club_gets_nothing_of_go():
    set_up({"club-sports": ["chess"], "chess": ["sca"]})
    assert (lists(), editions_of(None)) == ([("sca", "Academy ratings", "chess"), ("elo", "Elo", "")], [])


def test_the_elo_list_stays_and_pages_open_on_the_list_that_the_club_chose():
    play("Ann-Bo 1-0")  # with no ranks, so only Elo rates it
    owner = set_up({"club-sports": ["go"], "go": ["igs"]}).client
    assert [each.rating_list.slug for each in owner.get("/").context["summaries"]] == ["igs", "elo"]
    assert [each.slug for each in owner.get(f"/players/{id_of('Ann')}/").context["lists"]] == ["igs", "elo"]
    assert table() == {"Ann": 1510, "Bo": 1490}


def test_glicko_shows_go_ranks_for_go_alone():
    set_up({"go": ["glicko2"], "chess": ["glicko2"]})
    play("Ann-Bo 1-0")
    ranked = {each.sport: bool(listings(each)[id_of("Ann")].rank) for each in RatingList.objects.filter(chosen=True)}
    assert ranked == {"go": True, "chess": False}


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
    owner.post("/setup/", {"name": "Birch Club", "sports": ["go"], "time_zone": "Europe/Paris", "language": "fr"})
    assert the_club().language == "fr"
    owner.post("/setup/certificate-rules/", {"rules": "cga-tables"})
    assert (the_club().name, the_club().given_first, editions_of(None)[0].name) == ("Birch Club", False, "cga-tables")


def test_the_owner_downloads_a_backup_that_holds_the_games(owner):
    play("Ann-Bo 1-0")
    reply = owner.post("/setup/backup/")
    with zipfile.ZipFile(io.BytesIO(reply.getvalue())) as archive:
        assert b"Ann" in archive.read("book_playerrow.jsonl") and b"1-0" in archive.read("book_gamerow.jsonl")
