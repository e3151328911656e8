import random
from collections import Counter

import pytest

from rankbook.model.events import Apart, KeizerRules, System
from rankbook.tournament.pairing import pair
from rankbook.tournament.standings import standings
from tests.said import Said
from tests.tournament.builders import absent, chart, games_of, play, played, refused, run_from_sheets

ROUNDS = "A-B 0-1, C-D 1/2-1/2, E bye", "C-B 1-0, A-E 1-0, D absent"


def club(*rounds, players="A, B, C, D, E", **rules):
    return played(*rounds, players=players, system=System.KEIZER, keizer=KeizerRules(**rules))


def scores(event):
    return [(event.name(row.player), row.score) for row in standings(event).rows]


def test_every_round_is_scored_again_with_the_values_from_before_the_last():
    assert scores(club()) == [("A", 6), ("B", 5), ("C", 4), ("D", 3), ("E", 2)]
    assert scores(club(ROUNDS[0])) == [("B", 11), ("A", 6), ("C", 5.5), ("D", 5), ("E", 3)]
    assert scores(club(*ROUNDS)) == [("C", 11.5), ("B", 11), ("A", 7), ("D", 6.05), ("E", 3)]
    assert standings(club(*ROUNDS)).rows[3].reason == Said(
        "keizer.tally", name="D", score=6.05, value=3, games=2, credits=1.05
    )
    with refused("standings.no_tiebreaks"):
        standings(club(), ["BH"])


def test_the_credits_the_top_value_and_the_cap_on_absences_are_settings():
    rounds = "A-B 1-0, C half-bye", "A-B 1-0"
    assert dict(scores(club(rounds[0], players="A, B, C, D", top_value=10, duty=0.5, absent=0.25)))["C"] == 12
    assert dict(scores(club(*rounds, players="A, B, C, D", absent=0.25)))["D"] == 2 * 1.5
    assert dict(scores(club(*rounds, players="A, B, C, D", absent=0.25, most_absences=1)))["D"] == 2 * 1.25


def test_pairing_goes_from_the_top_with_the_next_who_is_allowed():
    assert chart(club(), pair(club())) == ["B-A", "D-C", "E bye"]
    event = club(ROUNDS[0])
    assert chart(event, pair(event)) == ["B-C", "E-A", "D bye"]
    event = club().with_setup(apart=(Apart(frozenset({0, 1})),))
    assert games_of(event, pair(event)) == {"A C", "B D"}


def test_it_backtracks_rather_than_leave_the_last_two_a_rematch():
    event = club("A-E 1-0, B-F 1-0, C-D 1/2-1/2", players="A, B, C, D, E, F")
    for player in (4, 5):
        event = absent(event, player, 2)
    assert games_of(event, pair(event)) == {"A C", "B D"}


def test_a_rematch_comes_sooner_only_where_nothing_else_is_possible_and_reverses_the_colours():
    event = club("A-B 1-0", "B-A 1-0", players="A, B")
    draw = pair(event)
    assert (chart(event, draw), draw.notes[0].key) == (["A-B"], "keizer.rematch_sooner")


@pytest.mark.parametrize("seed", range(3))
def test_whoever_turns_up_plays_or_has_the_bye_and_rematches_wait(seed):
    chance, last_met, byes = random.Random(seed), {}, Counter()
    event = club(players=", ".join(f"P{n} {2000 - 10 * n}" for n in range(17)), rematch_after=3)
    for round in range(1, 13):
        for player in chance.sample(event.entrants, chance.randrange(5)):
            event = absent(event, player, round)
        draw = pair(event)
        assert sorted(player for it in draw.pairings for player in it.players) == list(event.present(round))
        for two in games_of(event, draw):
            assert round - last_met.get(two, -9) > 3
            last_met[two] = round
        byes.update(it.white for it in draw.byes)
        event = play(event, draw, chance)
    assert max(byes.values()) == 1


def test_a_season_runs_from_sheets(cli):
    players = cli.file("club.csv", "name,rating\n" + "".join(f"P{n},{2000 - n}\n" for n in range(1, 6)))
    flags = ["--players", players, "--system", "keizer", "--credits", "50,70,0"]
    sheets = run_from_sheets(cli, 1, *flags, "--present", "P1", "--present", "P4")
    assert [(it["name"], it["score"]) for it in cli.json("standings", *sheets, *flags)["players"]][:2] == [
        ("P1", 9),
        ("P2", 5),
    ]
