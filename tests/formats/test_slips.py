"""Sheets that could be misread without a word."""

import io
import struct
from datetime import date

import pytest
import xlsxwriter

from tests.formats.records import notes
from tests.formats.sheets import HEADER, chart, names, problems, read, xlsx


def test_padding_after_a_name_leaves_the_player():
    assert chart(read(HEADER + "Ann\0,Bo\0\0,1-0\n")) == ["Ann-Bo 1-0"]


@pytest.mark.parametrize(
    "text", ["White,Rank,Black,Rank,Result\nAnn,3k,Bo,5k,W", "Rank,Black,Rank,White,Result\n5k,Bo,3k,Ann,W"]
)
def test_a_rank_belongs_to_the_name_beside_it(text):
    game = read(text).games[0]
    assert (str(game.white_rank), str(game.black_rank)) == ("3k", "5k")


def test_columns_that_are_not_read_are_named():
    [note] = read("white,black,result,Hanidcap,\nAnn,Bo,W,3,\n").notes
    assert (note.reason.key, note.reason.figures["headings"]) == ("sheet.columns_unread", ('"Hanidcap"',))


def test_a_result_must_agree_with_its_winner():
    text = "white,black,result,winner\nAnn,Bo,1-0,Ann\nAnn,Bo,1-0,Bo\nAnn,Bo,W+R,Black\nAnn,Bo,-/+,Bo\n"
    assert problems(text) == [(3, "sheet.winner_differs"), (4, "sheet.winner_differs")]


def test_words_for_no_opponent_are_no_players():
    assert chart(read(HEADER + "Ann,Absent,1-0\nBo,n/a,bye\n")) == ["Ann bye", "Bo bye"]
    assert problems(HEADER + "Ann,absent,\nBo,#N/A,1-0\n") == [
        (2, "sheet.opponent_missing"),
        (3, "sheet.error_as_name"),
    ]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("round,white,black,result\n1,Ann,Bo,W\n,Cy,Di,W\n", "sheet.no_round"),
        ("event,white,black,result\nCup,Ann,Bo,W\n,Cy,Di,W\n", "sheet.no_event"),
        ("round,white,black,result\n1,Ann,Bo,W\n1,Ann,Bo,W\n", "sheet.game_twice"),
    ],
)
def test_likely_slips_get_a_note(text, note):
    assert notes(read(text)) == [note]


def test_a_wrong_guess_at_the_encoding_is_named_as_the_cause():
    assert problems((HEADER + "王明,李华,不详\n").encode("gb18030"))[-1] == (None, "file.encoding_assumed")


def test_a_chinese_name_with_a_space_is_the_same_player():
    assert names(read(HEADER + "王 明,李华,W\n王明,李\u3000华,B\n", players="name\n王明\n李华\n")) == ["王明", "李华"]


def test_name_beside_surname_is_the_given_name():
    record = read("Name,Surname\nAnn,Ash\nAnn,Birch\nCy Cole,Cole\n")
    assert [player.printed_name() for player in record.players.values()] == ["Ann Ash", "Ann Birch", "Cy Cole"]


def test_a_cross_table_notes_chinese_ranks():
    assert "file.chinese_rank" in notes(read("No,Name,Rank,R1\n1,Ann,3级,2+\n2,Bo,4级,1-\n"))


def test_merged_cells_count_for_each_of_their_rows():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["event", "round", "white", "black", "result"])
        sheet.merge_range("B3:B6", "Cup")
        sheet.merge_range("C3:C4", 1)
        sheet.merge_range("C5:C6", 2)
        for row, pair in enumerate(("Ann Bo", "Cy Di", "Ann Cy", "Bo Di"), 2):
            sheet.write_row(row, 3, [*pair.split(), "W"])
    record = read(out.getvalue())
    assert ([game.round for game in record.games], len(record.events), notes(record)) == ([1, 1, 2, 2], 1, [])


def xls(rows):
    """The least that makes an Excel 97 file: one sheet of text and dates, in a container with one stream."""

    def record(code, data=b""):
        return struct.pack("<HH", code, len(data)) + data

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def cell(row, column, value):
        if isinstance(value, date):
            return record(0x203, struct.pack("<HHHd", row, column, 1, (value - date(1899, 12, 30)).days))
        return record(0x204, struct.pack("<HHHHB", row, column, 0, len(value), 1) + value.encode("utf-16-le"))

    def entry(name, kind, child, first, size):
        title = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", title, len(title), kind, 1, -1, -1, child, first, size)

    head = start(5) + b"".join(record(0xE0, struct.pack("<HH16x", 0, format)) for format in (0, 14))
    head += record(0x85, struct.pack("<IHBB5s", len(head) + 21, 0, 5, 0, b"Games")) + record(0xA)
    cells = b"".join(cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row))
    stream = (head + start(0x10) + cells + record(0xA)).ljust(4096, b"\0")
    header = struct.pack(
        "<8s16x5H6x10i", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    return header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + folder.ljust(512, b"\0") + stream


def test_an_excel_97_workbook():
    record = read(xls([["Date", "White", "Black", "Result"], [date(2025, 3, 1), "Zoé", "王明", "0-1"]]))
    assert (chart(record), record.games[0].date) == (["Zoé-王明 0-1"], date(2025, 3, 1))


def test_sheets_named_after_rounds_are_one_event():
    header = ["white", "black", "result"]
    record = read(xlsx(**{"Round 2": [header, ["Bo", "Ann", "W"]], "R1": [header, ["Ann", "Bo", "W"]]}))
    assert (len(record.events), chart(record)) == (1, ["Ann-Bo 1-0", "Bo-Ann 1-0"])
