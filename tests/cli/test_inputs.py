import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.formats.sheets import zipped
from tests.said import says

GAMES = "white,black,result,white_rank,black_rank\nAnn,Bo,1-0,9k,9k\n"


@pytest.mark.parametrize(
    "command",
    [
        "certify season/games.csv --pdf",
        "certify season --output",
        "rate season/games.csv --rules elo --output",
        "convert season/../season/games.csv --to csv --output",
        "inspect --players season/games.csv --output",
        "backtest season/games.csv --rules elo --predictions",
        "ladder season/games.csv --output",
    ],
)
def test_no_command_writes_over_what_it_reads(cli, command):
    (cli.folder / "season").mkdir()
    assert says(cli.refused(*command.split(), cli.file("season/games.csv", GAMES)), "cli.would_overwrite")
    assert (cli.folder / "season/games.csv").read_text(encoding="utf-8") == GAMES


def test_the_rulebook_is_spared_and_two_outputs_need_two_files(cli):
    cli.ok("rules", "elo", "--output", "ours.toml")
    assert "being read" in cli.refused(
        "rate", cli.file("g.csv", GAMES), "--rules", "ours.toml", "--output", "ours.toml"
    )
    assert "Two options" in cli.refused("certify", "g.csv", "--pdf", "out", "--output", "./out")


def test_a_report_beside_the_results_can_be_written_again(cli):
    cli.file("games.csv", GAMES)
    cli.file("list.txt", "old")
    cli.ok("rate", ".", "--rules", "elo", "--output", "list.txt")
    assert "Ann" in (cli.folder / "list.txt").read_text(encoding="utf-8")


def test_pair_asks_about_dates_only_where_it_writes_them(cli):
    cli.file("g.csv", "date,round,white,black,result\n02/03/2025,1,Ann,Bo,1-0\n02/03/2025,1,Cy,Di,1-0\n")
    assert cli.json("pair", "g.csv") == cli.json("pair", "g.csv", "--dates", "mdy")
    assert "--dates" in cli.refused("pair", "g.csv", "--output", "round2.csv")


def test_backtest_asks_about_dates_only_where_the_figures_differ(cli):
    cli.file("g.csv", "date,white,black,result\n" + "".join(f"0{day}/03/2025,Ann,Bo,1-0\n" for day in range(1, 10)))
    settled, answer = (
        cli.json("backtest", "g.csv", "--rules", "elo", "--dates", "dmy"),
        cli.json("backtest", "g.csv", "--rules", "elo"),
    )
    assert answer == settled | {"first_test_date": None}


def test_ladder_asks_about_dates_only_where_the_answer_differs(cli):
    cli.file("log.csv", "time,action,player\n02/03/2025,join,Ann\n02/03/2025,join,Bo\n")
    assert [row["name"] for row in cli.json("ladder", "log.csv")["ladder"]] == ["Ann", "Bo"]
    cli.file("log.csv", "time,action,player\n02/03/2025,join,Ann\n03/03/2025,join,Bo\n")
    assert "--dates" in cli.refused("ladder", "log.csv")


def test_as_of_takes_any_date_that_is_clear(cli):
    cli.file("g.csv", "date,white,black,result\n2025-01-05 18:00,Ann,Bo,1-0\n2025-01-06,Ann,Bo,1-0\n")
    for day in ("2025-1-5", "5 Jan 2025"):
        assert cli.json("rate", "g.csv", "--rules", "elo", "--as-of", day)["players"][0]["games"] == 1
    assert "2025-12-31" in cli.refused("rate", "g.csv", "--rules", "elo", "--as-of", "05/01/2025")


def test_the_players_sheet_can_put_players_in_sections(cli):
    cli.file("class.csv", "name,Section\nAnn,Owls\nBo,Larks\nCy,owls\nDi,Larks\n")
    games = cli.json("pair", "--players", "class.csv")["games"]
    assert {game["section"]: {game["white"], game["black"]} for game in games} == {
        "Owls": {"Ann", "Cy"},
        "Larks": {"Bo", "Di"},
    }


def test_a_zip_in_a_folder_that_is_read_is_spared(cli):
    archive = cli.file("season.zip", zipped({"games.csv": GAMES}))
    assert says(cli.refused("rate", ".", "--rules", "elo", "--output", archive), "cli.would_overwrite")


def test_a_read_only_file_is_left_as_it_is(cli):
    kept = cli.folder / cli.file("list.txt", "old")
    kept.chmod(0o444)
    with suppress(PermissionError), kept.open("ab"):
        pytest.skip("an administrator may write to any file")
    assert "cannot be written" in cli.refused("rules", "--output", kept)
    assert [file.read_text(encoding="utf-8") for file in cli.folder.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_a_full_disk_behind_stdout_is_a_refusal():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([sys.executable, "-m", "rankbook", "rules"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"stdout: This file cannot be written" in done.stderr


@pytest.mark.parametrize("command", ["certify", "rate --rules sca", "standings", "advise", "convert --to csv"])
def test_a_players_sheet_in_place_of_the_results_gets_a_note(cli, command):
    cli.file("class.csv", "name,rank\nAnn,9k\nBo,9k\n")
    assert says(cli.ok(*command.split(), "class.csv").stderr, "cli.no_games", files=("class.csv",))
    assert not says(cli.ok(*command.split(), "class.csv", cli.file("g.csv", GAMES)).stderr, "cli.no_games")


@pytest.mark.parametrize("command", ["pair", "convert --to players"])
def test_some_commands_need_no_games(cli, command):
    assert "no games" not in cli.ok(*command.split(), cli.file("class.csv", "name\nAnn\nBo\n")).stderr


@pytest.mark.parametrize("command", ["certify --school Owls", "certify --family-name-first", "standings --paper a4"])
def test_a_printing_flag_without_a_pdf_gets_a_note(cli, command):
    flag, games = command.split()[1], cli.file("g.csv", GAMES)
    assert f"{flag} does nothing without --pdf" in cli.ok(*command.split(), games).stderr
    assert not says(cli.ok(*command.split(), games, "--pdf", "out.pdf").stderr, "cli.needs_pdf")
    assert not says(cli.ok(command.split()[0], games).stderr, "cli.needs_pdf")


def test_a_day_before_every_game_gets_a_note(cli):
    rate = ("rate", cli.file("g.csv", "date,white,black,result\n2025-03-01,Ann,Bo,1-0\n"), "--rules", "elo", "--as-of")
    assert says(cli.ok(*rate, "2025-02-28").stderr, "rating.before_games", first="2025-03-01")
    assert cli.ok(*rate, "2025-03-01").stderr == ""
