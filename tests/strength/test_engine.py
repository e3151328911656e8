import json
from itertools import dropwhile, pairwise
from statistics import correlation, fmean

import pytest

from rankbook.model.games import Game, Games, Kind, Result
from rankbook.model.players import Player
from rankbook.model.ranks import Rank
from rankbook.rulebooks import parse_rulebook, preset_text
from rankbook.rules import checkpoints
from rankbook.rules.replay import final_changes
from rankbook.rules.strength.model import Step
from rankbook.rules.strength.problem import POINTS
from rankbook.rules.system import Adjustment, Everybody
from tests.said import Said, says
from tests.strength.histories import engine, fitted, history, listed, on, ratings, season


@pytest.mark.parametrize("dated", [True, False])
def test_one_game_moves_both_players_alike_and_leaves_them_provisional(dated):
    ann, bo = listed(fitted(history("Ann-Bo 1-0", dated=dated))).values()
    assert 1550 < ann.rating < 1650
    assert ann.rating + bo.rating == pytest.approx(3000)
    assert (ann.games, ann.provisional) == (1, True)
    assert 180 < ann.deviation < 250


def test_with_no_rated_game_everybody_stands_where_they_were_declared():
    sheet = {"Cy": {"rating": 1800}, "Di": {"rank": Rank.parse("5k")}, "Ed": {"rank": Rank.parse("9k")}}
    found = ratings(fitted(history("Ann bye, Ann-Bo +/-", **sheet)))
    assert found == pytest.approx({"Cy": 1800, "Di": 1620, "Ed": 1380, "Ann": 1500, "Bo": 1500})


@pytest.mark.parametrize("result", ["1-0", "1/2-1/2"])
def test_one_result_for_ever_still_settles(result):
    system = fitted(history(*[f"Ann-Bo {result}, Bo-Ann {result[::-1] if result == '1-0' else result}"] * 200))
    assert system.notes() == []
    assert 1499 < ratings(system)["Ann"] < 2500


def test_groups_that_never_meet_are_each_centred():
    found = ratings(fitted(history("Ann-Bo 1-0, Bo-Ann 0-1, Cy-Di 1-0, Di-Cy 1-0")))
    assert found["Ann"] > found["Cy"] > found["Bo"]
    assert found["Ann"] + found["Bo"] == pytest.approx(found["Cy"] + found["Di"], abs=0.1)


def test_a_wild_starting_rating_breaks_nothing():
    system = fitted(history("Ann-Bo 0-1", "Ann-Bo 0-1", Ann={"rating": 150_000, "deviation": 0}), Everybody())
    assert ratings(system)["Ann"] == pytest.approx(150_000, abs=500)
    assert len(system.changes) == 4


def test_later_games_revise_an_earlier_win():
    def ann(*later):
        return ratings(fitted(history("Ann-Bo 1-0", *later)))["Ann"]

    assert ann("Bo-Cy 1-0, Di-Bo 0-1, Bo-Ed 1-0") > ann() > ann("Bo-Cy 0-1, Di-Bo 1-0, Bo-Ed 0-1")


def test_a_win_with_stones_is_worth_less():
    assert 1500 < ratings(fitted(history("Ann-Bo 0-1 h6")))["Bo"] < ratings(fitted(history("Ann-Bo 0-1")))["Bo"] - 30


def test_the_constants_and_strengths_of_a_made_up_history_are_recovered():
    record, truth = season(200, 16_000, 1000, spread=300, drift=40, first_move=35, draws=0.4)
    system = fitted(record)
    model, rows = system.model, system.listings(record.players)
    assert POINTS * model.variances[Step.NEWCOMER] ** 0.5 == pytest.approx(300, rel=0.15)
    assert POINTS**2 * model.variances[Step.DRIFT] == pytest.approx(40, rel=0.3)
    assert POINTS * model.weights["white"] == pytest.approx(35, abs=8)
    assert model.game_weight == pytest.approx(1 / (1 - 0.4), rel=0.1)
    offset = fmean(row.rating for row in rows) - fmean(truth)
    within = fmean(abs(row.rating - offset - truth[row.player]) < 1.28 * row.deviation for row in rows)
    assert 0.7 < within < 0.9


def test_the_worth_of_a_stone_is_fitted():
    record, truth = season(100, 6000, go=True)
    system = fitted(record)
    level = Game(0, 0, Result.UNFINISHED, on(299), handicap=5)
    assert system.expected(level) == pytest.approx(1 / (1 + 10 ** (80 * 4.5 / 400)), abs=0.03)
    assert correlation(list(ratings(system).values()), truth) > 0.95


def test_colours_that_are_not_known_give_no_first_move():
    record, _ = season(first_move=150)
    record.games.set_column("colours_known", [False] * len(record.games))
    assert fitted(record).model.weights["white"] == 0


def test_a_rulebook_can_hold_the_variances():
    record, _ = season()
    text = preset_text("strength").replace("fit_variances = true", "fit_variances = false")
    system = parse_rulebook(text, "ours").rating_system(record)
    system.play_all(record.games)
    assert POINTS**2 * system.model.variances[Step.DRIFT] == pytest.approx(14)


