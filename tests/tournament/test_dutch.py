import gc
import random
from collections import Counter
from dataclasses import replace

import pytest

from rankbook.model.events import Acceleration, Apart, Entry, Pairing, Sport, System
from rankbook.model.games import Result
from rankbook.model.reasons import Refusal
from rankbook.tournament.pairing import pair
from rankbook.tournament.scores import wins
from rankbook.tournament.systems.dutch import pair_dutch, start_order
from rankbook.wording import say
from tests.said import Said, says
from tests.tournament.builders import absent, chart, play, played, who

EIGHT = "Ann 1800, Bo 1700, Cy 1600, Di 1500, Ed 1400, Flo 1300, Gil 1200, Hal 1100"
FIDE_ROUND_1 = ["Ann-Ed", "Flo-Bo", "Cy-Gil", "Hal-Di"]


def chess(*rounds, players=EIGHT, **setup):
    return played(*rounds, players=players, sport=Sport.CHESS, **setup)


def next_draw(event, fixed=()):
    round = event.last_round + 1
    return pair_dutch(event, round, event.present(round), fixed)


def next_round(event, fixed=()):
    return chart(event, next_draw(event, fixed))


def test_the_top_half_meets_the_bottom_half_with_alternating_colours():
    assert next_round(chess()) == FIDE_ROUND_1
    assert next_round(chess(top_seed_white=False)) == ["Ed-Ann", "Bo-Flo", "Gil-Cy", "Di-Hal"]
    assert next_round(chess(players=", ".join(EIGHT.split(", ")[::-1]))) == FIDE_ROUND_1


def test_a_bye_entered_ahead_leaves_the_first_colour_alone_and_chance_untouched():
    state = random.getstate()
    assert next_round(chess("Hal half-bye")) == ["Ann-Di", "Ed-Bo", "Cy-Flo", "Gil bye"]
    assert random.getstate() == state


def test_a_late_entry_goes_in_by_rating():
    event = chess(players="Ann 1500, Bo 1300, Cy 1400, Di")
    event = event.with_entries({0: Entry(10, rating=1500), 1: Entry(20, rating=1300)})
    assert [event.name(player) for player in start_order(event)] == ["Ann", "Cy", "Bo", "Di"]


def test_reasons_name_the_score_group_the_float_and_the_colour():
    event = chess("Ann-Di 1-0, Ed-Bo 0-1, Cy-Flo 1-0, Gil absent", players=EIGHT.removesuffix(", Hal 1100"))
    draw = next_draw(event)
    assert chart(event, draw) == ["Bo-Ann", "Di-Cy", "Gil-Ed", "Flo bye"]  # Gil has missed a game already
    assert draw.tables[0].reason == Said("dutch.level", count=1) + Said("dutch.colours_both")
    assert draw.tables[1].reason == (
        Said("dutch.unequal", name="Cy", count=1, other="Di", other_score=0)
        + Said("dutch.down_odd", name="Cy")
        + Said("dutch.colours_both")
    )
    assert says(draw.byes[0].reason, "dutch.bye_lowest")


def test_a_forfeit_is_no_meeting_but_is_a_free_point():
    assert next_round(chess("Ann-Bo +/-", players="Ann, Bo")) == ["Ann-Bo"]
    assert next_round(chess("Ann-Bo +/-, Cy bye", players="Ann, Bo, Cy"))[-1] == "Bo bye"


def test_forbidden_games_hold_for_their_rounds_only():
    assert "Ann-Ed" not in next_round(chess(apart=(Apart(frozenset({0, 4})),)))
    assert next_round(chess(apart=(Apart(frozenset({0, 4}), first_round=2),))) == FIDE_ROUND_1


def test_acceleration_pairs_the_top_half_among_themselves():
    event = chess(acceleration=(Acceleration(frozenset(range(4)), 1, 1, 2),))
    assert next_round(event) == ["Ann-Cy", "Di-Bo", "Ed-Gil", "Hal-Flo"]
    assert says(next_draw(event).tables[0].reason, "dutch.accelerated", name="Ann", count=1)


def test_the_rest_are_paired_round_games_fixed_by_hand():
    event = chess()
    assert next_round(event, [Pairing(1, 0), Pairing(2), Pairing(3)]) == [
        "Ed-Gil",
        "Hal-Flo",
        "Bo-Ann",
        "Cy bye",
        "Di bye",
    ]
    assert next_round(chess(players="Ann, Bo"), [Pairing(1, 0)]) == ["Bo-Ann"]
    assert next_round(chess(players="Ann, Bo, Cy"), [Pairing(1, 0)]) == ["Bo-Ann", "Cy bye"]


