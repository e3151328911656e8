from datetime import date, time

import pytest

from rankbook.formats.limits import DEEPEST_NESTING, LONGEST_CELL
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.model.games import UNDATED
from tests.formats.records import notes, problems, read, shown


def sgf(properties="", moves=";B[aa];W[bb]"):
    return f"(;PW[Ann]PB[Bo]{properties}{moves})"


def game(*args, **kwargs):
    return read(sgf(*args, **kwargs)).games[0]


def test_a_game_has_its_terms():
    record = read(sgf("GM[1]SZ[13]HA[3]KM[0.500000]RE[W+R]DT[2024-03-09]EV[Cup]RO[2]PC[Hall]WR[3d]BR[1k]"))
    one = record.games[0]
    assert shown(record) == ["2: Ann-Bo 1-0"]
    assert (one.size, one.handicap, one.komi, one.moves, one.date) == (13, 3, 0.5, 2, date(2024, 3, 9))
    assert (str(one.white_rank), str(one.black_rank)) == ("3d", "1k")
    assert (record.events[0].name, record.events[0].place, record.events[0].sport) == ("Cup", "Hall", "go")


def test_what_is_absent_takes_the_standards_default():
    assert (game().size, game().handicap, game().komi, game().result, game().date) == (19, 0, None, "*", UNDATED)


@pytest.mark.parametrize(
    ("result", "spellings"),
    [
        ("1-0", "W+R|W+58.50|W+|w+t|White wins by 3|白中盘胜|共250手 白胜2又1/4子|백 불계승|白半目勝ち|W"),
        ("0-1", "B+Resign|B+Time|B + 2.5|黒中押し勝ち|257手完, 黒3目半勝ち|흑 3집반승|B+R (moves after 90 not known)"),
        ("+/-", "W+F|W+Forfeit|白不戦勝"),
        ("-/+", "B+F|Black wins by default"),
        ("1/2-1/2", "0|Draw|Jigo|持碁"),
        ("-/-", "Both lost"),
        ("*", "?|Void||Left unfinished|無勝負"),
    ],
)
def test_results(result, spellings):
    for spelling in spellings.split("|"):
        record = read(sgf(f"RE[{spelling}]"))
        assert (spelling, record.games[0].result, notes(record)) == (spelling, result, [])


@pytest.mark.parametrize("written", ["1-0", "White resigned", "黑超时负", "黑超时白胜", "0-1", "Bo", "R"])
def test_a_result_is_never_guessed(written):
    record = read(sgf(f"RE[{written}]"))
    assert (record.games[0].result, notes(record)) == ("*", ["game_record.sgf_result"])


@pytest.mark.parametrize(
    ("written", "komi"),
    [
        ("KM[375]", 7.5),
        ("KM[650]", 6.5),
        ("KM[3.75]", 7.5),
        ("KM[50]RL[0]", 0.5),
        ("KM[50]", 50),
        ("KM[-1.5]", -1.5),
        ("KM[6,5]", 6.5),
        ("KO[黒6目半]", 6.5),
        ("KM[3又3/4子]", 7.5),
    ],
)
def test_komi(written, komi):
    assert game(written).komi == komi


def test_terms_that_cannot_be_read_are_left_out_with_a_note():
    record = read(sgf("KM[much]HA[-2]SZ[19:9]DT[spring]"))
    assert (record.games[0].komi, record.games[0].handicap, record.games[0].size) == (None, None, None)
    assert notes(record) == ["game_record.left_out"] * 3 + ["entrants.not_a_date"]


def test_ranks():
    ranks = {"11k+": "11k+", "12k ": "12k", "15级": "15k", "九段": "9d", "P9段": "9p", "9p, Meijin": "9p"}
    ranks |= {"6d ama": "6d", "Gosei": "None", "ama": "None"}
    assert {written: str(game(f"BR[{written}]").black_rank) for written in ranks} == ranks


def test_dates():
    assert game("DT[1850-11-17,18]").date == date(1850, 11, 17)
    assert game("DT[2018-01-09 17:01:05]")[3:5] == (date(2018, 1, 9), time(17, 1, 5))
    assert game("DT[2020年11月8日]").date == date(2020, 11, 8)
    year = read(sgf("DT[1995]"))
    assert (year.games[0].date, notes(year)) == (date(1995, 1, 1), ["game_record.part_of_date"])


def test_clocks():
    clocks = {
        "TM[600]": "10+0",
        "TM[600]OT[5 fischer]": "10+5",
        "TM[900]OT[3x30 byo-yomi]": "15 min, byo-yomi 30 s",
        "TM[60]TC[3]TT[20]": "1 min, byo-yomi 20 s",
        "TM[60]OT[25/300 Canadian]": "1 min, then 25 moves in 300 s",
        "TM[0]": "",
    }
    assert {written: game(written).time_control for written in clocks} == clocks


