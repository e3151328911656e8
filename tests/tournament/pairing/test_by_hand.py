"""Refusals, games set by hand, and what a change breaks."""

import pytest

from rankbook.model.events import Apart, Pairing, System
from rankbook.model.reasons import Refusal
from rankbook.tournament.pairing import breaches, pair
from rankbook.wording import say
from tests.said import Said, says
from tests.tournament.builders import absent, chart, games_of, played, who

FOUR = "Ann 5k, Bo 5k, Cy 5k, Di 5k"

BY_ROUNDS = [System.GROUPS, System.MCMAHON, System.SWISS, System.DUTCH, System.ROUND_ROBIN]


def refusal(event, *round, **arguments):
    with pytest.raises(Refusal) as refused:
        pair(event, *round, **arguments)
    return say(refused.value)


def by_hand(event, text):
    return [Pairing(*(who(event, name) for name in game.split("-"))) for game in text.split()]


def broken(event, text):
    return [say(breach.reason) for breach in breaches(event, event.last_round + 1, by_hand(event, text))]


@pytest.mark.parametrize("system", BY_ROUNDS)
def test_missing_results_are_named_by_table(system):
    event = played("Ann-Bo 1-0, Cy-Di *", players=FOUR, system=system)
    assert refusal(event) == "Round 1 has no result at table 2 (Cy – Di). Enter it, then pair again."
    assert len(pair(event, 1).tables) == 2


@pytest.mark.parametrize("system", BY_ROUNDS)
def test_every_system_seats_a_fixed_game_and_keeps_sections_apart(system):
    event = played(players=f"{FOUR}, Ed 9k section=B, Flo 9k section=B", system=system, rounds=1)
    draw = pair(event, fixed=by_hand(event, "Di-Cy"))
    assert games_of(event, draw) == {"Ann Bo", "Cy Di", "Ed Flo"}
    assert "Di-Cy" in chart(event, draw)
    assert [table.table for table in draw.tables] == [1, 2, 3]


def test_rounds_that_cannot_be_paired():
    event = played("Ann-Bo 1-0, Cy-Di 1-0", players=FOUR, rounds=1)
    assert refusal(event, 0) == Said("pairing.no_such_round", round=0, next=2)
    assert refusal(event, 3) == Said("pairing.no_such_round", round=3, next=2)
    assert says(refusal(event), "pairing.all_played")
    assert says(
        refusal(played("Ann-Bo 1-0, Ann-Cy 1-0", players=FOUR)), "pairing.played_twice", names=("Ann",), round=1
    )
    assert says(refusal(played(players="Ann 5k")), "pairing.too_few")
    assert says(refusal(played(players=f"{FOUR}, Ed")), "pairing.groups_need_ranks", names=("Ed",))
    assert says(refusal(played(players="Ann, Bo", system=System.MCMAHON)), "pairing.mcmahon_needs_ranks")
    assert says(refusal(played(players=",".join(f"P{n}" for n in range(2001)))), "pairing.too_many", most=2000)


def test_a_fixed_game_needs_two_free_players_who_are_present():
    event = absent(played(players=FOUR), 3, 1)
    assert says(refusal(event, fixed=by_hand(event, "Ann-Di")), "pairing.not_present", name="Di", round=1)
    assert says(refusal(event, fixed=by_hand(event, "Ann-Bo Cy-Ann")), "pairing.fixed_twice", name="Ann")
    assert says(refusal(event, fixed=by_hand(event, "Ann-Ann")), "pairing.fixed_twice", name="Ann")


def test_a_fixed_rematch_stands_with_a_note():
    event = played("Ann-Bo 1-0, Cy-Di 1-0", players=f"{FOUR}, Ed 5k", rounds=2)
    draw = pair(event, fixed=by_hand(event, "Bo-Ann Cy"))
    assert chart(event, draw)[1:] == ["Bo-Ann", "Cy bye"]
    assert list(map(say, draw.notes)) == [
        Said("pairing.fixed_anyway", breach=Said("pairing.rematch", names=("Bo", "Ann"), rounds=(1,)))
    ]


