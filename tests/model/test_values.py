from datetime import date

import pytest

from rankbook.model.games import Game, Games, Result
from rankbook.model.numbers import round_half_away
from rankbook.model.players import Player, name_key, player_meant
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.wording import say


@pytest.mark.parametrize(
    ("typed", "rank"),
    [
        ("15K", "15k"), (" 15 kyu", "15k"), ("15级", "15k"), ("十五級", "15k"), ("二十级", "20k"), ("3 Dan", "3d"),
        ("３段", "3d"), ("九段", "9d"), ("初段", "1d"), ("초단", "1d"), ("5급", "5k"), ("1st dan", "1d"),
        ("3d+", "3d+"), ("3D?", "3d?"), ("9P", "9p"), ("bc", "BC"),
    ],
)  # fmt: skip
def test_ranks_as_people_type_them(typed, rank):
    assert str(Rank.parse(typed)) == rank


@pytest.mark.parametrize("typed", ["", "15", "k", "0k", "3kk", "99k", "11d", "Gosei", "一二级", "十十十级", "3d++"])
def test_what_is_no_rank(typed):
    with pytest.raises(ValueError, match="not a rank"):
        Rank.parse(typed)


def test_one_kyu_and_one_dan_are_one_rank_apart():
    assert [str(Rank.at(level)) for level in (-2, -1, 0, 1)] == ["2k", "1k", "1d", "2d"]
    assert all(Rank.at(level).level == level for level in range(-50, 9))


def test_halves_round_away_from_zero():
    assert [round_half_away(x) for x in (2.5, -2.5, 2.49, -0.4, 1.15 * 10)] == [3, -3, 2, 0, 12]


def test_games_keep_only_the_columns_in_use():
    rows = [Game(0, 1, Result.DRAW), Game(1, 0, Result.WHITE_WINS, komi=0.0), Game(2, 0, Result.DRAW, date(2025, 1, 1))]
    games = Games(rows)
    games.extend(Games(rows[:1]))
    assert list(games) == [*rows, rows[0]]
    assert (games.has("komi"), games.has("size"), games.column("size")) == (True, False, [None] * 4)
    assert (list(games.take([2, 0])), games[1]) == ([rows[2], rows[0]], rows[1])


def test_names_are_one_across_case_spacing_and_normalisation():
    assert name_key("DOE,Zoe\u0301") == name_key(" doe,  Zoé ") != name_key("Doe, Zoe")


def test_finding_a_player():
    players = dict(enumerate([Player("Lin, Mei"), Player("Jo Doe", "7"), Player("Jo Doe", "8")]))
    assert [player_meant(players, typed) for typed in ("mei lin", "8")] == [0, 2]
    for typed, words in (("Jo Doe", "they are 7 and 8"), ("Mei", "nearest name is Lin, Mei"), ("Xu", "no player")):
        with pytest.raises(Refusal) as refusal:
            player_meant(players, typed)
        assert words in say(refusal.value)
