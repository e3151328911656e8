import codecs

import pytest

import rankbook
from rankbook.formats.sheets import delimited
from rankbook.model.games import CodedColumn, Kind
from rankbook.model.ranks import Rank
from rankbook.rules.system import RatingSystem
from tests.formats.records import notes
from tests.formats.sheets import HEADER, chart, names, problems, read

CLEAN = "white,black,result\nZoé,Bo,1-0\nCy,Di,0-1\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN + "\x1a",
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        "Spring Cup, 2024; hall B\n\n" + CLEAN,
        ",,,,\n,white,,black,result\n,Zoé,,Bo,1-0\n,,,,\n\n,Cy,,Di,0-1\n",
        'notes,result,white,black\n"late, ""very""\nlate",1-0, Zoé ,Bo\n,0-1,"Cy", "Di"\n',
        "White Player,BLACK_PLAYER,Winner\nZoé,Bo,zoé\nCy,Di,Di\n",
        "Blanc;Noir;Résultat\nZoé;Bo;B\nCy;Di;N\n",
        "白方,黑方,结果\nZoé,Bo,白中盘胜\nCy,Di,黑胜3.5目\n",
        "white,black,result\nZoé,Bo,1-0\nRound 2\nwhite,black,result\nCy,Di,0-1\nTotal,,2\n",
        "white,black,score,winner\nZoé,Bo,0.5,White\nCy,Di,resignation,Di\n",
        "black,white,result\nBo,Zoé,W+R\nDi,Cy,B\n",
        "winner,loser,white,black\nZoé,Bo,Zoé,Bo\nDi,Cy,Cy,Di\n",
    ],
)
def test_reads_the_same_as_a_clean_file(saved):
    assert chart(read(saved)) == ["Zoé-Bo 1-0", "Cy-Di 0-1"]


@pytest.mark.parametrize(("name", "encoding"), [("李明", "gb18030"), ("髙橋", "cp932"), ("김민준", "euc-kr")])
def test_east_asian_encodings_are_read_when_named(name, encoding):
    data = f"{HEADER}{name},Bo,1-0\n".encode(encoding)
    assert names(read(data, encoding=encoding.replace("cp932", "shift-jis"))) == [name, "Bo"]


def test_utf8_is_tried_first_and_a_guess_is_noted():
    assert names(read(CLEAN, encoding="gb18030"))[0] == "Zoé"
    assert notes(read(CLEAN.encode("cp1252"))) == ["file.encoding_assumed"]
    assert problems(CLEAN, encoding="rot13") == [(None, "file.encoding_unknown")]


RESULTS = {
    "1-0": "W,w,W+R,W+0.5,W+Time,White,white wins,1:0,1–0,1 - 0,１－０,Ann,ANN,白胜,01:00:00",
    "0-1": "B,B+3.5,B+Resign,Black,0:1,0—1,Bo,黑胜,00:01",
    "1/2-1/2": "½-½,0.5-0.5,draw,Jigo,1/2,=,和棋,02-Jan",
    "+/-": "+/-,+:-,+ - -,W+F,1-0 ff",
    "-/+": "-/+,B+Forfeit,0F-1F",
    "-/-": "-/-,0-0",
    "+/+": "+/+",
    "*": "*,?,",
}


@pytest.mark.parametrize(("typed", "meant"), [(t, meant) for meant, all in RESULTS.items() for t in all.split(",")])
def test_results_as_people_type_them(typed, meant):
    assert chart(read(f"{HEADER}Ann,Bo,{typed}\n")) == [f"Ann-Bo {meant}"]


@pytest.mark.parametrize("typed", ["perhaps", "1", "0", "1-1", "2-0", "win", "L", "Cy", "N", "Blue"])
def test_results_are_never_guessed(typed):
    assert problems(f"{HEADER}Ann,Bo,{typed}\n") == [(2, "sheet.unknown_result")]


def test_a_result_that_is_also_a_players_name():
    assert chart(read("white,black,winner\nCy,Di,Black\nBlack,Ann,Black\n")) == ["Cy-Di 0-1", "Black-Ann 1-0"]
    assert problems(HEADER + "Cy,Di,B\n" * 9000 + "B,Ann,B\n") == [(9002, "sheet.result_or_name")]


def test_b_under_french_headings_needs_a_w_or_an_n_beside_it():
    assert problems("Blanc,Noir,Résultat\nAnn,Bo,B+R\n") == [(2, "sheet.b_ambiguous")]
    assert chart(read("Blanc,Noir,Résultat\nAnn,Bo,B+R\nAnn,Cy,W+R\n")) == ["Ann-Bo 0-1", "Ann-Cy 1-0"]


