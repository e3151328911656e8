import math
from xml.etree import ElementTree

import pytest

from rankbook.analysis.backtest import Backtest, backtest, calibration, calibration_plot, trial
from rankbook.model.events import Entry, Event
from rankbook.model.games import Games, Result
from rankbook.model.players import Player
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook, preset_names
from rankbook.rules.strength import engine
from tests.strength.histories import history, on, season

RATING_PRESETS = [name for name in preset_names() if load_rulebook(name).is_rating_system]


def predictions(record, rules):
    return backtest(trial(record), load_rulebook(rules)).expected


@pytest.mark.parametrize("rules", RATING_PRESETS)
def test_no_result_reaches_its_own_prediction_or_any_other_of_its_day(rules):
    record, _ = season(12, 400, 100, go=True)
    record.players = {key: Player(row.name, rank=Rank.parse("10k"), rating=1600) for key, row in record.players.items()}
    record.games = Games(game._replace(event=(game.date - on(0)).days, moves=200) for game in record.games)
    record.events = {day: Event(f"Day {day}") for day in range(100)}
    honest, tested, games = predictions(record, rules), trial(record).tested, list(record.games)
    turned = {Result.WHITE_WINS: Result.BLACK_WINS, Result.BLACK_WINS: Result.WHITE_WINS}
    for day in (on(80), on(87)):
        record.games = Games(game._replace(result=turned[game.result]) if game.date >= day else game for game in games)
        altered = predictions(record, rules)
        until_that_night = sum(game.date <= day for game in tested)
        assert altered[:until_that_night] == honest[:until_that_night]
        assert altered[until_that_night:] != honest[until_that_night:]


def test_constants_are_fitted_before_the_test_part_and_then_held(monkeypatch):
    sizes, refit = [], engine.refit
    monkeypatch.setattr(engine, "refit", lambda log, *rest: sizes.append(len(log)) or refit(log, *rest))
    predictions(season(games=500, days=50)[0], "strength")
    assert sizes == [400]


def test_the_test_part_is_whole_dates_of_rated_games():
    record = history("Ann-Bo 1-0, Cy bye", "Ann-Bo 1-0, Bo-Cy +/-", "Ann-Cy 1-0, Bo-Cy 0-1, Cy-Ann 1/2-1/2, Bo bye")
    cut = trial(record)
    assert (cut.games, len(cut.tested), cut.first_day) == (5, 3, on(14))


def test_elo_by_hand():
    test = backtest(trial(history("Ann-Bo 1-0", "Ann-Bo 0-1, Cy-Di 1-0, Cy-Di 1/2-1/2")), load_rulebook("elo"))
    favoured = 1 / (1 + 10 ** (-20 / 400))
    assert test.expected == pytest.approx([favoured, 0.5, 0.5])
    assert test.log_loss == pytest.approx((-math.log(1 - favoured) + 2 * math.log(2)) / 3)
    assert test.accuracy == 0.25


def test_certainty_is_clipped_and_draws_alone_have_no_accuracy():
    test = backtest(trial(history("Cy-Di 1-0", "Ann-Bo 1/2-1/2", Ann={"rating": 9000})), load_rulebook("elo"))
    assert (test.expected, test.accuracy) == ([0.999], None)


def test_a_rating_from_the_test_period_is_left_out():
    cut = trial(history("Cy-Di 1-0", "Ann-Bo 1-0", Ann={"rating": 2000, "as_of": on(7)}))
    assert backtest(cut, load_rulebook("elo")).expected == [0.5]
    assert [note.reason.key for note in cut.notes] == ["backtest.later_figures"]


def test_a_rating_first_published_at_a_later_event_is_left_out():
    record = history("Ann-Bo 1-0", "Ann-Bo 1-0", Ann={"rating": 2000}, Bo={"rating": 1700})
    record.games.set_column("event", [0, 1])
    record.events[0] = Event("Spring", entries={0: Entry(), 1: Entry(rating=1700)})
    record.events[1] = Event("Summer", entries={0: Entry(rating=2000), 1: Entry(rating=1690)})
    assert [row.rating for row in trial(record).record.players.values()] == [None, 1700]


@pytest.mark.parametrize(("games", "key"), [("Ann bye", "no_games"), ("Ann-Bo 1-0, Bo-Ann 1-0", "no_training")])
def test_too_little_to_test_is_refused(games, key):
    with pytest.raises(Refusal) as refused:
        trial(history(games))
    assert refused.value.reason.key == f"backtest.{key}"


def test_strength_predicts_handicap_games_better_than_elo():
    cut = trial(season(60, 2000, 100, go=True)[0])
    assert backtest(cut, load_rulebook("strength")).log_loss < backtest(cut, load_rulebook("elo")).log_loss - 0.05


def test_calibration_groups_predictions_by_tenths():
    bands = calibration(Backtest("elo", [0.72, 0.11, 0.78, 0.999], [1, 0, 0.5, 1]))
    assert bands == [(1, 0.11, 0), (2, 0.75, 0.75), (1, 0.999, 1)]


def test_a_rulebooks_name_stays_text_in_the_plot():
    plot = ElementTree.fromstring(calibration_plot([Backtest("<b>&\x01.toml", [0.5, 0.9], [1, 1])]))
    assert "<b>&.toml: log-loss 0.3993" in [element.text for element in plot]
    assert len(plot.findall("{*}circle")) == 2