@pytest.mark.parametrize(
    ("moves", "count"),
    [
        ("B[aa];W[];B[tt]", 3),
        (";B[aa](;W[bb](;B[cc];W[dd])(;B[ee]))(;W[ff];B[gg];W[hh];B[ii])", 4),
        (";B[aa]C[try ;W[bb\\] :) or (;B[cc\\]);W[dd]\\\\];W[ee]BL[5]", 2),
        ("AB[aa][bb] ; White[cc] ; Black [dd]", 2),
        ("(;B[aa]" * 3000 + ")" * 3000, 3000),
    ],
    ids=["root and passes", "variations", "comments", "long names", "nested"],
)
def test_the_main_line_is_counted(moves, count):
    assert game(moves=moves).moves == count


def test_property_names_lose_their_lower_case_letters():
    assert shown(read("( ;GaMe[1]CoPyright[x]PlayerWhite[Ann]PlayerBlack[Bo]REsult[B+1])")) == ["Ann-Bo 0-1"]


def test_escapes_and_repeated_properties():
    assert shown(read("(;PW[]PW[Ann [3d\\]]PW[Cy]PB[B\\\no\\\\]RE[0])")) == ["Ann [3d]-Bo\\ 1/2-1/2"]


def test_the_nihon_ki_ins_own_properties():
    record = read("(\nTE[子供大会]RD[2025-06-12]PB[山田ソ]PW[十川花]RE[黒中押し勝ち];B[aa]TE[1])".encode("cp932"))
    assert shown(record) == ["十川花-山田ソ 0-1"]
    assert (record.events[0].name, record.games[0].date) == ("子供大会", date(2025, 6, 12))


def test_a_tesuji_is_no_event():
    assert read(sgf(moves=";B[aa]TE[1]")).events[0].name == "club"


NAMES = {
    "shift_jis": ("山田 十", "小川ソ"),
    "gb2312": ("王小明", "李小红"),
    "euc-kr": ("김하늘", "이바다"),
    "iso-8859-1": ("Zoé Müller", "Émile"),
    "utf-8": ("Zoé", "王小明"),
}


@pytest.mark.parametrize("encoding", NAMES)
@pytest.mark.parametrize("declared", [True, False])
def test_encodings(encoding, declared):
    white, black = NAMES[encoding]
    record = read(f"(;PW[{white}]PB[{black}]{f'CA[{encoding}]' * declared};B[aa])".encode(encoding))
    assert shown(record) == [f"{white}-{black} *"]
    assert notes(record) == ["file.encoding_assumed"] * (not declared and encoding != "utf-8")


@pytest.mark.parametrize(
    ("declared", "real"),
    [("gb2312", "utf-8"), ("utf-8", "gbk"), ("utf-8", "utf-16"), ("hex", "gbk"), ("latin1", "utf-8-sig")],
)
def test_a_wrong_declaration_does_not_spoil_the_names(declared, real):
    assert shown(read(f"(;CA[{declared}]PW[王小明]PB[李小红])".encode(real))) == ["王小明-李小红 *"]


def test_the_user_can_name_the_encoding():
    assert shown(read("(;PW[陳小華]PB[林大同])".encode("big5"), encoding="big5")) == ["陳小華-林大同 *"]


def test_a_collection_may_change_encoding():
    data = b"".join(f"(;CA[{name}]PW[{white}]PB[{black}])\n".encode(name) for name, (white, black) in NAMES.items())
    assert shown(read(data)) == [f"{white}-{black} *" for white, black in NAMES.values()]


def test_a_collection_among_other_text():
    text = f"Subject: games (two)\n\n{sgf('RE[B+R]', '(;B[aa])(;B[bb])')}\nand (also)\n(;AB[aa]C[Solve])\n{sgf()}"
    record = read(text)
    assert (shown(record), notes(record)) == (["Ann-Bo 0-1", "Ann-Bo *"], ["game_record.nameless"])


def test_a_game_that_is_cut_short_keeps_its_result():
    record = read(sgf("RE[B+R]")[:-3])
    assert (shown(record), record.games[0].moves, notes(record)) == (["Ann-Bo 0-1"], None, ["game_record.cut_short"])


def test_a_game_that_would_swallow_the_next_is_refused():
    assert problems(sgf()[:-1] + sgf()) == [("game_record.not_closed", 1)]
    assert len(read(sgf(moves=sgf() + sgf())).games) == 1


def test_the_files_of_one_event_are_joined():
    record = read_sources([Source.of(sgf(f"EV[Cup]RO[{n}]"), f"{n}.sgf") for n in (2, 1)])
    assert (shown(record), len(record.events)) == (["1: Ann-Bo *", "2: Ann-Bo *"], 1)


def test_refusals():
    assert problems(f"{sgf('GM[11]')}\n(;PW[Ann]PB[ann])") == [("game_record.not_go", 1), ("file.self_play", 2)]
    assert problems(sgf(moves="(;B[aa]" * DEEPEST_NESTING)) == [("game_record.too_deep", 1)]
    assert problems(sgf(f"EV[{'x' * (LONGEST_CELL + 1)}]")) == [("game_record.value_too_long", 1)]
