"""What Rankbook writes as a sheet or as JSON reads back the same."""

import codecs
import json
from dataclasses import fields, replace
from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankbook.formats.registry import convert
from rankbook.formats.tables import Table, csv_bytes, xlsx_bytes
from rankbook.model.events import Acceleration, Apart, Entry, Event, Scoring, Setup, Sport, System
from rankbook.model.games import UNPAIRED, Game, Games, Kind, Result
from rankbook.model.players import NOBODY, Player, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from tests.formats.sheets import HEADER, chart, names, problems, read, unzipped

texts = st.text("aZé李'\"=+-@,<r>&", max_size=6).map(lambda text: text + "x")
days = st.dates(date(1990, 1, 1), date(2040, 1, 1))
ranks = st.none() | st.sampled_from(["15k", "3d+", "2k?", "9p", "BC"]).map(Rank.parse)
halves = st.none() | st.integers(0, 180).map(lambda number: number / 2)
counts = st.none() | st.integers(0, 40)
_BY_TYPE = {
    str: st.just("") | texts,
    bool: st.booleans(),
    int | None: counts,
    float | None: halves,
    date | None: st.none() | days,
    Rank | None: ranks,
}
players = st.builds(
    Player,
    **{field.name: _BY_TYPE.get(field.type) for field in fields(Player)}
    | {
        "name": texts,
        "family_name": texts,
        "born": st.sampled_from(["", "2014", "2014-03-04"]),
        "aliases": st.sampled_from([(), ("Jo, Jo", "Jojo")]),
        "titles": st.sampled_from([(), ("CC", "CA")]),
        "confidence": st.none() | st.integers(2, 100),
    },
)


@st.composite
def records(draw):
    people = draw(st.lists(players, min_size=2, max_size=4, unique_by=lambda player: name_key(player.name)))
    games = []
    for day in sorted(draw(st.sets(days, min_size=1, max_size=5))):
        white, black, *_ = draw(st.permutations(range(len(people))))
        result = draw(st.sampled_from(Result))
        game = st.builds(
            Game,
            *map(st.just, (white, NOBODY if result in UNPAIRED else black, result, day)),
            time=st.sampled_from([None, time(14, 30, 5)]),
            event=st.just(0),
            id=st.none(),
            **dict.fromkeys(("round", "table", "handicap", "size", "moves"), counts),
            komi=halves.map(lambda komi: komi and komi - 10),
            time_control=st.sampled_from(["", "8+2"]),
            kind=st.sampled_from(Kind),
            white_rank=ranks,
            black_rank=ranks,
            colours_known=st.booleans(),
            requested=st.booleans(),
        )
        games.append(draw(game))
    event = Event(draw(texts), start=games[0].date, end=games[-1].date)
    return Record(dict(enumerate(people)), {0: event}, Games(games), has_players_sheet=True)


def written(record, target):
    return convert(record, target).data


def facts(record):
    return record.players, record.events, list(record.games), record.has_players_sheet


@given(records())
def test_the_two_sheets_read_back_the_same(record):
    assert facts(read(written(record, "csv"), players=written(record, "players"))) == facts(record)


@settings(max_examples=8)
@given(records())
def test_a_workbook_reads_back_the_same(record):
    assert facts(read(written(record, "xlsx"))) == facts(record)


@given(records())
def test_json_reads_back_the_same(record):
    assert facts(read(written(record, "json"))) == facts(record)


def tournament():
    setup = Setup(
        System.MCMAHON,
        rounds=5,
        tiebreaks=("MMS", "SOSM"),
        scoring=Scoring(bye=0, round_down=False, bar=Rank.parse("3d"), categories=(Rank.parse("9k"),)),
        apart=(Apart(frozenset({0, 1})),),
        acceleration=(Acceleration(frozenset({1}), 1, 1, 2),),
    )
    entries = {1: Entry(1, Rank.parse("2k"), absent=frozenset({2})), 0: Entry(2, confirmed=False)}
    event = Event("Cup", Sport.GO, date(2024, 3, 2), setup=setup, entries=entries)
    games = Games([Game(0, 1, Result.DRAW, event.start), Game(1, 0, Result.WHITE_WINS, event.start, event=1)])
    return Record({0: Player("Li Wei"), 1: Player("Li Wei")}, {0: event, 1: replace(event, entries={})}, games)


def test_json_keeps_an_events_entries_and_setup():
    assert facts(read(written(tournament(), "json"))) == facts(tournament())


