"""A teacher runs an event from a spreadsheet."""

import csv
import io
from collections import Counter

import pytest
from pypdf import PdfReader

from tests.said import Said, says

CLASS = """name,rank,club,household
Ann Lee,18k,North,Lee
Bo Lee,18k,North,Lee
Cy Wu,17k,South,
Di Ng,20k,South,
王小明,19k,North,
Fay Oh,16k,East,
Gus Po,30k,East,
Hal Qi,28k,North,
Jo Su,1d,South,
"""


@pytest.fixture
def pupils(cli):
    return "--players", cli.file("class.csv", CLASS)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_five_rounds_with_an_absence_a_late_entry_and_a_withdrawal(cli, pupils):
    flags = {2: ["--absent", "lee ann"], 4: ["--withdraw", "Cy Wu"]}
    sheet = ""
    for number in range(1, 6):
        if number == 3:
            cli.file("class.csv", CLASS + "Lu Vo,15k,East,\n")
        files = [cli.file("day.csv", sheet.replace(",*,", ",1-0,"))] if sheet else []
        new = cli.ok("pair", *files, *pupils, *flags.get(number, []), "--format", "csv").stdout
        sheet += new.partition("\n")[2] if sheet else new
    games = rows(sheet)
    seats = Counter((row["round"], row[side]) for row in games for side in ("white", "black") if row[side])
    assert (len(seats), set(seats.values())) == (50, {1})
    assert {(row["white"], row["round"]) for row in games if row["result"] == "absent"} == {
        *[("Ann Lee", "2"), ("Lu Vo", "1"), ("Lu Vo", "2"), ("Cy Wu", "4"), ("Cy Wu", "5")]
    }
    meetings = Counter(frozenset((row["white"], row["black"])) for row in games if row["result"] != "absent")
    assert set(meetings.values()) == {1}
    assert "All 5 planned rounds" in cli.refused("pair", cli.file("day.csv", sheet.replace(",*,", ",1-0,")))


def test_each_round_can_be_a_file_of_its_own(cli):
    first = cli.file("club.csv", "round,white,black,result\n1,Ann,Bo,1-0\n1,Cy,Di,1-0\n")
    second = cli.ok("pair", first, "--format", "csv").stdout
    assert "Round 2 has no results at table 1" in cli.refused("pair", first, cli.file("second.csv", second))
    third = cli.json("pair", first, cli.file("second.csv", second.replace("*", "0-1")))
    assert (third["round"], third["system"]) == (3, "swiss")
    assert {frozenset((game["white"], game["black"])) for game in third["games"]} == {
        frozenset(("Ann", "Di")),
        frozenset(("Bo", "Cy")),
    }


def test_json_with_a_fixed_game_and_a_bye_by_hand(cli, pupils):
    got = cli.json("pair", *pupils, "--fix", "Di Ng", "Fay Oh", "--give-bye", "Jo Su", "--novice-size", "13")
    assert (got["round"], got["bye"]) == (1, "Jo Su")
    assert [game["size"] for game in got["games"]] == [19, 19, 13, 19]
    assert [got["games"][-1][key] for key in ("white", "black", "handicap", "komi")] == ["Fay Oh", "Di Ng", 2, 0.5]


def test_rows_carry_the_event_its_date_and_the_ranks(cli, pupils):
    first = rows(cli.ok("pair", *pupils, "--event", "Cup", "--date", "2026-03-07", "--format", "csv").stdout)[0]
    wanted = {"date": "2026-03-07", "event": "Cup", "white_rank": "1d", "handicap": "9", "result": "*"}
    assert {key: first[key] for key in wanted} == wanted


def test_flags_set_up_a_mcmahon_in_sections(cli, pupils):
    flags = ["--bar=17k", "--floor=20k", "--handicap=minus-1", "--komi=7", "--section=40k-21k", "--section=Main"]
    got = cli.json("pair", *pupils, *flags, "--apart", "Jo Su", "Fay Oh")
    assert got["system"] == "mcmahon"
    assert [game["section"] for game in got["games"]] == ["Main"] * 3 + ["40k-21k"]
    top = next(game for game in got["games"] if game["white"] == "Jo Su")
    assert top["black"] in ("Ann Lee", "Bo Lee")  # on the bar, Fay is kept apart and Cy is a clubmate
    assert {game["komi"] for game in got["games"]} == {0.5, 7}


def test_one_of_several_events_with_an_entrant_from_the_sheet(cli, pupils):
    games = cli.file("year.csv", "event,white,black,result\nMay,Ann Lee,Bo Lee,1-0\nJune,Cy Wu,Di Ng,1-0\n")
    assert says(cli.refused("pair", games, *pupils), "tournament.several_events", events=("May", "June"))
    got = cli.json("pair", games, *pupils, "--event", "june", "--enter", "Fay Oh", "--enter", "Bo Lee")
    assert {game[side] for game in got["games"] for side in ("white", "black")} == {
        "Cy Wu",
        "Di Ng",
        "Fay Oh",
        "Bo Lee",
    }


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--absent", "Ann Le"], Said("common.no_player_but", near=("Ann Lee",))),
        (["--bar", "high"], Said("handicap.not_a_rank")),
        (["--bar", "9k", "--floor", "1d"], Said("tournament.bar_below_floor", bar="9k", floor="1d")),
        (["--system", "swiss", "--bar", "1d"], Said("tournament.flag_needs_system", system="mcmahon")),
        (["--handicap", "full"], Said("tournament.flag_not_for_system", flag="--handicap", system="groups")),
        (["--bye-points", "nan"], Said("common.text", text="--bye-points")),
        (["--section", "U10"], Said("pairing.ages_need_date")),
        (["--rules", "elo"], Said("common.text", text="cga")),
        (["--output", "class.csv"], Said("cli.would_overwrite")),
    ],
)
def test_refusals(cli, pupils, flags, message):
    assert says(cli.refused("pair", *pupils, *flags), message)
    assert (cli.folder / "class.csv").read_text(encoding="utf-8") == CLASS


def test_namesakes_are_told_apart_by_id(cli):
    pupils = "--players", cli.file("class.csv", "name,id\nAnn,a1\nAnn,a2\nBo,b1\n")
    assert says(cli.refused("pair", *pupils, "--absent", "Ann"), "common.namesakes")
    sheet = rows(cli.ok("pair", *pupils, "--absent", "a2", "--format", "csv").stdout)
    assert [(row["white_id"], row["result"]) for row in sheet][-1] == ("a2", "absent")


def test_the_pdf_has_the_sheets_asked_for(cli, pupils):
    cli.ok("pair", *pupils, "--pdf", "round.pdf", "--pages", "names")
    (page,) = PdfReader(cli.folder / "round.pdf").pages
    assert "Hal Qi" in page.extract_text()


def test_the_champions_games_are_converted_on_their_own(cli, pupils):
    games = cli.file("day.csv", "white,black,result\nJo Su,Fay Oh,1-0\nAnn Lee,Bo Lee,1-0\n")
    exported = rows(cli.ok("convert", games, *pupils, "--champions", "--to", "csv").stdout)
    assert [(row["white"], row["white_rank"]) for row in exported] == [("Jo Su", "1d")]


@pytest.mark.parametrize(("flags", "last"), [([], 9), (["--double"], 18)])
def test_a_withdrawal_from_a_round_robin_lasts_to_its_end(cli, pupils, flags, last):
    done = cli.ok("pair", *pupils, "--system", "round-robin", *flags, "--withdraw", "Cy Wu", "--format", "csv")
    assert [int(row["round"]) for row in rows(done.stdout) if row["white"] == "Cy Wu"] == list(range(1, last + 1))
