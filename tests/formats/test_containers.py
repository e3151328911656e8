"""Workbooks, folders, zips and stdin, and the limits on them."""

import gzip
import subprocess
import sys
from datetime import date, datetime, time

import pytest

from rankbook.formats import builder, game_records, unpacking
from rankbook.formats.reading import read_sources
from rankbook.formats.sheets import delimited
from rankbook.formats.source import Source
from tests.formats.records import notes
from tests.formats.sheets import HEADER, chart, names, ods, problems, read, unzipped, xlsx, zipped
from tests.said import says

GAMES = [("white", "black", "result"), ("Zoé", "李明", "1-0")]
SHEET = "xl/worksheets/sheet1.xml"


def test_ods():
    assert chart(read(ods([("Spring Cup",), *GAMES]))) == ["Zoé-李明 1-0"]


def test_a_workbook_with_its_players_and_its_standings():
    record = read(
        xlsx(
            Table=[("Rank", "Name", "Points"), (1, "Ann", 1)],
            Games=[
                ("date", "round", "white", "black", "result", "white_id"),
                (datetime(2024, 3, 2, 14, 30), 2.0, "Ann", "Bo", date(2000, 1, 1), 17),
            ],
            Children=[("name", "id", "born", "confidence"), ("Bo", None, 2014, 0.45), ("Ann", 17, date(2013, 3, 4), 1)],
        )
    )
    assert chart(record) == ["Ann-Bo 1-0"]
    assert record.games[0][3:7] == (date(2024, 3, 2), time(14, 30), 0, 2)
    assert [(one.id, one.born, one.confidence) for one in record.players.values()] == [
        ("", "2014", 45),
        ("17", "2013-03-04", 100),
    ]
    assert notes(record) == ["sheet.skipped", "sheet.result_was_date", "sheet.confidence_shares"]


def test_a_workbooks_problems_have_the_row_that_the_spreadsheet_shows():
    assert problems(xlsx(Games=[("",) * 4, (), (None, *GAMES[0]), (), (None, "Ann", "Bo", "x")])) == [
        (5, "sheet.unknown_result")
    ]


def edited(part, old, new):
    parts = unzipped(xlsx(Games=GAMES, Copy=GAMES))
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})


