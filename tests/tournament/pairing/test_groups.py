from dataclasses import replace

import pytest

from rankbook.model.reasons import Refusal
from rankbook.tournament.pairing import pair
from rankbook.tournament.sections import in_sections
from rankbook.tournament.systems.groups import champions_record, usual_rules, with_novices_apart
from rankbook.wording import say
from tests.said import Said, says
from tests.tournament.builders import chart, games_of, played, table_of, who


def test_round_one_goes_by_closeness_of_rank_within_the_group():
    event = played(players="Ann 16k, Bo 20k, Cy 17k, Di 19k, Ed 15k, Flo 11k", rounds=1)
    assert games_of(event, pair(event)) == {"Ann Cy", "Bo Di", "Ed Flo"}


def test_wins_come_before_rank():
    event = played("Ann-Bo 1-0, Cy-Di 0-1", players="Ann 16k, Bo 20k, Cy 16k, Di 20k", rounds=2)
    draw = pair(event)
    assert chart(event, draw) == ["Ann-Di", "Cy-Bo"]
    assert says(
        draw.tables[0].reason, "pairing.same_group_and_wins", group="20k–16k", score=Said("pairing.wins", count=1)
    )


def test_an_odd_group_pairs_one_child_up_with_the_nearest_rank_at_the_rulebooks_handicap():
    event = played(players="Ann 6k, Bo 7k, Cy 9k, Mei 12k, Ed 14k, Flo 15k", rounds=1)
    table = table_of(event, pair(event), "Mei")
    assert (event.name(table.white), event.name(table.black), table.handicap, table.komi) == ("Cy", "Mei", 2, 0.5)
    assert says(
        table.reason,
        Said("pairing.up_odd", name="Mei", group="15k–11k") + Said("pairing.host_nearest", name="Cy", group="10k–6k"),
    )


def test_children_of_equal_rank_take_turns_to_be_paired_up():
    players = "Ann 10k, Bo 10k, Cy 10k, Di 11k, Ed 11k, Flo 11k"
    event = played("Ann-Di 1/2-1/2, Bo-Cy 1/2-1/2, Ed-Flo 1/2-1/2", players=players, rounds=2)
    assert games_of(event, pair(event)) & {"Ann Ed", "Ann Flo", "Bo Di", "Cy Di"} == set()


def test_a_group_too_small_for_the_rounds_pairs_into_its_neighbour():
    event = played("Ann-Bo 1-0, Cy-Di 1-0, Ed-Flo 1-0", players="Ann 2d, Bo 1d, Cy 1k, Di 2k, Ed 18k, Flo 18k")
    event = event.with_setup(rounds=2)
    assert says(table_of(event, pair(event), "Ann").reason, "pairing.up_small", count=2)


def test_the_bye_stays_in_the_odd_group_and_away_from_the_champions():
    event = played(players="Ann 2d, Bo 1d, Cy 1d, Di 1k, Ed 3k, Flo 18k, Gus 19k", rounds=1)
    assert chart(event, pair(event))[-1] in ("Ed bye", "Gus bye")
    event = played(players="Ann 6k, Bo 7k, Cy 9k, Di 18k, Ed 19k", rounds=1)
    assert chart(event, pair(event))[-1] == "Cy bye"


def test_a_child_who_has_just_arrived_does_not_get_the_bye():
    event = played("Ann-Bo 1-0, Cy-Di 1-0", players="Ann 18k, Bo 18k, Cy 18k, Di 19k, Late 20k", rounds=2)
    assert chart(event, pair(event))[-1] == "Di bye"


def test_siblings_and_then_schoolmates_are_kept_apart():
    event = played(players="Ann 18k household=Li, Bo 18k household=Li, Cy 19k club=N, Di 19k club=N", rounds=1)
    assert games_of(event, pair(event)) & {"Ann Bo", "Cy Di"} == set()
    players = "Ann 18k household=Li club=N, Bo 18k household=Li club=S, Cy 18k club=N, Di 18k club=N"
    event = played(players=players, rounds=1)
    assert "Ann Bo" not in games_of(event, pair(event))


def test_novices_play_even_on_their_own_board_and_take_three_stones_when_paired_up():
    event = played(players="Ann 20k, Bo 22k, Cy 30k, Di 35k", rounds=1, novice_size=13)
    assert [(t.handicap, t.komi, t.size) for t in pair(event).tables] == [(3, 0.5, 19), (0, 7.5, 13)]


