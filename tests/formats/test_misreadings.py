"""Kinds of file that are easily misread: each is read rightly, noted, or refused for its real cause."""

from datetime import date

import pytest

from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.tournament.standings import standings
from rankbook.tournament.tournament import Tournament
from tests.formats import sheets
from tests.formats.records import notes, problems, read, shown
from tests.said import says


def people(record, *fields):
    return [tuple(str(getattr(player, field) or "") for field in fields) for player in record.players.values()]


@pytest.mark.parametrize("heading", ["Score", "MMS", "Очки", "Wynik"])
def test_a_mcmahon_list_is_placed_by_its_scores(heading):
    rows = ["1;Ann;2d;21;2+;3=", "2;Bo;2d;20;1-;4+", "3;Cy;8k;12½;4+;1=", "4;Di;8k;11;3-;2-"]
    record = read("\n".join([f"Place;Name;Level;{heading};1;2", *rows]).replace(";21;", ";21.5;"))
    placed = [(record.players[row.player].name, row.score) for row in standings(Tournament.of(record)).rows]
    assert (placed, notes(record)) == ([("Ann", 21.5), ("Bo", 20), ("Cy", 12.5), ("Di", 11)], ["crosstable.mcmahon"])


def test_a_swiss_list_is_no_mcmahon_though_its_tiebreak_falls_too():
    record = read("Place;Name;Rank;1;2;Wins;SOS\n1;Ann;3k;2+;0+;2;9\n2;Bo;9k;1-;3+;1;8\n3;Cy;1d;0-;2-;0;7")
    assert (record.events[0].setup.system, notes(record)) == (None, [])


def test_places_that_nothing_explains_are_noted():
    assert notes(read("Place;Name;1\n1;Ann;2-\n2;Bo;1+")) == ["crosstable.other_order"]


@pytest.mark.parametrize(
    ("header", "unread"),
    [(" № Ім'я         Клуб   Ранг   I  II", []), ("Lp Zawodnik     Miasto Siła   I  II", ["sheet.columns_unread"])],
)
def test_headings_in_another_language_still_part_the_columns(header, unread):
    record = read(f"{header}\n-- -----\n 1 Ясень, Олег  Луцьк  2 кю  2+  2-\n 2 Клен, Інна   Рівне  1 дан 1-  1+\n")
    assert (people(record, "name", "rank"), notes(record)) == ([("Ясень, Олег", "2k"), ("Клен, Інна", "1d")], unread)


def test_a_club_is_not_joined_to_the_name_where_there_is_no_header():
    record = read("1 Ann Lee   Leeds  2+  2-\n2 Bo Marsh  York   1-  1+\n")
    assert (people(record, "name"), notes(record)) == ([("Ann Lee",), ("Bo Marsh",)], ["sheet.unheaded_unread"])


def test_a_cross_tables_unknown_columns_and_lines_are_noted():
    record = read("No;Name;Wertung;Rank;1;TB1\n1;Ann;1500;master;2+;3\nlate entries\n2;Bo;1400;pupil;1-;2")
    said = {note.reason.key: note.reason.figures for note in record.notes}
    assert said["sheet.columns_unread"]["headings"] == ('"Wertung"', '"Rank"')
    assert said["file.lines_unread"]["lines"] == (3,)


def test_a_header_that_is_a_cell_short():
    rows = "\n-\t1\tAnn\t3k\t7\t2+\t2-\n-\t2\tBo\t4k\t6\t1-\t1+"
    assert shown(read(f"Prize  Place\tName\tLevel\tSOS\t1\t2{rows}")) == ["1: Ann-Bo 1-0", "2: Ann-Bo 0-1"]
    assert problems(f"Prize\tPlace\tName\tLevel\t1\t2{rows}") == [("crosstable.short_header", 1)]


