import io
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

import rankbook
from tests.said import says

EXAMPLES = Path(__file__).parents[2] / "examples"
CHILDREN = (EXAMPLES / "go-tournament.csv", "--players", EXAMPLES / "children.csv")
ACADEMY = (EXAMPLES / "academy.csv", "--players", EXAMPLES / "students.csv")
ONE_GAME = "white,black,result,white_rank,black_rank\nAnn,Bo,1-0,25k,25k\n"


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(path.read_bytes())).pages]


def test_certify_prints_one_page_for_each_certificate(cli):
    answer = cli.json("certify", *CHILDREN, "--pdf", "out.pdf", "--school", EXAMPLES / "school.toml")
    earned = [line for line in answer["players"] if line["certificate"]]
    assert answer["fees_total"] == sum(line["fee"] for line in earned) > 0
    for line, page in zip(earned, pages(cli.folder / "out.pdf"), strict=True):
        assert line["name"] in page
        assert "Spring Rating Tournament" in page
        assert "Alex Sample" in page


def test_a_certificate_waits_for_a_missing_result_until_final(cli):
    games = cli.file("games.csv", ONE_GAME + "Ann,Bo,*,25k,25k\n")
    assert says(cli.ok("certify", games, "--pdf", "out.pdf").stderr, "cli.nothing_printed")
    assert not (cli.folder / "out.pdf").exists()
    cli.ok("certify", games, "--pdf", "out.pdf", "--final", "--signatory", "Pat Example", "--paper", "letter")
    (page,) = pages(cli.folder / "out.pdf")
    assert "25 kyu" in page
    assert "Pat Example" in page


def test_a_name_with_digits_is_pointed_out_and_can_be_mended(cli):
    games = cli.file("games.csv", ONE_GAME.replace("Ann", "Ann25k"))
    assert says(cli.ok("certify", games, "--pdf", "out.pdf").stderr, "cli.odd_names", names=("Ann25k",))
    assert "digits" not in cli.ok("certify", games, "--pdf", "out.pdf", "--print-name", "Ann25k=Ann Lee").stderr
    assert "Ann Lee" in pages(cli.folder / "out.pdf")[0]


def test_bad_input_leaves_an_earlier_output_as_it_was(cli):
    cli.file("out.csv", "earlier")
    said = cli.refused("certify", cli.file("games.csv", ONE_GAME + "Ann,Bo,perhaps,,\n"), "--output", "out.csv")
    assert "games.csv, line 3" in said
    assert sorted(path.name for path in cli.folder.iterdir()) == ["games.csv", "out.csv"]
    assert (cli.folder / "out.csv").read_text() == "earlier"


def test_an_output_that_cannot_be_written_is_refused(cli):
    assert says(cli.refused("handicap", "1k", "1d", "--output", "no/such/folder.txt"), "cli.unwritable")


def test_rate_prints_the_diplomas_of_titles_earned(cli):
    listed = cli.json("rate", *ACADEMY, "--rules", "sca", "--pdf", "out.pdf")["players"]
    holders = [line["name"] for line in listed for _ in line["titles"]]
    assert holders
    assert all(name in page for name, page in zip(holders, pages(cli.folder / "out.pdf"), strict=True))
    assert says(cli.refused("rate", *ACADEMY, "--rules", "elo", "--pdf", "out.pdf"), "rulebook.no_titles")


def test_explain_has_an_entry_for_every_game_and_ends_at_the_listed_rating(cli):
    best = cli.json("rate", *ACADEMY, "--rules", "sca")["players"][0]
    changes = cli.json("rate", *ACADEMY, "--rules", "sca", "--explain", best["name"].upper())["changes"]
    assert [change["round"] for change in changes] == [1, 2, 3, 4, 5]
    assert [change["after"] for change in changes] == [change["before"] for change in changes[1:]] + [best["rating"]]


def test_an_edited_copy_of_a_preset_changes_the_answer(cli):
    games, players = cli.file("g.csv", ONE_GAME), cli.file("p.csv", "name,rating\nAnn,1200\nBo,1200\n")
    cli.file("ours.toml", cli.ok("rules", "sca").stdout.replace("k = 40", "k = 32"))
    assert cli.json("rate", games, "--players", players, "--rules", "ours.toml")["players"][0]["rating"] == 1216


def test_as_of_includes_its_whole_day(cli):
    games = cli.file("g.csv", "date,white,black,result\n2025-01-10 23:30,Ann,Bo,1-0\n2025-01-11,Ann,Bo,1-0\n")
    assert cli.json("rate", games, "--rules", "elo", "--as-of", "2025-01-10")["players"][0]["rating"] == 1510
    assert "Write it like 2025-12-31" in cli.refused("rate", games, "--rules", "elo", "--as-of", "soon")


def test_handicap(cli):
    answer = cli.json("handicap", "4d+", "3D", "--rules", "igs")
    assert [answer[key] for key in ("black", "white", "handicap", "komi")] == ["3d", "4d+", 2, 0.5]
    assert says(cli.ok("handicap", "15级", "10k").stderr, "handicap.chinese_scale")
    assert says(cli.refused("handicap", "3kk", "1d"), "handicap.not_a_rank", text="3kk")
    assert says(cli.refused("handicap", "3k", "1d", "--rules", "sca"), "handicap.no_table")


def test_ladder(cli):
    answer = cli.json("ladder", EXAMPLES / "ladder.csv")
    assert [line["name"] for line in answer["ladder"]] == ["owl", "koi", "heron", "crane", "newt"]
    assert [(line["line"], line["reason"]) for line in answer["refused"]] == [(13, "too-soon")]
    assert len(cli.json("ladder", EXAMPLES / "ladder.csv", "--as-of", "2026-03-15")["ladder"]) == 6


def test_names_cannot_steer_the_terminal_or_become_formulas(cli):
    games = cli.file("g.csv", "white,black,result\n=1+1,\x1b[31mBo,1-0\n")
    assert "\x1b" not in cli.ok("rate", games, "--rules", "elo").stdout
    assert "\n'=1+1,1510," in cli.ok("rate", games, "--rules", "elo", "--format", "csv").stdout


@pytest.mark.parametrize("arguments", [("certify", *CHILDREN), ("rate", *ACADEMY, "--rules", "sca"), ("--help",)])
def test_a_small_command_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "rankbook", *map(str, arguments)]
    imported = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "click" in modules
    assert not modules & {"django", "numpy", "typst", "gacrux", "rustworkx", "xlsxwriter", "pydantic"}


def test_the_python_interface_gives_the_commands_answers(cli):
    children, academy = (rankbook.read(files[0], players=files[2]) for files in (CHILDREN, ACADEMY))
    sca = rankbook.load_rulebook("sca")
    assert rankbook.certify(children)["players"] == cli.json("certify", *CHILDREN)["players"]
    assert rankbook.rate(academy, sca) == cli.json("rate", *ACADEMY, "--rules", "sca") | {"notes": []}
    assert len(rankbook.rate(academy, sca, explain="Ada Sample")["changes"]) == 5
    paired = cli.json("pair", *CHILDREN, "--round", 3, "--system", "groups")
    assert rankbook.pair(children, round=3, system="groups")["games"] == paired["games"]
    with pytest.raises(rankbook.Refusal, match='There is no rulebook "none"'):
        rankbook.rate(academy, "none")
