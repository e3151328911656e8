import random
from dataclasses import replace

import pytest

from rankbook.model.events import Floater, HandicapRule, Scoring, Seeding, System
from rankbook.model.ranks import Rank
from rankbook.tournament.pairing import pair
from rankbook.wording import say
from tests.said import Said, says
from tests.tournament.builders import chart, games_of, play, played, table_of

EIGHT = ",".join(f"{name} {2000 - 10 * n}" for n, name in enumerate("ABCDEFGH"))


def swiss(*rounds, **setup):
    return played(*rounds, **{"system": System.SWISS, "rounds": len(rounds) + 1} | setup)


def mcmahon(*rounds, **setup):
    return swiss(*rounds, system=System.MCMAHON, **setup)


@pytest.mark.parametrize(
    ("seeding", "games"), [(Seeding.SLIP, {"A E", "B F", "C G", "D H"}), (Seeding.FOLD, {"A H", "B G", "C F", "D E"})]
)
def test_seeding(seeding, games):
    event = swiss(players=EIGHT, early_seeding=seeding)
    assert games_of(event, pair(event)) == games


def test_random_seeding_keeps_the_halves_apart():
    event = swiss(players=EIGHT, early_seeding=Seeding.RANDOM)
    games = games_of(event, pair(event))
    assert {game[0] for game in games} == set("ABCD")
    assert games != {"A E", "B F", "C G", "D H"}


def test_bar_and_floor_put_players_on_one_score():
    scoring = Scoring(bar=Rank.parse("1d"), floor=Rank.parse("20k"))
    event = mcmahon(players="Ann 5d, Bo 1d, Cy 20k, Di 28k", scoring=scoring)
    assert [say(table.reason) for table in pair(event).tables] == [
        Said("pairing.same_score", score=Said("pairing.mcmahon_score", score=30)),
        Said("pairing.same_score", score=Said("pairing.mcmahon_score", score=10)),
    ]


def test_two_gaps_of_one_beat_one_of_two():
    event = mcmahon(players="Ann 1k, Bo 2k, Cy 2k, Di 3k")
    assert "Ann Di" not in games_of(event, pair(event))


@pytest.mark.parametrize(
    ("down", "up", "game"), [(Floater.BOTTOM, Floater.TOP, "C D"), (Floater.TOP, Floater.BOTTOM, "A F")]
)
def test_who_is_drawn_down_and_up(down, up, game):
    players = "A 1k 2040, B 1k 2030, C 1k 2020, D 2k 1940, E 2k 1930, F 2k 1920"
    event = mcmahon(players=players, draw_down=down, draw_up=up)
    draw = pair(event)
    assert game in games_of(event, draw)
    assert says(
        table_of(event, draw, game[0]).reason, "pairing.odd_scores", score=Said("pairing.mcmahon_score", score=29)
    )


def test_nobody_is_drawn_the_same_way_twice():
    players = "A 1k 2040, B 1k 2030, C 1k 2020, D 2k 1940, E 2k 1930, F 2k 1920"
    event = mcmahon("C-D -/-, A-B -/-, E-F -/-", players=players, draw_down=Floater.BOTTOM, draw_up=Floater.TOP)
    assert {"C E", "C F", "A D", "B D"} & games_of(event, pair(event)) == set()


@pytest.mark.parametrize(("gap", "parted"), [(0, False), (1, False), (2, True), (None, True)])
def test_clubmates_are_parted_for_the_gap_that_the_organiser_allows(gap, parted):
    event = mcmahon(players="Ann 1k club=North, Bo 1k club=north, Cy 2k, Di 2k", club_gap=gap)
    assert ("Ann Bo" not in games_of(event, pair(event))) is parted


def test_a_placeholder_is_no_club():
    event = mcmahon(players="Ann 1k club=xxxx, Bo 1k club=xxxx, Cy 2k, Di 2k")
    assert "Ann Bo" in games_of(event, pair(event))


