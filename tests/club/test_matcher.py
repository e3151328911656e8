from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rankbook.club.book import merging, players
from rankbook.club.book.matching.answers import remember
from rankbook.club.book.matching.directory import Directory, add_missing_keys
from rankbook.club.book.matching.matcher import LEAVE_OUT, Asking, match_player, match_players
from rankbook.club.book.models.players import LookupKey
from rankbook.club.book.operation import operation
from rankbook.model.players import Player
from rankbook.model.ranks import Rank
from tests.club.book import TEACHER, load

pytestmark = pytest.mark.django_db


def line(name="Mei Lin", rank=None, **details):
    return Player(name, rank=rank and Rank.parse(rank), **details)


def told(match):
    return f"{match.verdict} {match.ground}"


@pytest.fixture
def mei():
    details = {"school": "Maple School", "born": "2015", "rank": "25k", "aga_id": "71", "native_name": "林梅"}
    return players.add_player(TEACHER, "Mei Lin", **details).id


@pytest.mark.parametrize(
    ("written", "asked", "unasked"),
    [
        (line(), "same name", "same name"),
        (line("MEI  LIN", "20k", club="Mapl", born="2015-04-01"), "same name", "same name"),
        (line("林 梅"), "same name", "same name"),
        (line("Lin, Mei"), "same reordered", "same reordered"),
        (line(aga_id="071", club="Oak", born="2011"), "same number", "same number"),
        (line("Mei Y. Lin", aga_id="71"), "same number", "same number"),
        (line("Bo Lin", aga_id="71"), "ask conflict", "same conflict"),
        (line("Bo Wu", aga_id="71"), "ask conflict", "new unknown"),
        (line(club="Oak"), "ask conflict", "same conflict"),
        (line(born="2011"), "ask conflict", "same conflict"),
        (line(rank="8k"), "ask conflict", "same conflict"),
        (line(aga_id="72"), "ask conflict", "new unknown"),
        (line(club="Oak", born="2011"), "ask conflict", "ask conflict"),
        (line("Mei Linn"), "new near", "new near"),
        (line("Meilin"), "new near", "new near"),
        (line("Bo Lin"), "new unknown", "new unknown"),
    ],
)
def test_same_new_or_ask(mei, written, asked, unasked):
    assert [told(match_player(written, asking=who)) for who in (Asking.TEACHER, Asking.NOBODY)] == [asked, unasked]


def test_the_callers_word_settles_even_an_implausible_conflict(mei):
    assert match_player(line(club="Oak", born="2011"), asking=Asking.SAME_CHILD).player == mei


def test_namesakes_are_told_apart_by_whatever_the_line_gives(mei):
    other = players.add_player(TEACHER, "Mei Lin", number="9", school="Oak", rank="8k").id
    lines = [line(club="Oak"), line(rank="24k"), line(id="9"), line(born="2015"), line()]
    assert [match_player(it).player for it in lines] == [other, mei, other, mei, None]
    assert told(match_player(line(), asking=Asking.SAME_CHILD)) == "ask several"


def test_two_lines_never_get_one_player(mei):
    found = match_players({1: line(rank="8k", club="Oak"), 2: line(rank="25k")}, only_a_list=True)
    assert [(told(it), it.player) for it in found.values()] == [("new unknown", None), ("same name", mei)]
    assert {told(it) for it in match_players({1: line(rank="24k"), 2: line(rank="25k")}).values()} == {"ask several"}


def test_a_line_that_may_repeat_another_is_asked_about():
    lines = {1: line(rank="15k"), 2: line(rank="14k", club="Oak"), 3: line(rank="2d")}
    assert [it.verdict for it in match_players(lines, only_a_list=True).values()] == ["new", "ask", "new"]
    assert match_players(lines, {2: LEAVE_OUT}, only_a_list=True)[2].verdict == "left_out"


def test_a_bare_name_in_a_file_of_strangers_is_asked_about(mei):
    strangers = {n: line(f"Visitor {n}") for n in range(1, 8)}
    doors = [
        (line(), {}),
        (line(club="Maple"), {}),
        (line(), {"only_a_list": True}),
        (line(), {"asking": Asking.NOBODY}),
    ]
    found = [told(match_players({0: written, **strangers}, **how)[0]) for written, how in doors]
    assert found == ["ask among_strangers", "same name", "same name", "same name"]


def answer(written, player, context=""):
    with operation(TEACHER) as op:
        remember(op, match_players({0: written}, {0: player}), {0: player}, context)


def test_an_answer_is_remembered_but_vouches_for_no_other_rank(mei):
    written = line("May Lin", "8k", club="Oak")
    answer(written, mei)
    assert (told(found := match_player(written)), found.player) == ("same remembered", mei)
    assert told(match_player(replace(written, rank=Rank.parse("22k")))) == "same remembered"
    assert told(match_player(replace(written, rank=Rank.parse("3d")))) == "ask conflict"


def test_a_choice_among_namesakes_holds_only_for_the_file_that_was_asked_about(mei):
    players.add_player(TEACHER, "Mei Lin", number="9")
    answer(line(), mei, "spring")
    assert [match_players({0: line()}, context=it)[0].player for it in ("spring", "autumn", "")] == [mei, None, None]


def test_a_new_name_and_a_merged_records_name_are_found(mei):
    players.edit_player(TEACHER, mei, name="Mei Lin-Ash")
    merging.merge_players(TEACHER, players.add_player(TEACHER, "M. Ash").id, into=mei)
    assert {match_player(line(name)).player for name in ("Mei Lin", "Mei Lin-Ash", "M. Ash")} == {mei}


def test_a_restored_book_gets_its_keys_again(mei):
    LookupKey.objects.all().delete()
    add_missing_keys()
    assert match_player(line()).player == mei


def test_the_cost_follows_the_lines_and_not_the_book():
    load("name\n" + "\n".join(f"Child {n}" for n in range(700)))

    def queries(count):
        with CaptureQueriesContext(connection) as made:
            found = match_players({n: line(f"Child {n}") for n in range(count)})
        assert all(match.player for match in found.values())
        return len(made)

    assert queries(600) == queries(2) <= 15
    assert len(Directory([line("Child 7")], "").known) == 1