def test_us_chess_has_two_lines_for_a_player():
    record = read("""Spring Quads
 Pair | Player Name               |Total|Round|Round|Round|
 Num  | USCF ID / Rtg (Pre->Post) | Pts |  1  |  2  |  3  |
-----------------------------------------------------------
    1 | ANN LEE                   |2.5  |W   2|H    |X   3|
   OH | 90000001 / R: 1500P7->1530|N:2  |B    |     |     |
-----------------------------------------------------------
    2 | BO MARSH                  |0.5  |L   1|D   3|U    |
   OH | 90000002 / R: Unrated->900|     |W    |B    |     |
-----------------------------------------------------------
    3 | CY NOOR                   |1.5  |B    |D   2|F   1|
   ON | 90000003 / R:  980  ->990 |     |     |W    |     |
""")
    assert people(record, "name", "rating") == [("ANN LEE", "1500.0"), ("BO MARSH", ""), ("CY NOOR", "980.0")]
    assert shown(record) == [
        *("1: BO MARSH-ANN LEE 0-1", "1: CY NOOR bye", "2: CY NOOR-BO MARSH 1/2-1/2", "2: ANN LEE half-bye"),
        *("3: ANN LEE-CY NOOR +/-", "3: BO MARSH absent"),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "Pos,Player,Pts,1,2\n1,Ann,1.5,1 2,½ 3\n2,Bo,1,0 1,1 BYE\n3,Cy,1.5,1 0,0.5 1",
        " N NAME  Pts |  1    2\n 1 Ann   1.5 | +W2  =W3\n 2 Bo    1.0 | -B1  +BYE\n 3 Cy    1.5 | +BYE =B1",
    ],
)
def test_vega(table):
    assert shown(read(table)) == ["1: Ann-Bo 1-0", "1: Cy bye", "2: Ann-Cy 1/2-1/2", "2: Bo bye"]


def test_rounds_without_opponents_are_refused_except_as_the_players_sheet():
    table = "Name,R1,R2,Total\nAnn,1,1,2\nBo,0,0,0"
    assert problems(table) == [("sheet.rounds_unread", 1)]
    assert len(read_sources([], Source.of(table)).players) == 2


def test_a_file_whose_games_are_all_skipped_is_refused():
    assert problems('[Event "A"]\n[White "?"]\n[Black "?"]\n\n1. e4 1-0') == [("game_record.nameless", None)]
    assert problems("white,black,result\nAnn Bo 1-0\nCy Di 0-1") == [("sheet.no_game_read", 1)]


def test_ffgs_table():
    record = read(""";name=Lac25
;comm=Coupe du Lac
;date=02/03/2025
;size=13
;komi=7.5
;Num Nom Prenom               Niv Licence Club
   1 Le_Gall Anne              3K 990000A 99La    2+w2    0+
     Montmorency-Laval Jean-Ch15K         DE      1-b2    0=
""")
    assert people(record, "name", "rank", "ffg_licence", "club") == [
        ("Le Gall Anne", "3k", "990000A", "99La"),
        ("Montmorency-Laval Jean-Ch", "15k", "", "DE"),
    ]
    event, game = record.events[0], record.games[0]
    assert (event.name, event.komi, game.date, game.size, game.handicap) == (
        "Coupe du Lac",
        7.5,
        date(2025, 3, 2),
        13,
        2,
    )


@pytest.mark.parametrize(
    ("tag", "moves", "result", "noted"),
    [
        ("Unplayed", "1-0", "+/-", []),
        ("", "{Black lost by default} 1-0", "+/-", []),
        ("Time forfeit", "1-0", "1-0", []),
        ("Abandoned", "1. e4 e5 1-0", "1-0", []),
        ("Normal", "1. e4 e5 0-1", "1-0", ["game_record.two_results"]),
    ],
)
def test_how_a_pgn_game_ended(tag, moves, result, noted):
    record = read(f'[White "Ann"]\n[Black "Bo"]\n[Result "1-0"]\n[Termination "{tag}"]\n\n{moves}\n')
    assert (shown(record), notes(record)) == ([f"Ann-Bo {result}"], noted)


@pytest.mark.parametrize(
    ("result", "typed"),
    [
        ("+/-", "1-def|1-0 (def)|w/o-def|1-0 by default"),
        ("-/+", "def-1|def-w/o|0d-1"),
        ("-/-", "def-def"),
        ("*", "TBC|P-P"),
    ],
)
def test_a_clubs_words_for_results(result, typed):
    for cell in typed.split("|"):
        assert shown(read(f"white,black,result\nAnn,Bo,{cell}")) == [f"Ann-Bo {result}"]


