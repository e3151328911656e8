from datetime import UTC, date, time

import pytest

from rankbook.model.games import Kind
from rankbook.rulebooks import load_rulebook
from rankbook.rules.igs.ranks import daily_graph, worth
from rankbook.wording import say
from tests.rules.builders import DAY, Season, edited, rank
from tests.said import Said, says

SETTINGS = load_rulebook("igs").settings


def shown(season, name="Ann"):
    return season[name].rating, str(season[name].rank)


def at(points, written="3d"):
    return {"rank": rank(written), "rating": points}


@pytest.mark.parametrize(
    ("written", "points", "rank_shown"),
    [
        ("3d", 24250, "3d"), ("3d?", 24250, "3d?"), ("3d+", 24750, "3d+"), ("22k", 250, "22k"), ("1k", 21250, "1k"),
        ("10d", 30250, "9d"), ("23k", None, "BC"), ("BC", None, "BC"), ("", None, "BC"), ("9p", None, "9p"),
        ("6k*", 16250, "6k"), ("7k*", 15250, "7k"), ("15k*", 9250, "13k"), ("28k*", 250, "22k"), ("29k*", None, "BC"),
    ],
)  # fmt: skip
def test_entering(written, points, rank_shown):
    assert shown(Season("igs", Ann=written)) == (points, rank_shown)


def test_points_on_the_sheet_carry_over_only_where_they_fit_the_rank():
    assert shown(Season("igs", Ann=at(23800))) == (23800, "3d")
    assert shown(Season("igs", Ann=at(2300))) == (24250, "3d")
    assert shown(Season("igs", Ann={"rating": 24600, "as_of": DAY})) == (24600, "3d+")


def test_the_proper_handicap_of_every_gap_is_worth_that_gap():
    ranks = [rank(f"{kyu}k{plus}") for kyu in range(12, 2, -1) for plus in ("", "+")][:19]
    proper = [load_rulebook("igs").handicap(ranks[0], other) for other in ranks]
    assert [(h.stones, h.komi) for h in proper[:5]] == [(0, 6.5), (0, 0.5), (0, -5.5), (2, 0.5), (2, -5.5)]
    assert [worth(SETTINGS.handicap, h.stones, h.komi) for h in proper] == list(range(19))
    assert "not be rated" not in say(proper[-1].reason)
    assert "not be rated" in say(load_rulebook("igs").handicap(rank("12k"), rank("3k+")).reason)
    assert "not be rated" in say(load_rulebook("igs").handicap(rank("BC"), rank("20k")).reason)


@pytest.mark.parametrize(
    ("stones", "komi", "halves"), [(0, 3.5, 1), (0, 4, 0), (0, 9.5, 0), (0, 10, -1), (2, None, 3), (1, None, 1)]
)
def test_worth_is_to_the_nearest_half_and_a_tie_goes_up(stones, komi, halves):
    assert worth(SETTINGS.handicap, stones, komi) == halves


@pytest.mark.parametrize(
    ("white", "win", "loss", "draw"),
    [("3d", 100, 100, 0), ("3d+", 93, 107, 7), ("4d", 86, 114, 14), ("4d+", 79, 121, 21), ("5d", 72, 128, 28),
     ("5d+", 65, 135, 35), ("6d", 58, 142, 42)],
)  # fmt: skip
def test_points_for_an_even_game_at_each_mismatch(white, win, loss, draw):
    start = Season("igs", Ann=white)["Ann"].rating
    for result, change in (("1-0", win), ("0-1", -loss), ("1/2-1/2", -draw)):
        season = Season("igs", Ann=white, Bo="3d").game("Ann", "Bo", result)
        assert season.ratings("Ann", "Bo") == [start + change, 24250 - change]


def test_a_wide_gap_is_rated_only_at_the_proper_handicap():
    assert Season("igs", Ann="1d", Bo="5k").game("Ann", "Bo", "1-0", handicap=5, komi=-5.5)["Bo"].rating == 17150
    season = Season("igs", Ann="1d", Bo="5k").game("Ann", "Bo", "1-0", handicap=5)
    assert season["Bo"].games == 0
    assert says(season.notes(), "igs.blank_komi", count=1)
    assert Season("igs", Ann="1d", Bo="10k").game("Ann", "Bo", "1-0", handicap=10, komi=-5.5)["Bo"].games == 0
    assert Season("igs", Ann="1d", Bo="1d").game("Ann", "Bo", "1-0", handicap=4)["Bo"].games == 0