def awkward_season():
    """Ranks that come, go and change, small boards, unrated games, and every kind of start."""
    record, _ = season(12, 300, 60, go=True, draws=0.2)
    games = [
        game._replace(
            white_rank=None if row % 5 == 0 else Rank.at(game.white_rank.level + row // 100),
            size=(None, 19, 13, 9)[row % 4],
            komi=(None, 0.5, 6.5)[row % 3],
            kind=Kind.FREE if row % 31 == 30 else Kind.NORMAL,
        )
        for row, game in enumerate(record.games)
    ]
    record.games = Games(games)
    record.players[0] = Player("Rated", rating=1700, games=40)
    record.players[1] = Player("Stated", rating=1400, deviation=40)
    return record


def test_a_settled_list_is_the_same_however_the_games_arrived():
    record = awkward_season()
    live, in_parts = engine(record), engine(record)
    for game in record.games:
        live.advance(game.date)
        live.play(game)
    for part in (slice(50), slice(50, 200), slice(200, None)):
        in_parts.play_all(record.games.take(part))
    live.settle()
    in_parts.settle()
    assert listed(live) == listed(in_parts) == listed(fitted(record)) == listed(fitted(record, Everybody()))


def test_the_list_the_graph_and_the_explanation_end_at_one_rating():
    record = awkward_season()
    system = fitted(record, Everybody())
    for row in system.listings(record.players):
        games = [game for game in record.games if row.player in game.players]
        changes = [change for change in system.changes if change.player == row.player]
        graph = system.graph(row.player)
        assert [change.game for change in changes] == games
        assert [point.date for point in graph] == sorted({game.date for game in games if not game.kind})
        entered = list(dropwhile(lambda change: not change.rated, changes))
        assert all(first.after == second.before for first, second in pairwise(entered))
        assert changes[-1].after == pytest.approx(row.rating) == graph[-1].rating
        assert graph[-1].deviation <= row.deviation


def test_live_and_fitted_odds_come_from_one_model():
    record = awkward_season()
    system = fitted(record)
    for row in range(-4, 0):
        meeting = system._meet(record.games[row])
        lead = meeting.ratings[0] - meeting.ratings[1] + meeting.advantage
        assert lead / POINTS == pytest.approx(system._fit.lead[row])


def test_an_explanation_never_counts_a_win_down():
    system = fitted(history("Ann-Bo 1-0, Cy-Ann 1-0, Di-Ann 1-0, Ann-Ed 0-1, Ann bye, Ann-Flo 0-1 h4"), {0})
    moves = [change.after - change.before for change in system.changes]
    assert [(move > 0) - (move < 0) for move in moves] == [1, -1, -1, -1, 0, -1]
    assert says(system.changes[0].reason, "strength.game", outcome=Said("rating.won"))
    assert says(system.changes[-1].reason, "strength.advantage")


def test_a_restored_engine_plays_on_and_stays_near_a_refit():
    record, _ = season()
    early = engine(record)
    early.play_all(record.games.take(slice(870)))
    restored = engine(record, Everybody())
    checkpoints.restore(restored, json.loads(json.dumps(checkpoints.save(early))))
    assert listed(restored) == listed(early)
    restored.play_all(record.games.take(slice(870, None)))
    live = listed(restored)
    restored.settle()
    assert listed(restored) == live
    assert len(final_changes(restored.changes)) == 60
    settled = listed(fitted(record))
    assert [row.games for row in live.values()] == [row.games for row in settled.values()]
    errors = [live[name].rating - settled[name].rating for name in live]
    assert max(abs(error - fmean(errors)) for error in errors) < 15


def test_a_prediction_changes_nothing():
    record = history("Ann-Bo 1-0", Cy={})
    system = fitted(record)
    before = checkpoints.save(system)
    assert system.expected(Game(0, 2, Result.BLACK_WINS, on(50), white_rank=Rank.parse("3k"))) > 0.5
    assert checkpoints.save(system) == before


def test_doubt_grows_while_a_player_is_away():
    system = fitted(history("Ann-Bo 1-0"))
    before = listed(system)["Ann"]
    system.advance(on(1000))
    assert listed(system)["Ann"].rating == before.rating
    assert listed(system)["Ann"].deviation ** 2 == pytest.approx(before.deviation**2 + 14_000, rel=0.01)


def test_games_before_a_rating_was_brought_in_move_only_the_opponent():
    system = fitted(history("Ann-Bo 0-1", "Ann-Bo 0-1", Ann={"rating": 1900, "games": 7, "as_of": on(7)}), {0})
    ann, bo = listed(system).values()
    assert (ann.rating, ann.games, bo.games) == (1900, 0, 2)
    assert bo.rating > 1700
    assert [change.reason.key for change in system.changes] == ["rating.history"] * 2


def test_a_teachers_figure_is_a_fresh_start_that_survives_a_refit():
    record = history("Ann-Bo 0-1, Ann-Bo 0-1", "Ann-Bo 1-0")
    system = engine(record, {0})
    system.play_all(record.games.take(slice(2)))
    system.adjust(Adjustment(0, on(7), rating=2000, why="back from camp"))
    system.settle()
    assert ratings(system)["Ann"] == 2000
    system.play(record.games[2])
    system.settle()
    assert 2000 < ratings(system)["Ann"] < 2030
    assert listed(system)["Ann"].games == 3
    assert [change.rated for change in system.changes] == [True, True, False, True]
    assert [point.date for point in system.graph(0)] == [on(0), on(7)]