def test_a_hidden_sheet_is_not_counted():
    record = read(edited("xl/workbook.xml", b'name="Copy"', b'name="Copy" state="hidden"'))
    assert (len(record.games), notes(record)) == (1, ["sheet.hidden"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps the reader's memory")
def test_a_stray_cell_in_the_far_corner_brings_nothing_down():
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    assert problems(edited(SHEET, b"</sheetData>", far)) == [(None, "sheet.workbook_too_large")]


def test_a_cell_that_shows_an_error_is_refused_as_in_a_csv():
    names = b"".join(
        b'<c r="%s3" t="inlineStr"><is><t>%s</t></is></c>' % cell for cell in ((b"A", b"Cy"), (b"B", b"Di"))
    )
    error = b'<row r="3">' + names + b'<c r="C3" t="e"><f>A9</f><v>#REF!</v></c></row></sheetData>'
    assert problems(edited(SHEET, b"</sheetData>", error)) == [(3, "sheet.unknown_result")]


def test_bad_workbooks():
    assert problems(edited(SHEET, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet')) == [
        (None, "sheet.entities")
    ]
    assert problems(edited(SHEET, b"1-0", b"x" * 10_001)) == [(2, "sheet.cell_too_long")]
    assert problems(edited(SHEET, b"</sheetData>", b"<row><c r=")) == [(None, "file.damaged")]
    assert problems(xlsx(Games=GAMES)[:-40]) == [(None, "file.damaged")]
    assert problems(b"\xd0\xcf\x11\xe0" + bytes(600)) == [(None, "file.damaged")]


def test_zips_and_gz_within_one_another():
    inner = {"r10.csv": HEADER + "Cy,Di,1-0", "r2.csv.gz": gzip.compress(f"{HEADER}Ann,Bo,1-0".encode())}
    litter = {"__MACOSX/._r10.csv": b"\0\5", "logo.png": b"\x89PNG\0\0,", "read me.txt": 'Hello, "all,\n"you'}
    record = read(zipped({"inner.zip": zipped(inner), "z.xlsx": xlsx(Games=GAMES), **litter}))
    assert chart(record) == ["Ann-Bo 1-0", "Cy-Di 1-0", "Zoé-李明 1-0"]
    assert [event.name for event in record.events.values()] == ["r2", "r10", "z"]
    assert notes(record) == ["file.skipped"]


def test_the_same_file_twice_counts_once():
    games = HEADER + "Ann,Bo,1-0\n"
    record = read(games, gzip.compress(games.encode()), HEADER + "Ann,Bo,0-1\n")
    assert (chart(record), notes(record)) == (["Ann-Bo 1-0", "Ann-Bo 0-1"], ["file.repeated"])


def test_files_that_name_one_event_are_parts_of_it_unless_far_apart():
    days = ("2024-03-02", "2024-03-09", "2025-03-01")
    record = read(*(f"date,event,white,black,result\n{day},Cup,Ann,Bo,1-0\n" for day in days))
    assert [game.event for game in record.games] == [0, 0, 1]


def test_the_problems_of_every_file_are_listed():
    assert problems(HEADER + "Ann,Bo,x\n", HEADER + "\nAnn,Ann,1-0\n") == [
        (2, "sheet.unknown_result"),
        (3, "file.self_play"),
    ]


def test_the_limit_on_size_counts_what_is_unpacked(monkeypatch):
    monkeypatch.setattr(unpacking, "MOST_BYTES", 5000)
    half = (HEADER + "Ann,Bo,1-0\n" * 300).encode()
    assert len(read(zipped({"a": half})).games) == 300
    for files in ([half * 2], [gzip.compress(half * 2)], [zipped({"a": half, "b": half})], [half, gzip.compress(half)]):
        assert problems(*files) == [(None, "file.too_large")]


def test_packing_cannot_go_on_for_ever():
    data = HEADER.encode()
    for _ in range(5):
        data = gzip.compress(data)
    assert problems(data) == [(None, "file.packed_too_deep")]


def test_the_limits_on_games_and_players(monkeypatch):
    monkeypatch.setattr(delimited, "MOST_GAMES", 4)
    assert problems(HEADER + "Ann,Bo,perhaps\n" * 5) == [(None, "file.too_many_games")]
    assert len(read(HEADER + "Ann,Bo,1-0\n,,\n" * 4).games) == 4
    monkeypatch.setattr(builder, "MOST_GAMES", 2)
    monkeypatch.setattr(builder, "MOST_PLAYERS", 3)
    assert problems(HEADER + "Ann,Bo,1-0\n" * 3) == [(None, "file.too_many_games")]
    assert problems(HEADER + "Ann,Bo,1-0\nCy,Di,1-0\n") == [(None, "file.too_many_players")]


@pytest.mark.parametrize("length", [10_001, 200_000, 3_000_000])
def test_the_limit_on_a_cell(length):
    assert names(read(f"{HEADER}{'x' * 10_000},Bo,1-0\n"))[1] == "Bo"
    assert problems(f"white,black,result,notes\nAnn,Bo,1-0,\nAnn,Bo,1-0,{'x' * length}\n") == [
        (3, "sheet.cell_too_long")
    ]


def test_progress_rises_to_the_whole():
    shares = []
    read_sources([Source.of(HEADER + f"Ann,{name},1-0\n" * 20_000) for name in ("Bo", "Cy")], progress=shares.append)
    assert (shares == sorted(shares), len(set(shares)) > 4, shares[-1]) == (True, True, pytest.approx(1))


def test_a_folder_and_stdin(cli):
    (cli.folder / "season").mkdir()
    cli.file("season/spring.csv", HEADER + "Ann,Bo,1-0\nCy,,bye\n")
    cli.file("season/~$spring.xlsx", b"\0")
    found = cli.json("inspect", "season")
    assert [(one["format"], one["encoding"]) for one in found["files"]] == [("CSV", "utf-8")]
    assert (found["events"][0]["name"], found["players"], found["games"], found["byes"]) == ("spring", 3, 1, 1)
    assert ",stdin,,Ann,Bo,0-1," in cli.ok("convert", "-", "--to", "csv", input=HEADER + "Ann,Bo,B\n").stdout
    assert says(cli.refused("inspect", "autumn.csv"), "file.missing")


def test_inspect_points_out_names_that_may_be_one_person(cli):
    games = cli.file("games.csv", HEADER + "Jon Li,Bo,1-0\nJohn Li,Bo,1-0\n")
    assert '"Jon Li" / "John Li"' in cli.ok("inspect", games).stdout
    assert cli.json("inspect", games, "--same", "Jon Li=John Li")["players"] == 2


def test_ambiguous_dates_are_refused_only_where_the_answer_depends_on_them(cli):
    header = "date,white,black,result\n"
    one_day = cli.file("a.csv", header + "01/02/2024,Ann,Bo,1-0\n")
    assert "--dates" in cli.refused("convert", one_day, "--to", "csv", "--output", "out.csv")
    assert not (cli.folder / "out.csv").exists()
    assert says(cli.ok("standings", one_day).stderr, "sheet.dates_immaterial")
    two_days = cli.file("b.csv", header + "01/02/2024,Ann,Bo,1-0\n02/01/2024,Ann,Bo,0-1\n")
    assert "--dates" in cli.refused("rate", two_days, "--rules", "elo")


def test_a_small_csv_imports_nothing_heavy(cli):
    script = (
        "import sys; from rankbook.cli import rankbook; rankbook(sys.argv[1:], standalone_mode=False);"
        "print(sorted({'numpy', 'rich', 'django', 'xlsxwriter'} & sys.modules.keys()))"
    )
    command = [sys.executable, "-c", script, "convert", cli.file("a.csv", HEADER + "Ann,Bo,1-0\n"), "--to", "csv"]
    assert subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1] == b"[]"


@pytest.mark.parametrize(
    ("written", "options"),
    [("春季杯".encode(), {}), ("春季杯".encode("gbk"), {"encoding": "gbk"})],
    ids=["from a Mac", "from Windows"],
)
def test_a_name_in_a_zip_that_does_not_say_its_encoding(written, options):
    stand_in = "x" * len(written)
    archive = zipped({f"{stand_in}.csv": HEADER + "Ann,Bo,1-0"}).replace(stand_in.encode(), written)
    assert read(archive, **options).events[0].name == "春季杯"


def test_a_mac_spells_the_accents_of_a_file_name_apart():
    assert read(zipped({"E\u0301te\u0301.csv": HEADER + "Ann,Bo,1-0"})).events[0].name == "Été"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep only Unicode names")
def test_a_file_name_that_is_not_utf_8(cli):
    file = cli.file("春季杯.csv".encode("gbk").decode(errors="surrogateescape"), HEADER + "Ann,Bo,1-0")
    assert cli.json("inspect", file, "--encoding", "gbk")["events"][0]["name"] == "春季杯"
    assert cli.json("inspect", file)["games"] == 1


@pytest.mark.parametrize("game", ['[White "Ann"]\n[Black "Ann"]\n\n1-0\n\n', "(;PW[Ann]PB[Ann]RE[W+R])"])
def test_too_many_game_records_are_refused_before_any_is_read(monkeypatch, game):
    monkeypatch.setattr(game_records, "MOST_GAMES", 2)
    assert [key for _, key in problems(game * 3)] == ["file.too_many_games"]
    assert [key for _, key in problems(game * 2)] == ["file.self_play"] * 2


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "players": [\n    {\n      "name": "Ann",\n      "games": 1\n    }\n  ]\n}',
        '// saved\n[{"id": 1, "players": [1, 2], "name": "Ann"}]',
        "<club>\n<name>\nAnn\n</name>\n</club>",
    ],
)
def test_other_json_or_xml_is_no_players_sheet(text):
    assert problems(text) == [(None, "file.unknown_format")]
    record = read(zipped({"games.csv": HEADER + "Bo,Cy,1-0", "report": text}))
    assert (names(record), notes(record)) == (["Bo", "Cy"], ["file.skipped"])
