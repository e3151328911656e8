import csv

import pytest

from tests.said import says

GAMES = """date,white,black,result
2025-01-04,Ann,Bo,1-0
2025-01-04,Cy,Di,1-0
2025-01-11,Ann,Cy,1-0
2025-01-11,Bo,Di,1/2-1/2
2025-01-18,Di,Ann,0-1
2025-01-18,Bo,Cy,0-1
"""


def test_one_system_with_its_predictions(cli):
    answer = cli.json("backtest", cli.file("games.csv", GAMES), "--rules", "elo", "--predictions", "out.csv")
    assert (answer["games"], answer["tested"], answer["accuracy"]) == (6, 2, 1)
    assert 0.6 < answer["log_loss"] < 0.69
    header, first, _ = csv.reader((cli.folder / "out.csv").read_text("utf-8-sig").splitlines())
    assert header == ["date", "white", "black", "result", "expected"]
    assert first[:4] == ["2025-01-18", "Di", "Ann", "0-1"]
    assert float(first[4]) == pytest.approx(1 / (1 + 10 ** (30 / 400)))


def test_systems_side_by_side_with_a_plot(cli):
    both = ("backtest", cli.file("games.csv", GAMES), "--rules", "elo", "--rules", "strength")
    answer = cli.json(*both, "--plot", "plot.svg", "--predictions", "out.csv")
    assert [system["rules"] for system in answer["systems"]] == ["elo", "strength"]
    assert (cli.folder / "plot.svg").read_text("utf-8").count("<polyline") == 2
    assert (cli.folder / "out.csv").read_text("utf-8-sig").splitlines()[0].endswith("expected,expected_strength")
    assert f"{answer['systems'][1]['log_loss']:.4f}" in cli.ok(*both).stdout


def test_undated_games_are_refused_with_the_remedy(cli):
    undated = cli.file("games.csv", "white,black,result\nAnn,Bo,1-0\nBo,Ann,1-0\n")
    assert says(cli.refused("backtest", undated, "--rules", "elo"), "backtest.no_training")


def test_strength_is_listed_with_its_uncertainty_and_explained(cli):
    rate = ("rate", cli.file("games.csv", GAMES), "--rules", "strength")
    best = cli.json(*rate)["players"][0]
    assert (best["name"], best["games"], best["provisional"]) == ("Ann", 3, True)
    assert 100 < best["deviation"] < 250
    changes = cli.json(*rate, "--explain", "Ann")["changes"]
    assert [change["opponent"] for change in changes] == ["Bo", "Cy", "Di"]
    assert changes[-1]["after"] == pytest.approx(best["rating"], abs=0.01)


def test_rules_that_cannot_rate_the_games_say_so_and_do_not_stop_the_others(cli):
    games = "date,white,black,result\n" + "".join(f"2025-01-0{day},Ann,Bo,1-0\n" for day in range(1, 7))
    notes = cli.ok("backtest", cli.file("games.csv", games), "--rules", "egf", "--rules", "elo").stderr
    assert notes.count("cannot rate all these games") == 1
    assert says(notes, "egf.no_start", names=("Ann", "Bo"))