def test_a_bye_entered_ahead_is_not_paired_again():
    event = played("Ann-Bo 1-0, Cy-Di 1-0, Ed bye", "Ann bye", players=f"{FOUR}, Ed 5k", rounds=2)
    assert "Ann" not in " ".join(chart(event, pair(event)))


def test_a_request_to_keep_apart_gives_way_only_to_a_rematch():
    apart = (Apart(frozenset({0, 2})),)
    event = played("Ann-Bo 1-0, Cy-Di 1-0", players=FOUR, apart=apart, rounds=2)
    assert games_of(event, pair(event)) == {"Ann Di", "Bo Cy"}
    event = played("Ann-Bo 1-0, Cy-Di 1-0", "Ann-Di 1-0, Bo-Cy 1-0", players=FOUR, apart=apart)
    assert list(map(say, pair(event).notes)) == [
        Said("pairing.unavoidable", breach=Said("pairing.kept_apart", names=("Cy", "Ann")))
    ]


def test_what_a_change_breaks():
    players = "Ann 5k household=Li, Bo 5k club=North, Cy 5k household=Li, Di 9k club=North, Ed 5k section=B"
    event = played("Ann-Bo 1-0, Cy-Di 1-0, Ed bye", players=players, rounds=2)
    assert broken(event, "Ann-Cy Bo-Di Ed") == [
        Said("pairing.siblings", names=("Ann", "Cy")),
        Said("pairing.clubmates", names=("Bo", "Di"), club="North"),
        Said("pairing.two_groups", names=("Bo", "Di")),
        Said("pairing.second_bye", name="Ed", rounds=(1,)),
    ]
    assert broken(event, "Bo-Ann Cy-Ed") == [
        Said("pairing.left_out", names=("Di",)),
        Said("pairing.rematch", names=("Bo", "Ann"), rounds=(1,)),
        Said("pairing.two_sections", names=("Cy", "Ed")),
    ]


def test_a_change_that_corners_the_later_rounds_is_found():
    rounds = "A-D 1/2-1/2, B-E 1/2-1/2, C-F 1/2-1/2", "E-A 1/2-1/2, F-B 1/2-1/2, D-C 1/2-1/2"
    event = played(*rounds, system=System.SWISS, rounds=5)
    assert broken(event, "A-F B-D C-E") == [Said("pairing.corners")]
    assert broken(event, "A-F B-C D-E") == []


def test_wide_gaps_and_a_third_colour_running_are_found():
    event = played("A-B 1-0, C-D 1-0", "A-C 1-0, B-D 1-0", system=System.SWISS, rounds=3)
    assert broken(event, "A-D C-B") == [
        Said("pairing.far_apart", names=("A", "D"), gap=2),
        Said("pairing.third_colour", name="A"),
        Said("pairing.third_colour", name="D"),
    ]


def test_a_round_that_needs_a_rematch_says_so_first_and_what_to_do():
    event = played("Ann-Bo 1-0", system=System.SWISS)
    assert says(pair(event).notes[0], "pairing.no_fresh_pairing", round=2)
    event = played("Ann-Bo 1-0, Cy-Di 1-0, Ed-Flo 1-0", system=System.SWISS)
    assert pair(event).notes == ()
    assert says(pair(event, fixed=by_hand(event, "Cy-Ed Di-Flo")).notes[0], "pairing.no_fresh_pairing_left")


@pytest.mark.parametrize("rated", [False, True])
def test_a_departure_from_the_dutch_pairing_is_found_and_is_serious_in_a_rated_event(rated):
    event = played(players="Ann 1900, Bo 1800, Cy 1700, Di 1600", system=System.DUTCH, fide_rated=rated)
    assert broken(event, "Ann-Cy Di-Bo") == []
    (breach,) = breaches(event, 1, by_hand(event, "Ann-Cy Bo-Di"))
    assert says(breach.reason, "dutch.departs", names=("Di", "Bo"))
    assert (breach.players, breach.serious) == ((3, 1), rated)


def test_after_a_forfeit_two_players_have_not_met_by_the_dutch_rules():
    assert broken(played("Ann-Bo -/-", system=System.DUTCH), "Ann-Bo") == []
    assert broken(played("Ann-Bo -/-", system=System.SWISS), "Ann-Bo") == [
        Said("pairing.rematch", names=("Ann", "Bo"), rounds=(1,))
    ]
