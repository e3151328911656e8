from datetime import date

import pytest

from rankbook.formats.tables import Table, xlsx_bytes
from tests.formats.records import notes, problems, read, shown

GAMES = ["1: Ann Lee-Bo 1-0", "1: Cy bye", "2: Ann Lee-Cy 1/2-1/2", "2: Bo absent"]


def table(cells, header="No;Name;1;2"):
    names = ("1;Ann Lee", "2;Bo", "3;Cy")
    return "\n".join([header, *(f"{name};{row}" for name, row in zip(names, cells.split("|"), strict=True))])


@pytest.mark.parametrize(
    "cells",
    [
        "2+;3=|1-;0-|0+;1=",
        "2+/w;3=/w|1-/b;|bye;1=/b",
        "2+w0;3=w0|1–b0;-|free;1=b0",
        "2w1;3w½|1b0;0|-1;1b½",
        "2 W 1;3w1/2|1s0;-0|-1.0;1s0,5",
        "2b1;3b=|1n0;|bye;1n=",
        "2:W;3:D|1:L;:|0:+;1:D",
        "+2;=3|-1;|bye;=1",
        "W2;D3|L1;U|B;D1",
        "2胜;3和|1负;|轮空;1和",
    ],
)
def test_notations(cells):
    assert shown(read(table(cells))) == GAMES


@pytest.mark.parametrize(
    "header",
    [
        "Rk.;Name;1.Rd;2.Rd",
        "#;Player;Round 1;Round 2",
        "名次;姓名;第一轮;第二轮",
        ";Naam;R1;Final",
        "Pl;Name;3 May;10 May",
        "Pl;Who;a;b",
        "",
    ],
)
def test_headings(header):
    assert shown(read(table("2+;3=|1-;|0+;1=", header))) == GAMES


@pytest.mark.parametrize(
    "text",
    [
        "Spring cup\n\nNo Name     R1  R2  Pts\n-----------\n1  Ann Lee  2+  3=  1.5\n2  Bo       1-      0\n"
        "3  Cy       0+  1=  1.5\n\nWell done, all",
        "Place Name Club Round 1 Round 2\n1 Ann Lee Elm 2+ 3=\n2 Bo Oak 1- 0-\n3 Cy Oak bye 1=",
        "Name 1 2\nAnn Lee 2w1 3w½\nBo 1b0 -\nCy bye 1b½",
        "1. Ann Lee 2+ 3=\n2. Bo 1- 0-\n3. Cy 0+ 1=",
        "| No | Name | 1 | 2 |\n|---|---|---|---|\n| 1 | Ann Lee | 2+ | 3= |\n| 2 | Bo | 1- | |\n| 3 | Cy | 0+ | 1= |",
        "No, Name, 1, 2\n1, Ann Lee, 2+, 3=\n2, Bo, 1-,\n3, Cy, 0+, 1=",
    ],
    ids=["in line", "single spaces", "no numbers", "no header", "markdown", "commas"],
)
def test_plain_text(text):
    assert shown(read(text)) == GAMES


CHESS_RESULTS = [
    ["From the Tournament-Database of Chess-Results http://chess-results.com"],
    ["Elm School Rapid "],
    ["Federation : Utopia ( UTO )"],
    ["Time control (Rapid) : 10 minutes + 3 secs per move"],
    ["Number of rounds : 5"],
    ["Date : 2025/05/31 to 2025/06/01"],
    ["Last update 09.06.2025 22:02:34"],
    ["Rk.", "", "Name", "Rtg", "FED", "Club/City", "1.Rd", "2.Rd", "Pts. ", "TB1", "TB2"],
    [1, "WFM", "Lee, Ann ", 2041, "UTO", "Elm", "  2b1", "  3w+", 2, 1, 0],
    [2, "", "Bo ", 0, "UTO", "", "  1w0", -1, 1, 2, 0],
    ["", "", "Cy ", 1500, "UTO", "", "-½", "  1b-", 0.5, 2, 0],
    [4, "", "Di ", 1400, "UTO", "", 0, 0, 0, 0, 0],
    ["You find all details to this tournament elsewhere"] * 11,
]


def test_chess_results_as_a_workbook():
    record = read(xlsx_bytes([Table("Sheet1", CHESS_RESULTS[0] + [""] * 10, CHESS_RESULTS[1:])]), "download.xlsx")
    assert shown(record) == [
        *("1: Bo-Lee, Ann 0-1", "1: Cy half-bye", "1: Di absent"),
        *("2: Lee, Ann-Cy +/-", "2: Bo bye", "2: Di absent"),
    ]
    event, ann = record.events[0], record.players[0]
    assert (event.name, event.start, event.end) == ("Elm School Rapid", date(2025, 5, 31), date(2025, 6, 1))
    assert (event.sport, event.country, event.time_control, event.setup.rounds) == ("chess", "UTO", "10+3", 5)
    assert (ann.fide_title, ann.rating, ann.club, ann.country, ann.given_name) == ("WFM", 2041, "Elm", "UTO", "Ann")
    assert ([entry.rating for entry in event.entries.values()], notes(record)) == ([2041, None, 1500, 1400], [])


def test_swiss_perfect_has_ids_and_no_colours():
    record = read(
        "No\tName \tLoc Id\tLoc\tTotal\t 1 \t 2 \n\n1 \tAnn\t96\t900\t1.5\t 2:+\t0:=\n2\tBo\t\t\t0\t1:-\t0:\n"
    )
    assert shown(record) == ["1: Ann-Bo +/-", "2: Ann half-bye"]
    assert (record.players[0].id, record.players[0].rating, record.games[0].colours_known) == ("96", 900, False)


