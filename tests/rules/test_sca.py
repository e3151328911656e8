from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankbook.model.games import Kind
from rankbook.rulebooks import load_rulebook
from rankbook.rules.elo import expected_score
from rankbook.rules.sca.performance import Scorecard, performance
from tests.rules.builders import DAY, Season, edited
from tests.said import Said, says

SETTINGS = load_rulebook("sca").settings


@pytest.mark.parametrize(
    ("before", "result", "after"),
    [
        ((1200, 1200), "1-0", [1220, 1180]), ((1700, 1700), "1-0", [1710, 1690]), ((1300, 1500), "1-0", [1330, 1477]),
        ((1399, 1399), "1-0", [1419, 1379]), ((1400, 1400), "1-0", [1415, 1385]), ((1599, 1599), "1-0", [1614, 1584]),
        ((1600, 1600), "1-0", [1610, 1590]), ((1100, 1300), "1/2-1/2", [1110, 1290]),
    ],
)  # fmt: skip
def test_established_students(before, result, after):
    assert Season("sca", Ann=before[0], Bo=before[1]).game("Ann", "Bo", result).ratings("Ann", "Bo") == after


def test_k_follows_the_highest_rating_reached():
    def rating(rules, ann):
        return Season(rules, Ann=ann).meets("Ann", [1400, 1385], "01")["Ann"].rating

    assert rating("sca", 1400) == 1400
    assert rating("sca", {"rating": 1400, "peak": 1650}) == 1400 - 10 + 10
    assert rating(edited("sca", ('k_follows = "highest"', 'k_follows = "current"')), 1400) == 1405


@pytest.mark.parametrize(
    ("details", "start"), [({}, 1000), ({"level": "intermediate"}, 1100), ({"level": "Advanced", "rating": 999}, 1200)]
)
def test_new_students_start_by_level(details, start):
    assert (Season("sca", Ann=details)["Ann"].rating, Season("sca", Ann=details)["Ann"].provisional) == (start, True)


def test_a_title_that_the_rulebook_lacks_gets_a_note():
    notes = Season("sca", Ann={"titles": ("cc", "Chess Ambassador", "Candidate Master")}).notes()
    assert says(notes, "sca.odd_titles", titles=("Candidate Master",))


def test_an_unknown_level_gets_a_note():
    assert "and not Wizard" in Season("sca", Ann={"level": "Wizard"}).notes()


@pytest.mark.parametrize(
    ("clock", "games"),
    [
        ("8+2", 1),
        ("7+3", 1),
        ("10+0", 1),
        ("10", 1),
        ("7+2", 0),
        ("5+3", 0),
        ("9,5 + 0", 0),
        ("5 min + 3 sec", 0),
        ("", 1),
        ("40/120", 1),
    ],
)
def test_which_time_controls_are_rated(clock, games):
    season = Season("sca", Ann=1200, Bo=1200).game("Ann", "Bo", "1-0", time_control=clock)
    assert season["Ann"].games == games
    assert bool(season.notes()) == (not games or clock in ("", "40/120"))


def test_a_game_takes_its_events_time_control():
    assert (
        Season("sca", Ann=1200, Bo=1200).event("Blitz", time_control="3+2").game("Ann", "Bo", "1-0")["Ann"].games == 0
    )


def test_byes_forfeits_and_free_games_are_not_rated():
    season = Season("sca", Ann=1200, Bo=1200).game("Ann", None, "bye").game("Ann", "Bo", "+/-")
    assert season.game("Ann", "Bo", "1-0", kind=Kind.FREE).ratings("Ann", "Bo") == [1200, 1200]


def test_falling_below_the_floor_makes_a_student_new():
    assert not Season("sca", Ann=1020, Bo=1020).game("Ann", "Bo", "0-1")["Ann"].provisional
    ann = Season("sca", Ann={"rating": 1010, "peak": 1700}, Bo=1010).game("Ann", "Bo", "0-1", times=2)["Ann"]
    assert (ann.rating, ann.provisional) == (1000, True)


@pytest.mark.parametrize(
    ("opponent", "results", "rating", "provisional"),
    [(1100, "1111", 1200, True), (1100, "11100", 1170, False), (1000, "11111", 1300, False),
     (1000, "11=00", 1000, False),
     (1050, "11000", 1000, True), (2000, "00000", 1000, True)],
)  # fmt: skip
def test_the_first_rating_is_the_performance(opponent, results, rating, provisional):
    ann = Season("sca", Ann={"level": "Advanced"}).meets("Ann", [opponent] * len(results), results)["Ann"]
    assert (ann.rating, ann.provisional) == (rating, provisional)


