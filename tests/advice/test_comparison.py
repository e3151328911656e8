"""Schools compared by the games between them, and what a single event can say. Nobody here is an anchor."""

from datetime import date

import pytest

from rankbook.analysis.advice.comparison import compare_groups
from rankbook.analysis.advice.evidence import Evidence
from rankbook.analysis.simulation.school import Programme
from rankbook.club.book.households import set_membership
from rankbook.club.book.models import Status
from rankbook.club.book.raising import raise_rank
from rankbook.model.ranks import Rank
from rankbook.rulebooks import load_rulebook
from tests.advice.schools import HEADER, imported, match, pupils
from tests.club.book import TEACHER, id_of
from tests.web.people import client_of

LEVEL = match("Ash", "Box", 5) + match("Ash", "Elm", 5) + match("Box", "Elm", 5)
OAK_LOSES = LEVEL + "".join(match("Oak", other, 2) for other in ("Ash", "Box", "Elm"))


def advised(cli, games):
    players = pupils("Ash", "Box", "Elm", "Oak")
    return cli.json("advise", cli.file("games.csv", HEADER + games), "--players", cli.file("players.csv", players))


def findings(cli, games):
    return {line["name"]: line["finding"] for line in advised(cli, games)["comparison"]}


def test_the_school_that_loses_at_equal_ranks_is_named_and_the_rest_do_not_look_low(cli):
    oak, *rest = advised(cli, OAK_LOSES)["comparison"]
    assert (oak["name"], oak["finding"]) == ("Oak", "above")
    assert (oak["games"], oak["wins"], oak["expected_wins"]) == (150, 30, 75)
    # Odds of four to one are 1.39 in log-odds, or 6.3 ranks, and the prior takes a little off.
    assert oak["low"] < 5.5 < oak["difference"] < 6.3 < oak["high"]
    assert [(line["finding"], line["difference"]) for line in rest] == [("in-line", 0)] * 3


def test_a_school_that_wins_stands_below(cli):
    games = LEVEL + "".join(match("Oak", other, 8) for other in ("Ash", "Box", "Elm"))
    assert findings(cli, games) == {"Oak": "below", "Ash": "in-line", "Box": "in-line", "Elm": "in-line"}


def test_two_schools_are_each_other_s_yardstick_and_those_that_never_met_are_not(cli):
    games = match("Oak", "Ash", 1) + match("Box", "Elm", 5)
    assert findings(cli, games) == {"Oak": "above", "Ash": "below", "Box": "in-line", "Elm": "in-line"}


@pytest.mark.parametrize("board", ["18k,12k,,", "12k,12k,6,0.5"], ids=["ranks", "handicap"])
def test_losses_that_the_ranks_or_the_handicap_explain_name_nobody(cli, board):
    compared = advised(cli, match("Oak", "Ash", 2, board=board))["comparison"]
    assert [line["difference"] for line in compared] == pytest.approx([0, 0], abs=1)


def test_a_few_children_s_many_games_are_not_taken_for_their_school_s(cli):
    games = "".join(match("Oak", "Ash", 3, children=3) for _ in range(10))
    assert findings(cli, games)["Oak"] == "unsure"


@pytest.mark.parametrize("games", [match("Oak", "Oak", 2), match("Oak", "Ash", 0, children=2)], ids=["closed", "two"])
def test_a_closed_or_tiny_school_is_not_compared(cli, games):
    assert findings(cli, games) == {}


def test_a_school_that_has_mended_its_ranks_is_no_longer_named(cli):
    assert findings(cli, match("Oak", "Ash", 0, day="2023-09-01") + match("Oak", "Ash", 5))["Oak"] == "in-line"


@pytest.mark.parametrize("busy", ["Cedar", None])
def test_in_a_simulated_programme_only_the_busy_school_is_named(busy):
    programme = Programme(load_rulebook("cga"), 1, busy, children_each=12).play()
    compared = compare_groups(Evidence(programme.record, [], date(2032, 2, 1), {}), programme.schools)
    assert {group.name: group.finding for group in compared if group.named} == ({busy: "above"} if busy else {})


def event(*results, board="12k,12k,,", name="Cup", day="2025-03-01"):
    return "".join(f"{day},{name},Oak 0,Ash {n},{result},{board}\n" for n, result in enumerate(results))


@pytest.mark.parametrize(
    ("games", "check"),
    [
        (event(*["1-0"] * 5), "too-low"),
        (event(*["0-1"] * 5), "too-high"),
        (event(*["1-0"] * 4, "0-1"), None),
        (event(*["1-0"] * 4, "+/-"), None),
        (event(*["1-0"] * 5, board="12k,16k,,"), None),
        (event(*["1-0"] * 4, "0-1", board="12k,4k,,"), "too-low"),
        (event(*["1-0"] * 5) + event("1-0", "0-1", name="Later", day="2025-06-01"), None),
    ],
    ids=["all won", "all lost", "one lost", "a forfeit", "weaker opponents", "stronger opponents", "outdated"],
)
def test_one_event_marks_those_who_won_or_lost_clearly_and_flags_nobody(cli, games, check):
    children = advised(cli, games)["players"]
    assert {line["name"]: line["entry_check"] for line in children if line["entry_check"]} == (
        {"Oak 0": check} if check else {}
    )
    assert not any(line["flags"] or line["sure"] for line in children)


@pytest.mark.django_db
def test_the_pages_name_the_school_to_organisers_alone(tmp_path):
    imported(tmp_path, HEADER + OAK_LOSES, pupils("Ash", "Box", "Elm", "Oak"))
    client = client_of("organiser")
    assert "<b>Oak</b></a>: Their ranks stand about" in client.get("/advice/").text
    ((_, drawn),) = client.get("/advice/schools/").context["kinds"]
    assert [each.figure[:2] for each in drawn] == ["+6", "0", "0", "0"]
    assert client_of("volunteer").get("/advice/schools/").status_code == 403


@pytest.mark.django_db
def test_a_guest_is_listed_only_when_searched_for(tmp_path):
    imported(tmp_path, HEADER + event("1-0"), pupils("Ash", "Oak"))
    set_membership(TEACHER, [id_of("Ash 0")], Status.GUEST)
    client = client_of("organiser")
    assert [">Ash 0<" in client.get(url).text for url in ("/advice/", "/advice/?q=ash")] == [False, True]


@pytest.mark.django_db
def test_a_clear_winner_comes_first_until_the_teacher_raises_them(tmp_path):
    imported(tmp_path, HEADER + event(*["1-0"] * 5), pupils("Ash", "Oak"))
    client = client_of("organiser")
    page = client.get("/advice/")
    assert (page.context["page"][0].player.name, page.context["counts"]["look"]) == ("Oak 0", 1)
    assert "/advice/schools/" not in page.text
    raise_rank(TEACHER, id_of("Oak 0"), Rank.parse("5k"), why="Won every game")
    assert client.get("/advice/").context["counts"]["look"] == 0