@pytest.mark.parametrize("bond", ["household=Oak", "club=North"])
def test_companions_are_kept_apart_unless_the_event_is_fide_rated(bond):
    event = chess(players=EIGHT.replace("Ann", f"Ann {bond}").replace("Ed", f"Ed {bond}"))
    assert not {"Ann-Ed", "Ed-Ann"} & set(next_round(event))
    assert says(next_draw(event).notes[0], "dutch.kept_apart")
    assert next_round(event.with_setup(fide_rated=True)) == FIDE_ROUND_1


@pytest.mark.parametrize(("bond", "meet"), [("household=Oak", False), ("club=North", True)])
def test_only_siblings_are_parted_at_the_cost_of_a_gap_in_scores(bond, meet):
    event = chess("Ann-Cy 1-0, Di-Bo 0-1", players=f"Ann {bond}, Bo {bond}, Cy, Di")
    assert ("Bo-Ann" in next_round(event)) == meet


def test_a_school_too_large_to_part_does_not_stop_another_being_parted():
    clubs = ["club=Small", *["club=Big"] * 3] * 2
    event = chess(players=", ".join(map(" ".join, zip(EIGHT.split(", "), clubs, strict=True))))
    assert not {"Ann-Ed", "Ed-Ann"} & set(next_round(event))


def test_an_exhausted_field_is_told_what_to_do():
    event = chess("Ann-Bo 1-0, Cy-Di 1-0", "Ann-Cy 1-0, Di-Bo 1-0", "Di-Ann 1-0, Bo-Cy 1-0", players="")
    with pytest.raises(Refusal) as caught:
        next_draw(event)
    assert says(caught.value, "dutch.impossible", round=4)
    assert says(caught.value, "dutch.met_everybody", names=("Ann", "Bo", "Cy", "Di"))
    assert "round-robin" in say(caught.value)


def test_gacrux_is_never_asked_to_pair_over_a_missing_result():
    with pytest.raises(ValueError, match="round 2"):
        next_draw(chess("Ann-Bo *"))


def test_arbitrary_colours_in_a_file_do_not_forbid_games():
    event = chess("Ann-Cy 1-0, Bo-Di 1-0", "Ann-Di 1-0, Bo-Cy 1-0", players="")
    with pytest.raises(Refusal):
        next_draw(event)
    draw = next_draw(replace(event, games=tuple(game._replace(colours_known=False) for game in event.games)))
    assert len(draw.tables) == 2
    assert says(draw.notes[0], "dutch.colours_unknown")


@pytest.mark.parametrize("seed", range(6))
def test_whole_tournaments_with_late_entries_withdrawals_and_forfeits(seed):
    chance, count = random.Random(seed), 14 + 4 * seed
    players = ", ".join(f"P{n} {2000 - 17 * n} club=C{chance.randrange(5)}" for n in range(count))
    event = chess(players=players, rounds=6, fide_rated=seed % 2 == 0)
    event = absent(absent(absent(event, who(event, "P3"), 1, 2), who(event, "P7"), 4, 5, 6), who(event, "P9"), 3)
    results = [Result.WHITE_WINS, Result.BLACK_WINS, Result.DRAW] * 5 + [Result.WHITE_BY_FORFEIT]
    for round in range(1, 7):
        draw, scores = next_draw(event), wins(event)
        assert draw == next_draw(event)
        assert sorted(p for game in draw.games(event) for p in game.players) == sorted(event.present(round))
        for table in draw.tables:
            assert ("paired down" in say(table.reason)) == (scores[table.white] != scores[table.black])
        event = play(event, draw, chance, results)
    games = [game for game in event.games if game.was_played]
    assert max(Counter(frozenset(game.players) for game in games).values()) == 1
    assert max(Counter(game.white for game in event.games if game.result is Result.BYE).values()) == 1
    balance = Counter(game.white for game in games if game.round < 6)
    balance.subtract(game.black for game in games if game.round < 6)
    assert max(map(abs, balance.values())) <= 2


def test_progress_only_rises_and_changes_no_pairing_and_the_collector_rests_meanwhile():
    event, heard = chess("Ann-Ed 1-0, Flo-Bo 0-1, Cy-Gil 1-0, Hal-Di 0-1"), []
    draw = pair(event.with_setup(system=System.DUTCH), progress=lambda share: heard.append((share, gc.isenabled())))
    assert chart(event, draw) == next_round(event)
    shares, collecting = zip(*heard, strict=True)
    assert list(shares) == sorted(set(shares))
    assert shares[0] == 0 and 0.8 < shares[-1] < 1
    assert not any(collecting[1:]) and gc.isenabled()