def test_the_first_rating_waits_for_the_end_of_the_day_and_shows_on_its_last_game():
    season = (
        Season("sca", Ann={}, Bo=1000)
        .meets("Ann", [1100] * 5, "11100")
        .game("Ann", "Bo", "0-1")
        .game("Ann", None, "bye")
    )
    assert season["Bo"].rating == 1020
    assert says(season.reasons("Ann")[-1], Said("rating.bye") + Said("sca.performance", score=3, games=6))
    assert len(season.reasons("Ann")) == 7


def test_starting_again_takes_five_more_games():
    season = Season("sca").meets("Ann", [1000] * 5, "00001").meets("Ann", [1100] * 4, "1110", day=1)
    assert season.goals("Ann")[0] == Said("sca.goal_games", count=1)
    assert season.meets("Ann", [1100], "0", day=2)["Ann"].rating == 1170


def test_a_perfect_score_gets_one_draw():
    assert performance(SETTINGS, Scorecard([1000] * 5, 5)) == 1417


@given(st.lists(st.tuples(st.integers(1000, 2900), st.sampled_from([0, 0.5, 1])), min_size=1, max_size=12))
def test_the_performance_is_the_rating_whose_expected_score_is_the_real_one(games):
    opponents, score = [opponent for opponent, _ in games] + [1500], sum(points for _, points in games) + 0.5
    found = performance(SETTINGS, Scorecard(opponents, score))
    low, high = (sum(expected_score(found + off, opponent) for opponent in opponents) for off in (-0.501, 0.501))
    assert low <= score <= high


def tournament(opponent, results, participants=20, rules="sca"):
    """Ann's games come first, so the field becomes large enough only after she has finished."""
    season = Season(rules, Ann=1300, Host=1300).meets("Ann", [opponent] * len(results), results)
    others = participants - len(results) - 2
    return season.meets("Host", [1300] * others, "=" * others, day=1).game("Guest", None, "bye", day=1)


@pytest.mark.parametrize(
    ("opponent", "results", "participants", "titles"),
    [(1400, "11=00", 20, ("CC",)), (1399, "11=00", 20, ()), (1549, "11=00", 20, ("CC",)), (1550, "11=00", 20,
     ("CC", "CA")),
     (1550, "11111", 19, ()), (1550, "1111", 20, ()), (2500, "00000", 20, ())],
)  # fmt: skip
def test_norms_and_titles(opponent, results, participants, titles):
    ann = tournament(opponent, results, participants)["Ann"]
    assert ann.titles == titles
    assert [(norm.title, norm.performance) for norm in ann.norms] == [(title, opponent) for title in titles]


@pytest.mark.parametrize(("pause", "titles"), [(366, ("CC",)), (367, ())])
def test_a_small_event_counts_its_players_afresh_after_a_year_without_games(pause, titles):
    season = Season("sca", Ann=1300, Host=1300).meets("Ann", [1400] * 5, "11=00")
    assert season.meets("Host", [1300] * 13, "=" * 13, day=pause)["Ann"].titles == titles


def test_the_open_day_keeps_the_players_of_recent_small_events_alone():
    season = tournament(1400, "11=00")
    for week in range(1, 201):
        season.event(f"Week {week}").game("Ann", "Host", "1-0", day=7 * week)
    season.play()
    assert (list(season.system.period.fields), season.system.period.large) == (list(range(148, 201)), {0})


def test_a_rulebook_can_ask_for_two_norms():
    season = tournament(1400, "11=00", rules=edited("sca", ("norms = 1", "norms = 2")))
    assert (season["Ann"].titles, len(season["Ann"].norms)) == ((), 1)
    assert says(season.goals("Ann")[0], "sca.goal_title", title="Chess Conqueror", performance=1400, count=1)


def test_titles_that_a_student_moved_in_with_are_for_life():
    assert Season("sca", Ann={"titles": ("cc", "GM")})["Ann"].titles == ("CC",)


@pytest.mark.parametrize(("days", "active"), [(365, True), (366, False)])
def test_the_live_list(days, active):
    season = Season("sca", Cy={"last_played": DAY}, Di=1200).game("Ann", "Bo", "1-0")
    assert [season.is_active(name, DAY + timedelta(days)) for name in ("Ann", "Cy", "Di")] == [active, active, False]