def test_one_nil_with_black_first_needs_the_flag():
    sheet = "black,white,result\nBo,Ann,½-½\nBo,Ann,1-0\nBo,Ann,-/+\nBo,Ann,W\n"
    assert problems(sheet) == [(3, "sheet.one_nil_ambiguous")]
    assert chart(read(sheet, one_nil="white"))[1:] == ["Ann-Bo 1-0", "Ann-Bo -/+", "Ann-Bo 1-0"]
    assert chart(read(sheet, one_nil="black"))[1:] == ["Ann-Bo 0-1", "Ann-Bo +/-", "Ann-Bo 1-0"]
    assert chart(read(CLEAN, one_nil="black")) == chart(read(CLEAN))


@pytest.mark.parametrize("dated", ["Jan-00", "2000-01-01", "01/01/2000", "36526", "janv.-00"])
def test_one_nil_that_became_january_2000(dated):
    record = read(HEADER + f"Ann,Bo,{dated}\n" * 4 + "Ann,Bo,0-1\n")
    assert (chart(record), notes(record)) == (["Ann-Bo 1-0"] * 4 + ["Ann-Bo 0-1"], ["sheet.result_was_date"])


def test_a_date_that_more_than_one_result_could_have_become():
    assert problems(HEADER + "Ann,Bo,Jan-00\n" * 4) == [(2, "sheet.result_is_date")]
    assert problems(HEADER + "Ann,Bo,2024-01-01\n") == [(2, "sheet.result_is_date")]


@pytest.mark.parametrize(
    ("row", "meant"),
    [
        *(("Ann,,bye", "bye"), ("Ann,BYE,", "bye"), ("Ann,bye,1-0", "bye"), ("BYE,Ann,0-1", "bye")),
        *((",Ann,Bye.", "bye"), ("Ann,-BYE-,+/-", "bye"), ("Ann,BYE,Ann", "bye"), ("BYE,Ann,B", "bye")),
        *(("Ann,,half-bye", "half-bye"), ("Ann,BYE,½-½", "half-bye")),
        *(("Ann,,absent", "absent"), ("Ann,BYE,0-1", "absent")),
    ],
)
def test_byes(row, meant):
    record = read(f"{HEADER}{row}\n")
    assert (chart(record), names(record), notes(record)) == ([f"Ann {meant}"], ["Ann"], [])


def test_a_bye_in_blacks_column_keeps_its_rank():
    (game,) = read("white,black,result,white_rank,black_rank\nBYE,Ann,,,3k\n").games
    assert (game.white_rank, game.black_rank) == (Rank.parse("3k"), None)


def test_what_was_assumed_of_a_row_is_noted():
    assert notes(read(HEADER + "Ann,Bo,\nCy,,1-0\nAfternoon\n")) == [
        "sheet.rows_skipped",
        "sheet.no_result",
        "sheet.no_opponent",
    ]


def test_every_other_column():
    sheet = (
        "Round;Board;White;Black;Result;Handicap;Komi;Size;Moves;Time control;Kind;White rank;Rank (black)\n"
        "Round 3;4.0;Ann;Bo;W;2.0;-6,5;13x13;211;8+2;Free;3 Dan;초단\n"
    )
    (game,) = read(sheet).games
    assert game[6:14] == (3, 4, 2, -6.5, 13, 211, "8+2", Kind.FREE)
    assert (str(game.white_rank), str(game.black_rank)) == ("3d", "1d")


def test_a_chinese_kyu_rank_gets_a_note():
    record = read("white,black,result,white_rank\nAnn,Bo,W,15级\n")
    assert (str(record.games[0].white_rank), notes(record)) == ("15k", ["file.chinese_rank"])


def test_sides_without_colours():
    for sheet in ("winner,loser\nAnn,Bo\n", "Player 1,Player 2,Result\nAnn,Bo,1-0\n"):
        record = read(sheet)
        assert (chart(record), record.games[0].colours_known) == (["Ann-Bo 1-0"], False)
    assert problems("Player 1,Player 2,Result\nAnn,Bo,B\n") == [(2, "sheet.unknown_result")]


def test_every_bad_line_is_listed_at_once():
    rows = ["Ann,ann,1-0,", "Ann,Bo,perhaps,", "Ann,Bo,1-0,3kk", "Ann,Bo,bye,", "Ann,,,3k", "Li, Jon,Bo,1-0,3k"]
    assert problems("Title\nwhite,black,result,white_rank\n" + "\n".join([*rows, rows[2]])) == [
        (3, "file.self_play"),
        (4, "sheet.unknown_result"),
        (5, "sheet.unknown_rank"),
        (6, "sheet.bye_with_opponent"),
        (7, "sheet.opponent_missing"),
        (8, "sheet.too_many_cells"),
        (9, "sheet.unknown_rank"),
    ]