def test_novices_on_their_own_have_their_own_bye():
    event = played(players="Ann 20k, Bo 19k, Cy 18k, Di 22k, Ed 30k, Flo 35k", rounds=1)
    event = with_novices_apart(event, usual_rules())
    draw = pair(event)
    assert (games_of(event, draw), chart(event, draw)[2:]) == ({"Bo Cy", "Di Ed"}, ["Ann bye", "Flo bye"])


def test_champions_play_at_full_handicap_or_as_the_schools_rulebook_says():
    event = played(players="Ann 1d, Bo 4d", rounds=1)
    assert (chart(event, pair(event)), pair(event).tables[0].handicap) == (["Bo-Ann"], 3)
    rules = replace(usual_rules(), handicap=replace(usual_rules().handicap, most_stones=2))
    assert pair(event, rules=rules).tables[0].handicap == 2


def test_the_champions_export_has_their_played_games_and_no_others():
    event = played(
        "Ann-Bo 1-0, Cy-Di 1-0, Ed bye", "Ann-Cy 0-1, Bo-Di +/-", players="Ann 2d, Bo 1d, Cy 1k, Di 3k, Ed 1d"
    )
    record = champions_record(event)
    assert [[record.players[player].name for player in game.players] for game in record.games] == [
        ["Ann", "Bo"],
        ["Ann", "Cy"],
    ]
    with pytest.raises(Refusal, match="no_champions"):
        champions_record(played("Ann-Bo 1-0", players="Ann 1k, Bo 2k"))


def test_sections_are_filled_by_list_and_then_by_their_names():
    event = played(players="Ann 1300, Bo 1500, Cy, Di 1200")
    entries = in_sections(event, {"U1400": [], "Open": [], "Guests": [who(event, "Di")]}).entries
    assert [entry.section for entry in entries.values()] == ["U1400", "Open", "U1400", "Guests"]
    with pytest.raises(Refusal) as refused:
        in_sections(event, {"U1400": []})
    assert says(refused.value, "pairing.no_section", names=("Bo",))


def test_the_child_paired_up_meets_the_nearest_rank_until_that_has_had_two_such_games():
    players = "Ann 8k, Bo 9k, Cy 9k, Di 9k, Near 10k, Ed 11k, Flo 11k, Gus 11k, Hal 11k, Ivy 11k"
    rounds = "Near-Ed 1-0, Ann-Bo 1-0, Cy-Di 1-0, Flo-Gus 0-1, Hal-Ivy 1-0", "Near-Flo 1-0, Ann-Cy 1-0, Bo-Di 1-0"
    event = played(rounds[0], players=players, rounds=2)
    assert says(table_of(event, pair(event), "Near").reason, "pairing.host_nearest", name="Near", group="10k–6k")
    event = played(*rounds, players=players, rounds=3)
    draw = pair(event)
    assert says(table_of(event, draw, "Near").reason, "pairing.same_group_and_wins", group="10k–6k")
    assert any(says(table.reason, "pairing.host_next", group="10k–6k") for table in draw.tables)


def test_unequal_wins_are_put_down_to_an_odd_number_or_to_players_kept_apart():
    event = played("A-B 1-0, C-D 1-0, E-F 1-0", players=", ".join(f"{name} 18k" for name in "ABCDEF"), rounds=2)
    (uneven,) = (why for table in pair(event).tables if "0 wins. " in (why := say(table.reason)))
    assert says(uneven, "pairing.wins_odd", score=Said("pairing.wins", count=1))
    event = played("A-B 1-0, C-D 1-0", players="A 18k household=Li, B 18k, C 18k household=Li, D 18k", rounds=2)
    assert says(pair(event).tables[0].reason, "pairing.no_closer")


def test_the_bye_says_why_those_with_fewer_wins_were_passed_over():
    players = ", ".join(f"{name} 18k" for name in "ABCDE")
    event = played("A-B 1-0, C-D 1-0, E bye", players=players, rounds=2)
    assert says(pair(event).byes[0].reason, "pairing.bye_group_fewest", group="20k–16k")
    event = played("A-B 1/2-1/2, C-D 1/2-1/2", players=players, rounds=2)
    assert says(pair(event).byes[0].reason, "pairing.bye_group_wins", group="20k–16k")