def test_a_sheet_keeps_namesakes_and_events_of_one_name_apart_and_says_what_it_drops():
    data, notes = convert(tournament(), "csv")
    assert [(game.white, game.black, game.event) for game in read(data).games] == [(0, 1, 0), (1, 0, 1)]
    assert read(data).games[0].black_rank == Rank.parse("2k")
    assert [note.key for note in notes] == ["sheet.setup_not_held"]


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"version": 2}, "file.json_version"),
        ({"players": [{"name": "Ann"}]}, "file.json_value"),
        ({"players": [{"name": "Ann"}, {"name": "Bo", "born": "May"}]}, "file.json_value"),
        ({"players": [{"name": "Ann"}, {"name": "\ud800"}]}, "file.json_value"),
        ({"players": [{"name": "Ann"}, {"name": "Bo", "rating": float("nan")}]}, "file.json_value"),
        ({"events": [{"name": "Cup", "setup": {"rounds": "five"}}]}, "file.json_value"),
        ({"games": [{"white": 0, "black": 0, "result": "1-0"}]}, "file.json_value"),
        ({"games": [{"white": 0, "black": 1, "result": "bye"}]}, "file.json_value"),
        ({"games": [{"white": 0, "black": 1}]}, "file.json_value"),
    ],
)
def test_json_that_was_edited_badly(change, key):
    assert problems(json.dumps(json.loads(written(tournament(), "json")) | change)) == [(None, key)]


@pytest.mark.parametrize(
    ("change", "where", "value"),
    [
        ({"players": [{"name": "Ann"}, {"name": "Bo", "rating": True}]}, "players[2].rating", "true"),
        ({"players": [{"name": "Ann", "rating": 10**400}]}, "players[1].rating", "1" + "0" * 79),
        ({"players": [{"name": "Ann", "shoes": 3}]}, "players[1].shoes", "3"),
        ({"players": [{"club": "Oak"}]}, "players[1]", '{"club": "Oak"}'),
        ({"players": [dict.fromkeys(map(str, range(2000)), 1)]}, "players", "[…]"),
        ({"events": [{"name": "Cup", "entries": {"one": {}}}]}, "events[1].entries.one", '"one"'),
        ({"events": [{"name": "Cup", "setup": {"rounds": 10**6}}]}, "events[1].setup.rounds", "1000000"),
        (
            {"games": [{"white": 0, "black": 1, "result": r} for r in ["1-0"] * 2500 + ["2"]]},
            "games[2501].result",
            '"2"',
        ),
    ],
)
def test_a_bad_value_in_json_is_named_with_its_place(change, where, value):
    with pytest.raises(Refusal) as refused:
        read(json.dumps(json.loads(written(tournament(), "json")) | change))
    assert [note.reason for note in refused.value.problems] == [Reason("file.json_value", where=where, value=value)]


def test_json_that_is_cut_short_or_nested_without_end():
    assert problems(written(tournament(), "json")[:-9])[0][1] == "file.damaged"
    assert problems('{"format":"rankbook","version":1,"games":' + "[" * 100_000) == [(None, "file.damaged")]


def test_text_in_a_csv_never_becomes_a_formula():
    cells = ["=1+1", "+x", "-x", "@x", " =x", "'=x", "a\r=b", "+/-", "-/+", "-6.5", -6.5, "O'Hare", True]
    assert csv_bytes(Table("t", ["=c"], [cells])).decode().split("\n", 1) == [
        "'=c",
        "'=1+1,'+x,'-x,'@x,' =x,''=x,\"a\n=b\",+/-,-/+,-6.5,-6.5,O'Hare,yes\n",
    ]
    assert names(read(HEADER + "'=1+1,'t Hart,1-0\n")) == ["=1+1", "'t Hart"]


def test_text_in_a_workbook_never_becomes_a_formula_a_link_or_markup():
    hostile = ["=1+1", "{=1+1}", "https://example.org", "<r><t>x</t></r>"]
    data = xlsx_bytes([Table("a/b", ["name"], [[text] for text in hostile]), Table("A:B", [], [])])
    sheet = unzipped(data)["xl/worksheets/sheet1.xml"]
    assert (b"<f>" in sheet, b"hyperlink" in sheet) == (False, False)
    assert names(read(data)) == hostile


def test_a_csv_file_is_marked_for_excel_and_a_pipe_is_not(cli):
    games = cli.file("games.csv", HEADER + "李明,Bo,1-0\n")
    piped = cli.ok("convert", games, "--to", "csv").stdout_bytes
    cli.ok("convert", games, "--to", "csv", "--output", "out.csv")
    assert piped.startswith(b"date,event,round,white,black,result,handicap,komi,size,moves,time_control,kind,")
    assert (cli.folder / "out.csv").read_bytes() == codecs.BOM_UTF8 + piped
    assert chart(read(piped)) == ["李明-Bo 1-0"]
