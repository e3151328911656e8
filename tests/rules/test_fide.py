from datetime import date

import pytest

from rankbook.rulebooks import load_rulebook
from rankbook.rules.fide.month import Encounter
from tests.rules.builders import Season

SETTINGS = load_rulebook("fide").settings
JANUARY, FEBRUARY, MARCH = (date(2026, month, 10) for month in (1, 2, 3))


def expected_score(own, opponent, day):
    return Encounter(own, opponent, 0, 0, day).expected(SETTINGS, own)


@pytest.mark.parametrize(
    ("gap", "expected"), [(0, 50), (3, 50), (4, 51), (100, 64), (391, 91), (392, 92), (735, 99), (736, 100)]
)
def test_the_table_of_expected_scores(gap, expected):
    assert expected_score(2800, 2800 - gap, JANUARY) == expected
    assert expected_score(2800 - gap, 2800, JANUARY) == max(100 - expected, 8)


def test_the_gap_is_capped_below_2650_and_before_october_2025():
    assert expected_score(2649, 1800, JANUARY) == expected_score(2650, 1800, date(2025, 9, 30)) == 92
    assert expected_score(2650, 1800, date(2025, 10, 1)) == 100


@pytest.mark.parametrize(
    ("details", "k"),
    [({}, 20), ({"games": 29}, 40), ({"games": 30}, 20), ({"born": "2008"}, 40), ({"born": "2007"}, 20),
     ({"born": "2010", "peak": 2300}, 20), ({"games": 5, "peak": 2400}, 10)],
)  # fmt: skip
def test_k(details, k):
    assert (
        Season("fide", Ann={"rating": 2000} | details).meets("Ann", [2000], "1", JANUARY)["Ann"].rating == 2000 + k // 2
    )


def test_k_times_games_is_at_most_700():
    season = Season("fide", Ann=2000, Bo=2000).game("Ann", "Bo", "1-0", JANUARY, times=39)
    assert season["Ann"].rating == 2000 + 332  # 17 × 19.5, the half away from zero
    assert season["Bo"].rating == 2000 - 332


def test_ratings_stay_fixed_within_a_month():
    season = (
        Season("fide", Ann=2000, Bo=2000).game("Ann", "Bo", "1-0", JANUARY, times=2).game("Ann", "Bo", "1-0", FEBRUARY)
    )
    assert season.ratings("Ann", "Bo") == [2029, 1971]
    assert season.reasons("Ann")[1].endswith("2 games come to +1.00, which times K = 20 gives +20 on the next list.")


def test_an_event_uses_the_list_of_its_first_day_and_is_rated_in_the_month_it_ends():
    season = Season("fide", Ann=2000, Bo=2000).game("Ann", "Bo", "1-0", JANUARY, times=10)
    season.event("Winter Open", start=date(2026, 1, 30), end=date(2026, 2, 2))
    season.game("Ann", "Bo", "1-0", date(2026, 1, 31)).game("Ann", "Bo", "1-0", date(2026, 2, 1))
    assert season["Ann"].rating == 2100 + 20
    assert season.event("Later").meets("Ann", [2100], "1", FEBRUARY)["Ann"].rating == 2100 + 30


@pytest.mark.parametrize(
    ("opponents", "results", "rating"),
    [
        ([1902, 1877, 1910, 1918, 1900], "==110", 1922),
        ([2320] * 5, "1111=", 2200),
        ([1900] * 4, "1111", None),
        ([1400] * 5, "=0000", None),
    ],
)
def test_the_first_rating(opponents, results, rating):
    season = Season("fide").meets("Ann", opponents, results, JANUARY)
    assert season["Ann"].rating == rating
    assert season["Rival 0"].rating == opponents[0]


def test_a_first_event_without_points_is_ignored_and_old_games_expire():
    season = (
        Season("fide")
        .meets("Ann", [1800] * 5, "00000", JANUARY)
        .event("Second")
        .meets("Ann", [1800] * 4, "====", FEBRUARY)
    )
    assert season.goals("Ann") == ["A first rating takes one more game against a rated opponent."]
    assert season.event("Third").meets("Ann", [1800], "=", MARCH)["Ann"].rating == 1800
    late = (
        Season("fide")
        .meets("Ann", [1800] * 4, "====", JANUARY)
        .event("Second")
        .meets("Ann", [1800], "=", date(2028, 3, 1))
    )
    assert late["Ann"].rating is None


def test_below_the_floor_a_player_is_unrated():
    assert Season("fide", Ann=1410, Bo=1409).meets("Ann", [1410], "0").meets("Bo", [1409], "0").ratings(
        "Ann", "Bo"
    ) == [1400, None]


def test_a_list_with_nobody_rated_says_so():
    notes = Season("fide", Ann=1200).game("Ann", "Bo", "1-0").notes()
    assert "start unrated: Ann" in notes
    assert "Nobody starts with a rating" in notes
