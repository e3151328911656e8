from statistics import fmean

import pytest
from defusedxml import ElementTree

from rankbook.analysis.simulation.school import MadeUpSchool, Scenario
from rankbook.rulebooks import load_rulebook, preset_names

SMALL = ("--schools", 1, "--children", 14, "--years", 2)


def test_both_dangers_show_and_finer_steps_trade_one_for_the_other(cli):
    answer = cli.json("simulate", "--rules", "cga", "--rules", "cga-finer", "--schools", 1, "--plot", "plot.svg")
    yearly, yearly_finer, closed, closed_finer = answer["results"]
    assert (yearly["events_a_year"], closed["outside"]) == (1, 0)
    assert yearly_finer["inflation"] < yearly["inflation"] < -3
    assert closed["inflation"] > closed_finer["inflation"] + 1 > 2
    assert yearly["far_below"] > 0.4 > closed["far_below"]
    assert yearly["rewarded"] < closed["rewarded"]
    picture = ElementTree.parse(cli.folder / "plot.svg")
    assert len(picture.findall("{http://www.w3.org/2000/svg}circle")) == 4 * 30


def test_a_seed_gives_the_same_children_under_every_rulebook(cli):
    first, again, other = (cli.ok("simulate", "--rules", "cga", "--seed", seed, *SMALL).stdout for seed in (5, 5, 6))
    assert first == again
    assert first.splitlines()[4] != other.splitlines()[4]
    cga, elo = (MadeUpSchool(load_rulebook(name), Scenario(1, 0), 4).play().snapshots[-1] for name in ("cga", "elo"))
    assert cga.true == elo.true


@pytest.mark.parametrize("rules", [name for name in preset_names() if load_rulebook(name).is_rating_system])
def test_a_rating_starts_near_the_truth_and_falls_behind_a_closed_group_that_grows(cli, rules):
    (result,) = cli.json("simulate", "--rules", rules, "--events", 2, "--outside", 0, *SMALL)["results"]
    start, end = result["course"][0], result["course"][-1]
    growth = end["true"] - start["true"]
    assert abs(start["shown"] - start["true"]) < growth / 3
    assert result["inflation"] == pytest.approx(end["shown"] - end["true"], abs=0.02)
    assert -1.5 * growth < result["inflation"] < 0


def test_the_share_of_games_outside_is_as_asked():
    record = MadeUpSchool(load_rulebook("cga"), Scenario(2, 0.2), 1).play().record
    seats = [game.opponent(player) for game in record.games for player in game.players if player < 30]
    assert fmean(record.players[opponent].anchor for opponent in seats) == pytest.approx(0.2, abs=0.02)


def test_a_ladder_cannot_be_simulated(cli):
    assert "ogs-ladder" in cli.refused("simulate", "--rules", "ogs-ladder")
