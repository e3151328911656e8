from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankbook.model.ladder import Action, Verb
from rankbook.model.players import Player
from rankbook.rulebooks import load_rulebook
from rankbook.rules.ladder.decisions import replay_log
from rankbook.rules.ladder.engine import Ladder
from tests.rules.builders import edited
from tests.said import Said

START = datetime(2025, 3, 1, 9)
OGS = load_rulebook("ogs-ladder")


def played(size, *lines, rules=OGS, as_of=None, **details):
    """Players 1 to `size` join in order. Each line is "[hours later:] verb player [opponent or value]"."""
    players = {n: Player(f"P{n}", **details.get(f"P{n}", {})) for n in range(1, size + 2)}
    log = [Action(START, Verb.JOIN, n) for n in range(1, size + 1)]
    for line in lines:
        hours, _, words = line.rpartition(":")
        verb, player, other = [*words.split(), -1][:3]
        log.append(
            Action(START + timedelta(hours=float(hours or 0)), Verb(verb), int(player), int(other), float(other))
        )
    return replay_log(rules.settings, players, log, as_of and START + timedelta(hours=as_of))


def codes(*args, **options):
    return [denial.code for _, denial in played(*args, **options).refused]


def test_eighth_beats_fourth():
    assert played(9, "challenge 8 4", "win 8 4").ladder.order == [1, 2, 3, 8, 4, 5, 6, 7, 9]


@pytest.mark.parametrize("result", ["win 2 4", "draw 4 2"])
def test_a_win_from_above_or_a_draw_moves_nobody(result):
    ladder = played(4, "challenge 4 2", result).ladder
    assert (ladder.order, ladder.challenges) == ([1, 2, 3, 4], {})


def test_positions_count_as_they_are_when_the_game_ends():
    lines = ("challenge 4 3", "challenge 4 1", "win 4 1", "win 3 4")
    assert played(4, *lines).ladder.order == [3, 4, 1, 2]
    assert played(4, *lines, rules=edited("ogs-ladder", ('at = "end"', 'at = "challenge"'))).ladder.order == [
        4,
        1,
        2,
        3,
    ]


@pytest.mark.parametrize(("position", "reach"), [(1, None), (2, 1), (11, 1), (12, 2), (27, 17), (28, 17), (70, 42)])
def test_reach(position, reach):
    assert played(70).ladder.reach(position) == reach


def test_the_seventh_best_reaches_twelfth_and_equals_share_the_better_place():
    ratings = [f"rating {n} 2000" for n in range(1, 7)] + ["rating 7 1900", "rating 70 1900", "rating 71 2500"]
    assert played(70, *ratings).ladder.reach(70) == 12
    assert codes(70, *ratings, "challenge 70 11", "challenge 70 12") == ["out-of-reach"]


@pytest.mark.parametrize(("position", "most"), [(1, 5), (5, 5), (6, 4), (10, 4), (11, 3)])
def test_incoming_challenges(position, most):
    challenges = [f"challenge {position + n} {position}" for n in range(1, most + 2)]
    assert codes(20, *challenges) == ["incoming-full"]


def test_three_outgoing_challenges_except_for_subscribers():
    challenges = [f"challenge 6 {n}" for n in range(1, 5)]
    assert codes(6, *challenges) == ["outgoing-full"]
    assert codes(6, *challenges, P6={"subscriber": True}) == codes(6, "subscribe 6", *challenges) == []


def test_the_other_refusals():
    lines = (
        "join 1",
        "withdraw 4",
        "challenge 4 1",
        "challenge 1 2",
        "challenge 2 2",
        "challenge 2 1",
        "challenge 2 1",
        "win 3 1",
    )
    assert codes(3, *lines) == [
        "already-on-ladder", "not-on-ladder", "not-on-ladder", "not-above", "not-above", "already-playing",
        "no-challenge",
    ]  # fmt: skip


def test_a_rematch_waits_seven_days_and_the_refusal_says_until_when():
    ((_, denial),) = played(2, "challenge 2 1", "1: win 1 2", "168.9: challenge 2 1", "169: challenge 2 1").refused
    assert denial.code == "too-soon"
    assert denial.reason == Said(
        "ladder.too_soon", name="P2", opponent="P1", ended="2025-03-01 10:00", time="2025-03-08 10:00"
    )


def test_who_may_join():
    figures = {
        "P1": {"games": 1, "confidence": 0},
        "P2": {"games": 2, "confidence": 9.9},
        "P3": {"games": 2, "confidence": 10},
    }
    assert codes(5, P4={"deviation": 320}, **figures) == ["too-few-games", "low-confidence", "low-confidence"]