def test_a_go_table_has_ranks_and_handicaps():
    record = read("Rank Name Level Club 1 2\n1 Ann 3 dan Elm 2-/w3 3+!\n2 Bo 1 kyu Oak 1+/b3 0=\n3 Cy 9k xxxx 0+ 1-!")
    assert shown(record) == ["1: Ann-Bo 0-1", "1: Cy bye", "2: Ann-Cy +/-", "2: Bo absent"]
    game, entries = record.games[0], record.events[0].entries.values()
    assert (game.handicap, str(game.white_rank), record.events[0].sport) == (3, "3d", "go")
    assert [(str(entry.rank), entry.club) for entry in entries] == [("3d", "Elm"), ("1k", "Oak"), ("9k", "")]


def test_a_table_that_was_sorted_keeps_its_numbers():
    record = read("ID,Name,R1,R2\n3,Cy,4+,1+\n1,Ann,2+,3-\n2,Bo,1-,4+\n4,Di,3-,2-")
    assert sorted(shown(record)) == ["1: Ann-Bo 1-0", "1: Cy-Di 1-0", "2: Ann-Cy 0-1", "2: Bo-Di 1-0"]
    assert {player.id for player in record.players.values()} == {""}


def test_a_player_without_games_keeps_their_row():
    assert shown(read("Name,R1\nAnn,3+\nBo,\nCy,1-\nPrinted on Monday,")) == ["1: Ann-Cy 1-0", "1: Bo absent"]


def test_rounds_that_are_open_or_not_yet_paired():
    record = read("Name,Class,R1,R2\nAnn,3b,2?,\nBo,4b,1?,")
    assert (shown(record), record.events[0].setup.rounds) == (["1: Ann-Bo *"], 2)


def test_ranks_are_not_taken_for_missing_names():
    assert problems("No,Rank,R1\n1,3k,2+\n2,4k,1-") == [("sheet.no_name_column", 1)]


def test_namesakes_stay_apart():
    assert len(read("Name,R1\nAnn,2+\nAnn,1-").players) == 2


@pytest.mark.parametrize(
    "text",
    [
        table("*;1;½|0;*;|0,5;;*", "Rk.;Name;1;2;3"),
        table("X;+;=|-;X;|=;;X", "No;Name;1;2;3"),
        table(";W;D|L;;|D;;", "No;Name;Ann Lee;Bo;Cy"),
        ",Ann Lee,Bo,Cy\nAnn Lee,x,1,0.5\nBo,0,x,\nCy,0.5,,x",
        "No Name     1 2 3 Pts\n1  Ann Lee  * 1 ½ 1½\n2  Bo       0 *   0\n3  Cy       ½   * ½",
    ],
)
def test_grids_have_no_colours_or_rounds(text):
    record = read(text)
    assert (shown(record), notes(record)) == (["Ann Lee-Bo 1-0", "Ann Lee-Cy 1/2-1/2"], [])
    assert (record.events[0].setup.system, record.games[0].colours_known) == ("round-robin", False)


@pytest.mark.parametrize("text", ["Name;1;2\nAnn;* *;1 +\nBo;0 -;* *", "Name;1;;2;\nAnn;*;*;1;+\nBo;0;-;*;*"])
def test_a_double_round_robin_with_a_forfeit(text):
    assert shown(read(text)) == ["Ann-Bo 1-0", "Ann-Bo +/-"]


def test_all_rows_that_disagree_are_listed_at_once():
    text = "Name,R1,R2,R3\nAnn,2+,3-,9+\nBo,1+,4w1,won\nCy,4=,1-,3+\nDi,1=,2w0,"
    assert problems(text) == [
        *(("entrants.disagree", 2), ("entrants.disagree", 2), ("entrants.not_listed", 2)),
        *(("entrants.disagree", 3), ("crosstable.bad_cell", 3)),
        *(("entrants.one_sided", 4), ("entrants.disagree", 4), ("entrants.one_sided", 5)),
    ]


def test_a_grids_faults_are_listed_at_once():
    assert problems(table("*;1;1|1;*;7|;0;*", "No;Name;1;2;3")) == [
        *(("crosstable.grid_disagrees", 2), ("crosstable.grid_disagrees", 2), ("crosstable.bad_grid_cell", 3))
    ]


def test_only_a_program_may_say_that_both_lost():
    assert shown(read("Name;1.Rd\nAnn;2w0\nBo;1b0")) == ["1: Ann-Bo -/-"]
    assert problems("Name;R1\nAnn;2w0\nBo;1b0") == [("entrants.disagree", 2)]


def test_an_unknown_notation_is_not_taken_for_a_list_of_players():
    assert problems("Name;R1\nAnn;2/2w\nBo;0/1b") == [("crosstable.bad_cell", 2), ("crosstable.bad_cell", 3)]


@pytest.mark.parametrize("text", ["Name,Class,Age\nAnn,2b,7+\nBo,1a,9+", "Name,R1,R2\nAnn,1,1\nBo,0,1"])
def test_a_list_of_players_is_not_taken_for_a_table(text):
    assert read(text).has_players_sheet


def test_a_wrong_total_gets_a_note():
    assert notes(read(table("2+;3=;1½|1-;;1|0+;1=;1,5", "No;Name;1;2;Pts"))) == ["crosstable.totals"]


def test_two_tables_on_one_sheet_are_refused():
    assert problems("\n\n".join([table("2+;3=|1-;|0+;1=")] * 2)) == [("crosstable.second_table", 6)]


def test_swiss_managers_own_file_is_refused():
    assert problems(b"\x93\xff\x89\x44" + bytes(99)) == [("crosstable.swiss_manager", None)]
    assert problems(b"\1\2\0\0" * 9, "open.TURX") == [("crosstable.swiss_manager", None)]