def test_visitors_meet_locals_without_widening_a_gap():
    event = swiss(players="A 1900 country=FR, B 1800 country=CA, C 1700 country=FR, D 1600 country=CA")
    assert games_of(event, pair(event)) & {"A C", "B D"} == set()


def test_a_swiss_widens_a_gap_for_siblings_but_not_for_schoolmates():
    for label, parted in (("household", True), ("club", False)):
        event = swiss("Ann-Cy 1-0, Bo-Di 1-0", players=f"Ann {label}=Li, Bo {label}=Li, Cy, Di")
        assert ("Ann Bo" not in games_of(event, pair(event))) is parted


def test_leaders_meet_even_if_they_are_siblings():
    rounds = "A-E 1-0, B-F 1-0, C-G 1-0, D-H 1-0", "A-C 1-0, B-D 1-0, E-G 1-0, F-H 1-0"
    event = swiss(*rounds, players="A household=Li, B household=Li")
    assert says(
        table_of(event, pair(event), "A").reason,
        Said("pairing.same_score", score=Said("pairing.points", count=2)) + Said("pairing.siblings_meet"),
    )


def test_players_who_often_meet_elsewhere_get_other_opponents():
    event = swiss(players="A, B, C, D")
    assert "A C" in games_of(event, pair(event))
    assert "A C" not in games_of(event, pair(event, acquainted={frozenset((0, 2)): 9, frozenset((1, 3)): 9}))


def test_categories_outweigh_scores():
    scoring = Scoring(categories=(Rank.parse("9k"),))
    players = "Ann 1k, Bo 2k, Cy 15k, Di 16k"
    event = swiss("Ann-Cy 1-0, Bo-Di 0-1", players=players, scoring=scoring, keep_categories=True)
    assert games_of(event, pair(event)) == {"Ann Bo", "Cy Di"}


@pytest.mark.parametrize(
    ("rule", "terms"),
    [
        (HandicapRule(), (0, 6.5)),
        (HandicapRule(9, 1), (3, 0.5)),
        (HandicapRule(2), (2, 0.5)),
        (HandicapRule(9, 3), (0, 0.5)),
        (HandicapRule(9, none_above=Rank.parse("12k")), (2, 0.5)),
    ],
)
def test_handicap_by_rank(rule, terms):
    event = swiss(players="Ann 14k, Bo 10k", handicap=rule)
    (table,) = pair(event).tables
    assert (table.handicap, table.komi) == terms
    assert event.name(table.white) == "Bo" or not rule.ceiling


def test_handicap_by_score_follows_the_wins():
    players = "Ann 10k, Bo 12k, Cy 10k, Di 12k"
    event = mcmahon("Ann-Cy 1-0, Bo-Di 0-1", players=players, handicap=HandicapRule(9, by_score=True))
    draw = pair(event, players=[0, 1])
    assert (chart(event, draw), draw.tables[0].handicap) == (["Ann-Bo"], 3)


def test_the_bye_passes_over_the_lowest_player_if_the_others_would_have_to_meet_again():
    event = swiss("Ann-Bo 1-0, Cy absent", "Ann absent, Bo absent, Cy-Di 0-1", players="Ann, Bo, Cy, Di", rounds=3)
    event = event.with_entries({3: replace(event.entries[3], absent=frozenset({3}))})
    assert chart(event, pair(event))[-1] == "Bo bye"


@pytest.mark.parametrize("seed", range(3))
def test_colours_stay_balanced_in_chess(seed):
    chance, event = random.Random(seed), swiss(players=",".join(f"P{n} {2000 - n}" for n in range(40)), rounds=6)
    for _ in range(6):
        event = play(event, pair(event), chance)
    whites = [sum(game.white == player for game in event.games) for player in event.entrants]
    assert set(whites) <= {2, 3, 4}
    assert whites.count(3) >= 28
