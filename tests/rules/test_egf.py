from datetime import timedelta

import pytest

from rankbook.model.reasons import Refusal
from tests.rules.builders import DAY, Season, edited, rank
from tests.said import says


def near(*ratings):
    return pytest.approx(list(ratings), abs=0.001)


def test_equal_players():
    assert Season("egf", Ann=2100, Bo="1d").game("Ann", "Bo", "1-0").ratings("Ann", "Bo") == near(2109.306, 2091.725)


@pytest.mark.parametrize(
    ("written", "rating"), [("20k", 100), ("1k", 2000), ("1p", 2700), ("9p", 2940), ("30k", -900), ("35k", -900)]
)
def test_a_newcomer_starts_at_the_declared_rank(written, rating):
    assert Season("egf", Ann=written)["Ann"].rating == rating


def test_a_player_with_neither_rank_nor_rating_is_refused_by_name():
    with pytest.raises(Refusal) as refusal:
        Season("egf").game("Ann", "Bo", "1-0", white_rank=rank("5k")).play()
    assert says(refusal.value, "egf.no_start", names=("Bo",))


@pytest.mark.parametrize(
    ("terms", "stones"), [({"handicap": 3}, 3), ({"handicap": 1}, 1), ({"handicap": 0, "komi": 0.5}, 1)]
)
def test_a_handicap_that_levels_the_ratings_makes_a_draw_worth_the_bonus_alone(terms, stones):
    season = Season("egf", Ann=2100, Bo=2100 - 100 * stones + 50).game("Ann", "Bo", "1/2-1/2", **terms)
    assert season.ratings("Ann") == near(2100.516)


def test_ratings_are_frozen_for_an_event_and_move_before_the_next():
    weekend = Season("egf", Ann=2100, Bo=2100).event("Weekend", start=DAY, end=DAY + timedelta(1))
    assert weekend.game("Ann", "Bo", "1-0").game("Ann", "Bo", "1-0", day=1).ratings("Ann") == near(2118.613)
    same_day = Season("egf", Ann=2100, Bo=2100).game("Ann", "Bo", "1-0").event("Evening").game("Ann", "Bo", "1-0")
    season_sheet = Season("egf", Ann=2100, Bo=2100).event("Season", start=DAY, end=DAY + timedelta(200))
    assert (
        same_day["Ann"].rating
        == season_sheet.game("Ann", "Bo", "1-0").game("Ann", "Bo", "1-0", day=1)["Ann"].rating
        < 2118.1
    )


def test_the_floor_applies_after_the_event():
    season = Season("egf", Ann=-880, Bo=-850).game("Bo", "Ann", "1-0")
    assert season.ratings("Ann", "Bo") == near(-900, -779.735)
    assert says(season.reasons("Ann")[0], "egf.floor", floor=-900)
    assert season.game("Bo", "Ann", "0-1")["Ann"].rating == pytest.approx(-861, abs=1)


@pytest.mark.parametrize(("declared", "reset"), [("9k", False), ("8k", True)])
def test_declaring_two_ranks_higher_resets_the_rating(declared, reset):
    season = (
        Season("egf", Ann="10k")
        .meets("Ann", ["10k"], "=")
        .event("Next")
        .meets("Ann", ["8k"], "=", 30, white_rank=rank(declared))
    )
    assert (says(season.reasons("Ann")[1], "egf.reset", old=1103, rating=1300)) == reset
    assert (season["Ann"].rating > 1300) == reset


@pytest.mark.parametrize(
    ("named", "clock", "weight"),
    [("C", "", 0.5), ("", "", 1), ("", "45+15", 1), ("", "30+10", 0.75), ("", "20+5", 0.5), ("", "10+5", 0.25)],
)
def test_classes(named, clock, weight):
    season = Season(edited("egf", ("by_time = false", "by_time = true")), Ann=2100, Bo=2100).event(
        "Open", rating_class=named
    )
    assert season.game("Ann", "Bo", "1-0", time_control=clock).ratings("Ann") == near(2100 + weight * 9.306)


OVERLAPPING = """date,event,white,black,result,white_rank,black_rank
2025-03-01,League,Ann,Bo,1-0,1d,1d
2025-03-07,Weekend,Ann,Cy,1-0,1d,1d
2025-03-08,League,Ann,Di,1-0,1d,1d
2025-03-08,Weekend,Ann,Ed,1-0,1d,1d
2025-03-09,League,Ann,Flo,+/-,1d,1d
"""


def test_ratings_stay_frozen_for_an_event_whose_player_plays_elsewhere_on_its_last_morning(cli):
    players = cli.json("rate", cli.file("games.csv", OVERLAPPING), "--rules", "egf")["players"]
    assert [players[0]["rating"]] == near(2100 + 4 * 9.3064)


def test_the_explanation_keeps_one_running_total_through_overlapping_events_and_forfeits(cli):
    changes = cli.json("rate", cli.file("games.csv", OVERLAPPING), "--rules", "egf", "--explain", "Ann")["changes"]
    assert [change["before"] for change in changes] == near(*(2100 + wins * 9.3064 for wins in range(5)))
