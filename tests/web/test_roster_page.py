"""The roster and the rating lists: what they show, narrow to, download and move."""

import csv
import io

import pytest

from rankbook.club.awards import issuing
from rankbook.club.book import households, players
from rankbook.club.book.club import the_club
from rankbook.club.book.models import PlayerRow
from tests.club.awards import spring_cup
from tests.club.book import TEACHER, id_of, load, march, play
from tests.web.people import client_of
from tests.web.queries import queries

pytestmark = pytest.mark.django_db


@pytest.fixture
def school():
    year = the_club().today().year
    rows = (f"Ann,7,Oak,3B,{year - 9},9k", f"Bo,,Oak,3B,{year - 11},15k", "Cy,,Elm,4A,,2d", "=Di,,,,1980,")
    load("name,id,club,class,born,rank\n" + "\n".join(rows))
    play("Ann-Bo 0-1", day=1)
    play("Cy-Bo 0-1", day=8)
    households.set_membership(TEACHER, [id_of("Cy")], "guest", march(1))


def shown(client, **query):
    return " ".join(line.player.name for line, _ in client.get("/players/", query).context["lines"])


def downloaded(client, url, **query):
    text = client.get(url, query | {"download": "csv"}).getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ({}, "=Di Ann Bo"),
        ({"membership": "guest"}, "Cy"),
        ({"school": "Oak", "school_class": "3B", "sort": "-name"}, "Bo Ann"),
        ({"age": "10"}, "Ann"),
        ({"age": "adult"}, "=Di"),
        ({"age": "unknown", "membership": "all"}, "Cy"),
        ({"sort": "-rank", "membership": "all"}, "Cy Ann Bo =Di"),
        ({"sort": "rank"}, "Bo Ann =Di"),
        ({"sort": "-rating-elo"}, "Bo Ann =Di"),
        ({"sort": "-last"}, "Bo Ann =Di"),
        ({"sort": "school", "membership": "all"}, "Cy Ann Bo =Di"),
        ({"sort": "email", "age": "x", "membership": "x"}, "=Di Ann Bo"),
    ],
)
def test_the_roster_narrows_and_sorts_and_downloads_as_it_is_shown(organiser, school, query, names):
    assert shown(organiser, **query) == names
    assert " ".join(row["name"] for row in downloaded(organiser, "/players/", **query)) == names.replace("=", "'=")


def test_a_line_has_todays_figures(organiser, school):
    ann = downloaded(organiser, "/players/", q="ann")[0]
    assert [ann[name] for name in ("id", "club", "rank", "rating_elo", "last_game")] == [
        "7",
        "Oak",
        "9k",
        "1490",
        "2025-03-01",
    ]


def test_a_certificate_is_on_the_roster_once_it_is_issued(organiser):
    event = spring_cup()
    assert {row["certificate"] for row in downloaded(organiser, "/players/")} == {""}
    issued = {row.player.name: str(row.rank) for row in issuing.issue_event(TEACHER, event)}
    assert (
        {it["name"]: it["certificate"] for it in downloaded(organiser, "/players/") if it["certificate"]}
        == issued
        != {}
    )


def test_ages_and_downloads_are_for_organisers_alone(school):
    volunteer = client_of("volunteer")
    assert shown(volunteer, age="10", sort="born") == "=Di Ann Bo" and "1980" not in volunteer.get("/players/").text
    assert {volunteer.get(url, {"download": "csv"}).status_code for url in ("/players/", "/lists/elo/")} == {403}


def test_a_rating_list_has_the_same_filters_and_download(organiser, school):
    def places(**query):
        return [(row["place"], row["name"]) for row in downloaded(organiser, "/lists/elo/", **query)]

    assert places(school="Oak") == [("1", "Bo"), ("2", "Ann")]
    assert (places(age="10"), places(membership="guest")) == ([("1", "Ann")], [("1", "Cy")])
    assert [line.player.name for line in organiser.get("/lists/elo/?age=10").context["shown"].lines] == ["Ann"]


def test_a_class_moves_up_together_but_for_those_unticked(organiser, school):
    offered = organiser.get("/players/move/?school_class=3B").context["form"]["players"].value()
    assert offered == [id_of("Ann"), id_of("Bo")]
    organiser.post("/players/move/?school_class=3B", {"players": offered[:1], "school_class": "4B"})
    organiser.post("/players/move/", {"players": [id_of("Bo"), id_of("=Di")], "status": "left"})
    assert dict(PlayerRow.objects.filter(school="Oak").values_list("name", "school_class")) == {"Ann": "4B", "Bo": "3B"}
    assert shown(organiser, membership="left") == "=Di Bo"
    assert organiser.post("/players/move/", {"players": offered}).context["form"].non_field_errors()


def test_more_players_take_no_more_queries(organiser, school):
    before = queries(organiser, "/players/?sort=-rank")
    for number in range(5):
        players.add_player(TEACHER, f"Extra {number}", school="Oak", rank="20k")
    assert queries(organiser, "/players/?sort=-rank") == before
