import io
import re
import zipfile

import pytest
from django.test import Client
from django.utils.html import strip_tags

from rankbook.club.accounts.links import first_run_link
from rankbook.club.accounts.models import User
from rankbook.club.book.club import the_club
from rankbook.club.book.lists import editions_of
from rankbook.club.book.models import RatingList
from tests.club.book import id_of, load, play, table
from tests.web.people import PASSWORD

pytestmark = pytest.mark.django_db
FORM = {
    "name": "Olive Owner",
    "username": "olive",
    "password": PASSWORD,
    "club-name": "Maple Club",
    "club-sports": ["go", "chess"],
    "club-time_zone": "Asia/Shanghai",
    "club-kind": "go-school",
}
GO_WORDS = r"kyu|dan|komi|handicaps?|\d+k|SGF|EGD"
SCHOOL_WORDS = "(?i:child|children|families|household|teacher|parents|student|schools?)"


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
    assert lists() == [("strength", "Strength", "go"), ("sca", "Academy ratings", "chess"), ("elo", "Elo", "")]


@pytest.mark.parametrize(
    ("kind", "sports", "slug", "menu", "beside_players"),
    [
        ("go-school", [], "strength", ["Certificates"], ["Players", "Family links", "Advice"]),
        ("chess-academy", [], "sca", ["Certificates"], ["Players", "Family links"]),
        ("adult-club", ["go"], "strength", ["Ladders"], []),
        ("adult-club", ["chess"], "elo", ["Ladders"], []),
        ("game-server", ["go"], "igs", ["Ladders"], []),
        ("game-server", ["chess"], "glicko2", ["Ladders"], []),
    ],
)
def test_each_kind_of_club_gets_one_list_and_only_the_pages_that_it_uses(kind, sports, slug, menu, beside_players):
    owner = set_up({"club-kind": kind, "club-sports": sports}).client
    assert [each.rating_list.slug for each in owner.get("/lists/").context["summaries"]] == [slug]
    shown = owner.get("/players/").context["menu"]
    assert [link.label for link in shown.entries] == ["Home", "Events", "Players", "Ratings", *menu, "Settings"]
    assert [link.label for link in shown.pages] == beside_players
    assert bool(editions_of(None)) == (kind == "go-school")


@pytest.mark.parametrize(
    ("kind", "sport", "foreign"),
    [
        ("chess-academy", "chess", GO_WORDS),
        ("adult-club", "chess", f"{GO_WORDS}|{SCHOOL_WORDS}"),
        ("game-server", "go", SCHOOL_WORDS),
    ],
    ids=["chess-academy", "adult-club", "game-server"],
)
def test_a_club_meets_no_other_kinds_words(kind, sport, foreign):
    owner = set_up({"club-kind": kind, "club-sports": [sport]}).client
    load("date,white,black,result\n2025-03-01,Ann,Bo,1-0\n", sport=sport)
    paths = ["/players/", "/players/new/", f"/players/{id_of('Ann')}/", "/events/new/", "/imports/", "/publishing/"]
    for path in [*paths, "/events/new/academy/" if sport == "chess" else "/tokens/"]:
        reply = owner.get(path)
        assert (reply.status_code, re.findall(rf"\b(?:{foreign})\b", strip_tags(reply.text))) == (200, []), path
    assert owner.post("/players/new/", {"name": "Cy Cole", "another": "yes"}).status_code == 302


def test_the_elo_list_stays_for_the_api_and_is_not_shown():
    play("Ann-Bo 1-0")
    owner = set_up({"club-sports": ["go"]}).client
    assert [each.rating_list.slug for each in owner.get("/").context["summaries"]] == ["strength"]
    assert [each.slug for each in owner.get(f"/players/{id_of('Ann')}/").context["lists"]] == ["strength"]
    assert table() == {"Ann": 1510, "Bo": 1490}


def test_a_stranger_on_the_network_cannot_become_the_owner():
    secret, spare = first_run_link(), first_run_link()
    assert secret not in Client().get("/", follow=True).text
    assert (set_up(secret="guess").status_code, User.objects.count()) == (400, 0)
    set_up(secret=secret)
    assert (set_up({"username": "second"}, spare).status_code, User.objects.count()) == (400, 1)


def test_a_refused_form_keeps_what_was_typed_and_the_link():
    secret = first_run_link()
    text = set_up({"club-kind": "adult-club", "club-sports": []}, secret).text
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