def test_fifteen_days_away_removes_all_but_those_on_holiday_or_seen():
    lines = ("holiday 2", "challenge 5 1", "1: seen 3", "1: challenge 4 4", "2: win 5 1")
    assert played(5, *lines, as_of=359.9).ladder.order == [5, 1, 2, 3, 4]
    assert played(5, *lines, as_of=360).ladder.order == [2, 3, 4]
    assert played(5, *lines, "400: back 2", as_of=759).ladder.order == [2]
    assert played(5, *lines, "400: back 2", as_of=760).ladder.order == []


def test_after_withdrawing_the_game_is_standard_and_the_player_rejoins_at_the_bottom():
    replayed = played(3, "challenge 2 1", "withdraw 2", "join 2", "win 2 1", "win 2 1", "challenge 2 1")
    assert replayed.ladder.order == [1, 3, 2]
    assert [denial.code for _, denial in replayed.refused] == ["no-challenge", "too-soon"]


def test_an_edited_rulebook_can_swap_and_reward_a_draw():
    rules = edited("ogs-ladder", ('win = "leapfrog"', 'win = "swap"'), ('draw = "nothing"', 'draw = "close_up"'))
    assert played(6, "challenge 5 2", "win 5 2", rules=rules).ladder.order == [1, 5, 3, 4, 2, 6]
    assert played(6, "challenge 5 2", "draw 5 2", rules=rules).ladder.order == [1, 2, 5, 3, 4, 6]


CLUB = load_rulebook("club-ladder")


@pytest.mark.parametrize(
    ("result", "order"),
    [
        ("win 5 2", [1, 5, 2, 3, 4, 6]),
        ("draw 5 2", [1, 2, 5, 3, 4, 6]),
        ("forfeit 2 5", [1, 5, 2, 3, 4, 6]),
        ("forfeit 5 2", [1, 2, 3, 4, 5, 6]),
        ("cancel 5 2", [1, 2, 3, 4, 5, 6]),
        ("remove 2", [1, 3, 4, 5, 6]),
    ],
)
def test_how_a_club_ladders_challenge_can_end(result, order):
    ladder = played(6, "challenge 5 2", result, rules=CLUB).ladder
    assert (ladder.order, ladder.challenges) == (order, {})


def test_a_club_ladder_has_a_range_of_four_and_one_challenge_at_a_time():
    lines = ("challenge 6 1", "challenge 6 2", "challenge 6 3", "challenge 5 2", "holiday 3", "challenge 5 3")
    assert codes(6, *lines, rules=CLUB) == ["out-of-reach", "outgoing-full", "incoming-full", "on-holiday"]


def test_defenders_forfeit_at_the_deadline_in_order_unless_a_result_is_reported():
    lines = ("challenge 4 1", "challenge 3 2", "1: challenge 6 5", "2: report 6 5")
    assert played(6, *lines, rules=CLUB, as_of=335.9).ladder.order == [1, 2, 3, 4, 5, 6]
    replayed = played(6, *lines, "400: win 1 4", rules=CLUB)
    assert replayed.ladder.order == [4, 1, 3, 2, 5, 6]
    assert [(due.time, due.player) for due in replayed.overdue] == [(START + timedelta(14), n) for n in (1, 2)]
    assert [denial.code for _, denial in replayed.refused] == ["no-challenge"]


VERBS = st.sampled_from([*Verb, Verb.CHALLENGE, Verb.CHALLENGE, Verb.WIN, Verb.JOIN])
STEPS = st.lists(st.tuples(st.integers(0, 500), VERBS, st.integers(1, 6), st.integers(1, 6)), min_size=30, max_size=80)


@given(STEPS)
def test_a_ladder_is_always_a_permutation_of_its_members(steps):
    ladder = played(5, *(f"{hours}: {verb} {one} {other}" for hours, verb, one, other in steps)).ladder
    assert sorted(ladder.order) == sorted(player for player, member in ladder.members.items() if member.on_ladder)
    assert all(player in ladder.order for challenge in ladder.challenges for player in challenge)


@given(STEPS)
def test_applying_what_should_have_been_refused_never_breaks_a_ladder(steps):
    ladder = Ladder(OGS.settings)
    for hours, verb, one, other in steps:
        ladder.apply(Action(START + timedelta(hours=hours), verb, one, other, other))
    assert sorted(ladder.order) == sorted(player for player, member in ladder.members.items() if member.on_ladder)


@given(STEPS, st.sampled_from(["leapfrog", "swap"]))
def test_a_move_tells_where_everybody_stood_before_it(steps, win):
    ladder = played(5, rules=edited("club-ladder", ('win = "leapfrog"', f'win = "{win}"'))).ladder

    def positions():
        return {player: ladder.position(player) if player in ladder.order else None for player in range(1, 7)}

    for _, verb, one, other in (step for step in steps if step[2] != step[3]):
        ladder.apply(Action(START, Verb.CHALLENGE, one, other))
        before, move = positions(), ladder.apply(Action(START, verb, one, other, other))
        assert {player: move.undone(player, now) if move else now for player, now in positions().items()} == before
