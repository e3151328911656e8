import math
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankbook.rulebooks import load_rulebook
from rankbook.rules.glicko2 import engine
from rankbook.rules.glicko2.engine import FLOATS, SCALE, forecast, rate_game, rate_period
from tests.rules.builders import Season, busy_record, edited

SETTINGS = load_rulebook("glicko2").settings


def player(rating, deviation):
    return {"rating": rating, "deviation": deviation}


def values(season, name="Ann"):
    return pytest.approx((season[name].rating, season[name].deviation), abs=0.002)


def test_glickmans_example():
    games = [
        (*forecast(FLOATS, 1500 - rating, doubt**2), score)
        for rating, doubt, score in ((1400, 30, 1), (1550, 100, 0), (1700, 300, 0))
    ]
    information, surprise = sum(g * g * e * (1 - e) for g, e, _ in games), sum(g * (s - e) for g, e, s in games)
    rating, deviation, volatility = rate_period(FLOATS, SETTINGS, 1500, 200, 0.06, information, surprise)
    assert (round(rating, 2), round(deviation, 2), round(volatility, 6)) == (1464.05, 151.52, 0.059996)


@given(st.floats(-900, 900), st.floats(30, 500), st.floats(0.011, 0.149), st.sampled_from([0, 0.5, 1]))
def test_the_new_volatility_is_the_root_of_the_papers_function(lead, deviation, volatility, score):
    g, expected = forecast(FLOATS, lead, 50**2)
    v = 1 / (g * g * expected * (1 - expected))
    delta2, phi2 = (v * g * (score - expected)) ** 2, (deviation / SCALE) ** 2

    def f(x):
        return (
            math.exp(x) * (delta2 - phi2 - v - math.exp(x)) / (2 * (phi2 + v + math.exp(x)) ** 2)
            - (x - 2 * math.log(volatility)) / 0.25
        )

    x = 2 * math.log(rate_game(FLOATS, SETTINGS, (1500 + lead, deviation, volatility), 1500, 50, score)[2])
    assert f(x - 1e-6) > 0 > f(x + 1e-6)


def test_newcomers():
    season = Season("glicko2").game("Ann", "Bo", "1-0").game("Bo", "Ann", "1/2-1/2")
    assert values(season) == (1576.689, 260.489)
    assert str(season["Ann"].rank) == "5k?"


def test_a_handicap_moves_only_the_opponent():
    season = Season("glicko2", Ann=player(1500, 100), Bo=player(1700, 80)).game("Bo", "Ann", "0-1", handicap=3)
    assert values(season) == (1528.248, 96.829)
    assert "they count as 1529" in season.reasons("Ann")[0]


@pytest.mark.parametrize(
    ("terms", "ranks"), [((None, None, 9), 0), ((0, 6.5, 19), -0.5 / 12), ((2, 0.5, 13), 4.375), ((0, 0, 9), 3)]
)
def test_blacks_advantage(terms, ranks):
    assert SETTINGS.handicap.advantage(*terms) == pytest.approx(ranks)


@pytest.mark.parametrize(("rating", "shown"), [(1918, "1k"), (1919, "1d")])
def test_ranks(rating, shown):
    assert str(Season("glicko2", Ann=player(rating, 60))["Ann"].rank) == shown


def test_values_are_clamped():
    season = Season("glicko2", Ann=player(100, 10), Bo=player(100, 900)).game("Ann", "Bo", "0-1")
    assert season["Ann"].rating == 100
    assert 30 < season["Ann"].deviation < 32


def test_idle_time_widens_the_deviation_only_with_an_ageing_period():
    def deviation(rules, day):
        return (
            Season(rules, Ann=player(1500, 60))
            .game("Ann", "Bo", "1-0")
            .game("Ann", "Cy", "1-0", day=day)["Ann"]
            .deviation
        )

    ageing = edited("glicko2", ("ageing_days = 0", "ageing_days = 7"))
    assert deviation("glicko2", 700) == deviation(ageing, 6) < 62
    assert deviation(ageing, 700) == pytest.approx(math.hypot(61, 10 * 0.06 * SCALE), rel=0.04)


@pytest.mark.parametrize("seed", range(4))
def test_waves_equal_game_by_game(seed, monkeypatch):
    monkeypatch.setattr(engine.Glicko2, "fewest_for_numpy", 0)
    monkeypatch.setattr(engine.Glicko2, "play_each", None)
    record = busy_record(seed, 1200, players=150)
    bulk, single = (load_rulebook("glicko2").rating_system(record) for _ in range(2))
    bulk.play_all(record.games)
    for game in record.games:
        single.play(game)
    assert bulk.states.keys() == single.states.keys()
    for number, standing in single.states.items():
        assert astuple(bulk.states[number])[:4] == pytest.approx(astuple(standing)[:4], rel=1e-9)
        assert bulk.states[number].last_played == standing.last_played