@pytest.mark.parametrize("result", ["0-1", "½-½", "W+R", "draw"])
def test_a_result_is_no_player(result):
    assert problems(f"white,black,result\nAnn,Bo,1-0\nCy Di,{result}") == [("sheet.result_as_name", 3)]


def test_a_player_called_none_is_known_by_the_id():
    assert shown(read("white,black,result,black_id\nAnn,None,1-0,7")) == ["Ann-None 1-0"]


def test_unrated_and_provisional_players():
    record = read("Name,Rating\nA,ur\nB,UNR.\nC,u/r\nD,ungraded\nE,1500P12\nF,1320*")
    assert [player.rating for player in record.players.values()] == [None, None, None, None, 1500, 1320]


def test_a_players_sheet_without_names_is_told_so():
    assert problems("Kid,Rank,Club\nAnn,3k,Leeds") == [("sheet.no_name_column", 1)]


@pytest.mark.parametrize(("written", "komi"), [(350, 7), (375, 7.5), (650, 6.5), (3.5, 3.5)])
def test_a_komi_in_hundredths(written, komi):
    assert read(f"(;PB[Ann]PW[Bo]KM[{written}])").games[0].komi == komi


def test_a_doctype_that_only_names_a_dtd():
    xml = '<!DOCTYPE Tournament SYSTEM "t.dtd"><Tournament><Player name="Lee" firstName="Ann"/></Tournament>'
    assert people(read(xml), "name") == [("Lee Ann",)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("姓名,段位\n赵云,15k\n孙丽,3k", "gbk"),
        ("序号,姓名,性别,学校,段位\r\n1,王梓轩,男,实验小学,1段\r\n2,李喆,女,第二小学,5级\r\n", "gbk"),
        ("日期,轮次,黑方,白方,结果\r\n2025/3/1,1,王喆,李玥,黑胜\r\n", "gbk"),
        ("名前,rank\n山田さくら,5k", "cp932"),
        ("Name,rank\nИванова Мила,5k", "cp1251"),
    ],
)
def test_a_sheet_as_excel_saves_it_abroad(text, encoding):
    assert people(read(text.encode(encoding)), "name") == people(read(text), "name")


@pytest.mark.parametrize(
    "text",
    [
        "name,id\nAnn,#REF!",
        "name,school\nAnn,#VALUE!",
        "white,black,result,event\nAnn,Bo,1-0,#NAME?",
        "white,white_id,black,result\nAnn,#REF!,Bo,1-0",
    ],
)
def test_a_broken_formula_is_no_id_school_or_event(text):
    assert sheets.problems(text) == [(2, "sheet.error_value")]


def test_an_error_cell_as_libreoffice_saves_it():
    parts = sheets.unzipped(sheets.ods([["name", "rating"], ["Ann", "#REF!"]]))
    error = b' office:string-value="" calcext:value-type="error"><text:p>#REF!'
    parts["content.xml"] = parts["content.xml"].replace(b"><text:p>#REF!", error)
    assert sheets.problems(sheets.zipped(parts)) == [(2, "sheet.not_a_number")]


def test_a_chinese_result_in_a_short_row_is_no_player():
    assert sheets.problems("白方,黑方,结果\n王明,李芳,白胜\n张伟,黑胜") == [(3, "sheet.result_as_name")]


@pytest.mark.parametrize(
    ("ending", "moves", "result"),
    [
        ("Black did not appear", "", "+/-"),
        ("Black absent", "", "+/-"),
        ("w/o", "", "+/-"),
        ("Unplayed", "1. e4", "+/-"),
        ("Black forfeits on time", "", "1-0"),
        ("abandoned", "1. e4 e5", "1-0"),
    ],
)
def test_other_ways_in_which_a_pgn_says_whether_a_game_was_played(ending, moves, result):
    text = f'[White "Ann"]\n[Black "Bo"]\n[Result "1-0"]\n[Termination "{ending}"]\n\n{moves} 1-0\n'
    assert read(text).games[0].result == result


def test_small_boards_under_the_egfs_rules_are_noted(cli):
    games = cli.file("games.csv", "white,black,result,size,white_rank,black_rank\nAnn,Bo,1-0,9,2k,5k\n")
    assert says(cli.ok("rate", games, "--rules", "egf").stderr, "egf.small_board", count=1)