@pytest.mark.parametrize(
    ("sheet", "problem"),
    [
        ("", (None, "file.empty")),
        ("Dear parents\n", (None, "file.unknown_format")),
        ("white,black\nAnn,Bo\n", (1, "sheet.column_missing")),
        ("player,opponent,result\nAnn,Bo,W\n", (1, "sheet.column_missing")),
        ("white,black,result,Result\nAnn,Bo,1-0,0-1\n", (1, "sheet.column_twice")),
        (HEADER + 'Ann,Bo,1-0\n"Cy,Di,1-0\nEd,Flo,0-1\n', (3, "sheet.unclosed_quote")),
        (HEADER + '"Cy,Di,1-0\nEd",Flo,0-1\n', (2, "sheet.unclosed_quote")),
        ("time,action,player\n", (None, "sheet.is_ladder_log")),
    ],
)
def test_files_that_are_refused_whole(sheet, problem):
    assert problems(sheet) == [problem]


def test_play_order_is_date_then_event_then_round_then_line():
    rows = ["2,Cup,1,F", "1,Open,2,C", "1,Cup,1,A", "1,Open,1,B2", "1,open,1,B1"]
    record = read("date,event,round,white,black,result\n" + "".join(f"2024-01-0{row},Z,1-0\n" for row in rows))
    assert [game.split("-")[0] for game in chart(record)] == ["A", "B2", "B1", "C", "F"]
    assert [(event.name, event.start.day, event.end.day) for event in record.events.values()] == [
        ("Cup", 1, 2),
        ("Open", 1, 1),
    ]


def long_sheet(odd_rows):
    people = [f"{name} {n}" for n in range(40) for name in ("Jo", "Zoé Müller-Lüdenscheidt", "李明")] + ["X" * 70]
    rows = [
        f"2024-01-{n // 1000 + 1:02},{people[n % 120]},{people[(n + 1 + n % 7) % 120]},{'WB='[n % 3]},{n % 9 or ''}"
        for n in range(24_000)
    ]
    rows[20_000] = f"2024-01-21,{people[-1]},Jo 1,W,"
    for line, row in odd_rows.items():
        rows[line - 2] = row
    return "date,white,black,result,handicap\n" + "\n".join(rows)


@pytest.fixture(params=["split", "numpy"])
def cutting(request, monkeypatch):
    monkeypatch.setattr(delimited, "BULK_BYTES", 0 if request.param == "numpy" else 10**9)


def test_quick_cutting_equals_the_csv_module(cutting):
    sheet = long_sheet({9000: "2024-01-09,Jo 1,BYE,,", 9001: "date,white,black,result,handicap", 9002: ",,,,"})
    quoted = "\n".join('"' + line.replace(",", '","') + '"' for line in sheet.split("\n"))
    quick, careful = read(sheet), read(quoted.replace(',"', ', "'))
    assert chart(read(quoted)) == chart(quick)
    assert len(quick.games) == 23_998
    assert chart(quick) == chart(careful)
    assert sorted(names(quick)) == sorted(names(careful))
    assert all(quick.games.column(name) == careful.games.column(name) for name in ("date", "handicap"))


def test_codes_stay_with_the_games_through_joining_and_sorting_to_the_engine(monkeypatch, tmp_path):
    games, players = tmp_path / "games.csv", tmp_path / "players.csv"
    games.write_text(long_sheet({9000: "2024-01-09,Jo 1,BYE,,", 20_000: "2023-12-01,Jo 2,New,1-0,"}), "utf-8")
    players.write_text("name,rating\nLate,1500\nJo 7,1900\nJo 3,1700\n")
    monkeypatch.setattr(RatingSystem, "fewest_for_numpy", 10**9)
    plain = rankbook.read(games, players=players)
    expected = rankbook.rate(plain, "elo")
    monkeypatch.setattr(RatingSystem, "fewest_for_numpy", 0)
    monkeypatch.setattr(delimited, "BULK_BYTES", 0)
    coded = rankbook.read(games, players=players)
    assert all(isinstance(coded.games.column(name), CodedColumn) for name in ("white", "black", "date", "result"))
    assert named(coded) == named(plain)
    assert rankbook.rate(coded, "elo") == expected


def named(record):
    return [([record.players[player].name for player in game.players], *game[2:]) for game in record.games]


def test_lines_are_counted_across_pieces(cutting):
    bad = "2024-01-09,Jo 1,Jo 2,W,two"
    sheet = long_sheet({8000: bad, 15_000: bad, 23_000: "2024-01-23,Jo 1,Jo 2,W,,2", 23_001: "2024-01-23,Jo 1,Jo 2,W"})
    assert problems(sheet) == [
        (8000, "sheet.not_a_number"),
        (15_000, "sheet.not_a_number"),
        (23_000, "sheet.too_many_cells"),
    ]


def test_a_player_against_themselves_among_many(cutting):
    rows = "".join(f"Guest {n},Bo,1-0\n" for n in range(3000))
    assert problems(HEADER + rows + "Guest 999,GUEST  999,1-0\n") == [(3002, "file.self_play")]


def test_a_quoted_cell_may_run_over_the_end_of_a_piece():
    row = 'Ann,Bo,1-0,"' + "a line\n" * 50 + '"\n'
    assert problems("white,black,result,notes\n" + row * 500 + "Ann,Bo,x\n") == [(500 * 51 + 2, "sheet.unknown_result")]