@pytest.mark.parametrize(
    ("details", "why"),
    [
        ({"moves": 3}, "fewer than 4 moves"),
        ({"size": 13}, "13×13"),
        ({"kind": Kind.PAIR}, "pair"),
        ({"kind": Kind.FREE}, "free"),
    ],
)
def test_games_that_are_not_rated_say_why(details, why):
    season = (
        Season("igs", Ann="3d", Bo="3d").game("Ann", "Bo", "1-0", **details).game("Ann", "Bo", "1-0", moves=4, size=19)
    )
    assert (season["Ann"].rating, season["Ann"].games) == (24350, 1)
    assert why in season.reasons("Ann")[0]


def test_a_professional_moves_nobody():
    assert Season("igs", Ann="9p", Bo="9d").game("Ann", "Bo", "0-1").ratings("Ann", "Bo") == [None, 30250]


@pytest.mark.parametrize(
    ("before", "result", "after"),
    [(24899, "1-0", "3d+"), (24900, "1-0", "4d"), (24399, "1-0", "3d"), (24400, "1-0", "3d+"), (23800, "0-1", "3d"),
     (23799, "0-1", "2d+")],
)  # fmt: skip
def test_promotion_the_plus_and_the_border_zone(before, result, after):
    assert shown(Season("igs", Ann=at(before), Bo=at(before)).game("Ann", "Bo", result))[1] == after


def test_points_stay_on_the_scale():
    assert shown(Season("igs", Ann="22k").meets("Ann", ["22k"] * 3, "000")) == (0, "22k")
    assert shown(Season("igs", Ann="9d+").meets("Ann", ["9d+"] * 3, "111")) == (30999, "9d+")


def test_a_provisional_rank_moves_alone_and_twenty_valid_games_establish_it():
    season = Season("igs", Ann="3d?", Bo="3d").game("Ann", "Bo", "1-0")
    assert season.ratings("Ann", "Bo") == [24450, 24250]
    assert season.meets("Ann", ["3d"] * 18, "01" * 9)["Ann"].provisional
    assert Said("igs.goal_valid", count=1) in season.goals("Ann")
    assert not season.meets("Ann", ["3d"], "0")["Ann"].provisional
    assert says(season.reasons("Ann")[-1], "igs.established")


def test_two_provisional_players_both_move_but_stay_provisional_unless_the_rulebook_says():
    def after_twenty(rules):
        return Season(rules, Ann="3d?", Bo="3d?").game("Ann", "Bo", "1-0").game("Ann", "Bo", "1/2-1/2", times=19)["Ann"]

    assert (after_twenty("igs").rating, after_twenty("igs").games, after_twenty("igs").provisional) == (24450, 20, True)
    assert not after_twenty(edited("igs", ("are_valid = false", "are_valid = true"))).provisional


@pytest.mark.parametrize(("day", "change"), [(364, 100), (365, 200)])
def test_the_credited_games_expire_a_year_after_the_first_game_even_an_unrated_one(day, change):
    season = Season("igs", Ann="3d", Bo="3d").game("Ann", None, "bye").game("Ann", "Bo", "1-0", day=day)
    assert season.ratings("Ann", "Bo") == [24250 + change, 24150]


def test_the_multiplied_change_rounds_half_away_from_zero():
    # Eleven valid games: 1.45 × 100, then ten: 1.5 × −107 = −160.5
    season = Season("igs", Ann="3d?").meets("Ann", ["3d"] * 10, "=" * 10).meets("Ann", ["2d+"], "0")
    assert season["Ann"].rating == 24250 - 161


def test_five_wins_leave_the_beginners_class():
    season = (
        Season("igs", Ann="BC", Bo="20k").game("Ann", "Bo", "1-0", size=9, times=4).game("Ann", "Bo", "0-1", times=9)
    )
    season.game("Ann", None, "bye").game("Ann", "Bo", "+/-").game("Ann", "Bo", "1-0", moves=3)
    assert (shown(season), season.goals("Ann")) == ((None, "BC"), [Said("igs.goal_wins", rank="22k", count=1)])
    assert shown(season.game("Bo", "Ann", "0-1")) == (250, "22k?")
    assert (season["Ann"].games, season["Bo"].rating) == (0, 2250)


def test_a_player_with_no_rank_on_the_sheet_enters_with_that_of_their_first_game():
    season = (
        Season("igs", Bo="5k")
        .game("Ann", "Bo", "*", white_rank=rank("2d"), black_rank=rank("1k"))
        .game("Cy", None, "bye")
    )
    assert [shown(season, name)[1] for name in ("Ann", "Bo", "Cy")] == ["2d", "5k", "BC"]
    assert says(season.notes(), "igs.no_rank", names=("Cy",))


def test_the_graph_takes_the_rating_at_half_past_five_in_japan():
    ratings = [(DAY, time(20, 29), 100), (DAY, time(20, 30), 200), (DAY, time(20, 31), 300)]
    assert daily_graph(SETTINGS.graph, ratings, UTC) == [(date(2025, 1, 11), 200), (date(2025, 1, 12), 300)]
