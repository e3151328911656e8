"""What is written reads back the same, whatever the names, and what cannot be held is said."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest
from gacrux.trf2json import trf2json
from hypothesis import given
from hypothesis import strategies as st

from rankbook.formats.registry import convert
from rankbook.model.events import Acceleration, Apart, Entry, Event, HandicapRule, Scoring, Setup, Sport, System
from rankbook.model.games import UNPAIRED, Game, Games, Kind, Result
from rankbook.model.players import NOBODY, Player
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.model.record import Record
from rankbook.wording import say
from tests.formats.tournament_files import chart, read
from tests.said import Said, says

TARGETS = ["trf", "h9", "opengotha", "aga", "tou"]
DAY = date(2025, 3, 1)
PAIRED = [result for result in Result if result not in UNPAIRED]
NAMES = ["Ash", "de la Mère", "O'Neil", "林", "Şen", "Box-Cole", "3d"]
HOSTILE = st.lists(st.sampled_from([*'\n\r\t\0\x1a\x85\u2028;|,#=<&"[]_ -a1', "END", "3k", "2+/w", "é" * 6000])).map(
    "".join
)


@st.composite
def events(draw, sport, results=PAIRED, byes=(Result.BYE,), kinds=(Kind.NORMAL,)):
    go = sport is Sport.GO
    players, entries, games = {}, {}, Games()
    for n in range(draw(st.integers(2, 7))):
        family, given_name = draw(st.sampled_from(NAMES)), f"Kim{'abcdefg'[n]}"
        rank, rating = Rank.at(draw(st.integers(-30, 8))) if go else None, draw(st.integers(100, 2800))
        name = f"{family} {given_name}" if go else f"{family}, {given_name}"
        ids = dict.fromkeys(["egf_pin", "aga_id", "ffg_licence"] if go else ["fide_id"], f"{n + 1}0")
        players[n] = Player(name, family_name=family, given_name=given_name, rank=rank, rating=rating, **ids)
        entries[n] = Entry(None if go else n + 1, rank, rating)
    for round in range(1, draw(st.integers(1, 4)) + 1):
        order = draw(st.permutations(list(players)))
        for white, black in zip(order[::2], order[1::2], strict=False):
            game = Game(
                white, black, draw(st.sampled_from(results)), DAY, round=round, kind=draw(st.sampled_from(kinds))
            )
            game = game._replace(handicap=draw(st.integers(0, 9))) if go else game
            games.append(game if game.was_played else game._replace(kind=Kind.NORMAL))
        if len(order) % 2 and byes:
            games.append(Game(order[-1], NOBODY, draw(st.sampled_from(byes)), DAY, round=round))
    return Record(players, {0: Event("Cup", sport, DAY, DAY, entries=entries)}, games)


def facts(record, *fields):
    def who(number):
        return number != NOBODY and tuple(getattr(record.players[number], field) for field in ("name", *fields))

    return Counter((g.round, g.date, who(g.white), who(g.black), g.result, g.handicap, g.kind) for g in record.games)


def there_and_back(record, target):
    return read(convert(record, target).data)


def sheet(*games, **players):
    """Like a games sheet: no list of entrants, and no settings."""
    people = {n: Player(name, **players) for n, name in enumerate(("Ann", "Bo Li", "Cy"))}
    return Record(people, {0: Event("Cup")}, Games(games))


def said(record, target):
    return " ".join(say(note) for note in convert(record, target).notes)


@given(events(Sport.GO))
def test_opengotha_reads_back(record):
    fields = ("family_name", "rank", "rating", "egf_pin", "aga_id", "ffg_licence")
    assert facts(there_and_back(record, "opengotha"), *fields) == facts(record, *fields)


@given(events(Sport.GO))
def test_h9_reads_back(record):
    fields = ("family_name", "rank", "egf_pin")
    assert facts(there_and_back(record, "h9"), *fields) == facts(record, *fields)


@given(events(Sport.GO, [Result.WHITE_WINS, Result.BLACK_WINS, Result.DRAW]))
def test_tou_reads_back(record):
    record.players = {n: replace(one, ffg_licence=f"990000{n}") for n, one in record.players.items()}
    fields = ("family_name", "rank", "ffg_licence")
    assert facts(there_and_back(record, "tou"), *fields) == facts(record, *fields)


@given(events(Sport.CHESS, [result for result in PAIRED if result is not Result.BOTH_WIN], byes=()))
def test_pgn_reads_back(record):
    assert facts(there_and_back(record, "pgn"), "rating", "fide_id") == facts(record, "rating", "fide_id")


@given(events(Sport.GO, [Result.WHITE_WINS, Result.BLACK_WINS, Result.UNFINISHED], byes=()))
def test_aga_reads_back(record):
    fields = ("family_name", "rank", "aga_id")
    assert facts(there_and_back(record, "aga"), *fields) == facts(record, *fields)


@given(events(Sport.CHESS, byes=sorted(UNPAIRED), kinds=(Kind.NORMAL, Kind.FREE)))
def test_trf_reads_back_and_fides_engine_loads_it(record):
    data = convert(record, "trf").data
    back, engine = read(data), trf2json()
    assert (facts(back, "rating", "fide_id"), back.notes) == (facts(record, "rating", "fide_id"), [])
    engine.parse_file(data.decode(), False)
    assert (engine.get_status(), len(engine.get_tournament(1)["gameList"])) == (0, len(record.games))


@pytest.mark.parametrize("target", TARGETS)
@given(texts=st.lists(HOSTILE, min_size=3, max_size=3))
def test_no_text_can_break_a_file(target, texts):
    a, b, c = texts
    fields = ("club", "country", "egf_pin", "aga_id", "fide_id", "fide_title", "sex")
    players = {0: Player(a, **dict.fromkeys(fields, b)), 1: Player(a), 2: Player(b, family_name=b, given_name=c)}
    games = Games([Game(0, 1, Result.WHITE_WINS, round=1), Game(2, 0, Result.BLACK_WINS, round=2)])
    event = Event(a, place=b, country=c, director=c, time_control=b)
    back = there_and_back(Record(players, {0: event}, games), target)
    assert len(back.players) == 3
    assert [game.result for game in back.games if game.was_played] == ["1-0", "0-1"]


def test_opengotha_keeps_the_settings_and_entries():
    rank = Rank.parse
    scoring = Scoring(absence=0.5, round_down=False, bar=rank("2d"), floor=rank("20k"), categories=(rank("9k"),))
    setup = Setup(System.MCMAHON, 6, ("CAT", "MMS", "RATING"), scoring, HandicapRule(9, 1, rank("1d"), True))
    setup = replace(setup, club_gap=2)
    entries = {0: Entry(rank=rank("9d"), grade=rank("3p"), rating=2700, correction=2, absent={2}, confirmed=False)}
    event = Event("Cup", Sport.GO, DAY, DAY, "Hall", "", "Di", 13, 6.5, "30 min, byo-yomi 20 s", "", setup, entries)
    assert there_and_back(Record({0: Player("Ash Ann")}, {0: event}), "opengotha").events[0] == event


def test_trf_keeps_the_settings():
    apart = (Apart(frozenset({0, 2})), Apart(frozenset({0, 1}), 2, 3))
    setup = Setup(System.DUTCH, 5, ("BH/C1", "SB"), Scoring(3, 1, 0, 2), top_seed_white=False, apart=apart)
    setup = replace(setup, acceleration=(Acceleration(frozenset({0, 1}), 1.5, 1, 2),))
    entries = {n: Entry(n + 1) for n in range(3)}
    event = Event("Cup", Sport.CHESS, DAY, DAY, "Hall", "NOR", "Di", time_control="0.5+2", setup=setup, entries=entries)
    assert there_and_back(replace(sheet(), events={0: event}), "trf").events[0] == event


def test_a_trf_line_has_fides_columns():
    player = Player("Ash Ann", "", "Ash", "Ann", country="NOR", sex="f", born="2012-05-31", fide_id="15", rating=951.4)
    games = Games([Game(0, NOBODY, Result.BYE, round=1, requested=True)])
    line = convert(Record({0: player}, {0: Event("Cup")}, games), "trf").data.decode().split("\r\n")[-2]
    assert line == f"001    1 w    {'Ash, Ann':33}  951 NOR          15 2012/05/31  1.0    1  0000 - F"


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("round", [None, 1])
def test_games_without_a_round_of_their_own_are_given_one(target, round):
    record = sheet(Game(0, 2, Result.WHITE_WINS, round=round), Game(2, 0, Result.WHITE_WINS, round=round))
    assert [line for line in chart(there_and_back(record, target)) if "1-0" in line] == ["1 Ann 1-0 Cy", "2 Cy 1-0 Ann"]
    assert says(said(record, target), "export.rounds_numbered")


@pytest.mark.parametrize(
    ("target", "game", "note"),
    [
        ("aga", Game(0, 1, Result.DRAW), Said("export.not_reported", count=1)),
        ("aga", Game(0, 1, Result.WHITE_WINS, kind=Kind.FREE), Said("export.not_reported", count=1)),
        ("aga", Game(0, 1, Result.WHITE_WINS), Said("needs.aga_id")),
        ("aga", Game(0, 1, Result.WHITE_WINS), Said("needs.date")),
        ("h9", Game(0, 1, Result.WHITE_WINS, kind=Kind.FREE), Said("export.as_forfeits")),
        ("h9", Game(0, 1, Result.WHITE_WINS, handicap=13), Said("export.stones")),
        ("h9", Game(0, 1, Result.WHITE_WINS), Said("export.never_played", names=("Cy",))),
        ("h9", Game(0, 1, Result.WHITE_WINS), Said("export.family_first", names=("Bo Li",))),
        ("opengotha", Game(0, NOBODY, Result.HALF_BYE), Said("export.half_byes")),
        ("opengotha", Game(0, 1, Result.WHITE_WINS), Said("needs.rank")),
        ("tou", Game(0, 1, Result.WHITE_BY_FORFEIT), Said("export.as_unplayed")),
        ("pgn", Game(0, NOBODY, Result.BYE), Said("export.no_byes", count=1)),
        ("trf", Game(0, 1, Result.WHITE_WINS, colours_known=False), Said("export.colours")),
        (
            "trf",
            Game(0, 1, Result.WHITE_WINS, handicap=2, moves=40),
            Said("export.columns", columns=("e-mail addresses", "handicaps", "numbers of moves")),
        ),
    ],
)
def test_what_is_not_held_is_named(target, game, note):
    assert says(said(sheet(Game(0, 1, Result.WHITE_WINS), game, email="a@example.org"), target), note)


@pytest.mark.parametrize("target", ["h9", "opengotha", "aga"])
def test_a_huge_komi_is_written_in_plain_digits(target):
    record = sheet(Game(0, 1, Result.WHITE_WINS, komi=1234567.5))
    assert there_and_back(record, target).games[0].komi == 1234567.5


def test_temporary_aga_numbers_avoid_real_ones():
    record = sheet(Game(0, 1, Result.WHITE_WINS))
    record.players[2] = Player("Cy", aga_id="99998")
    assert [player.aga_id for player in there_and_back(record, "aga").players.values()] == ["", "", "99998"]


def test_opengotha_gets_a_table_for_each_game():
    record = sheet(Game(0, 1, Result.DRAW, round=1, table=4), Game(2, 3, Result.DRAW, round=1, table=4))
    record.players[3] = Player("Di")
    assert [game.table for game in there_and_back(record, "opengotha").games] == [1, 2]


@pytest.mark.parametrize(
    ("target", "record", "cause"),
    [
        ("opengotha", sheet(Game(0, 1, Result.DRAW, round=21)), Said("export.too_many_rounds", most=20)),
        ("trf", Record({n: Player(f"P{n}") for n in range(10_000)}), Said("export.too_many_players", most=9999)),
        ("trf", Record(), Said("export.nobody")),
        ("h9", sheet(), Said("export.no_games")),
    ],
    ids=range(4),
)
def test_what_cannot_be_held_at_all_is_refused(target, record, cause):
    with pytest.raises(Refusal) as caught:
        convert(record, target)
    assert says(caught.value, cause)


def test_one_of_several_events_is_chosen_by_name(cli):
    games = cli.file("games.csv", "event,white,black,result\nSpring,Ann,Bo,1-0\nAutumn,Cy,Di,0-1\n")
    assert "--event" in cli.refused("convert", games, "--to", "trf")
    assert chart(read(cli.ok("convert", games, "--to", "trf", "--event", "autumn").stdout)) == ["1 Cy 0-1 Di"]


def test_each_format_can_be_the_first_that_a_command_imports():
    """A circle of imports shows only from some starting points, and a test session has imported them all."""
    script = """
import importlib, sys
from rankbook.formats.registry import READERS, WRITERS
before = set(sys.modules)
for path in {*READERS.values(), *(it.partition(":")[0] for it in WRITERS.values())}:
    importlib.import_module(f"rankbook.formats.{path}")
    for name in [it for it in sys.modules.keys() - before if it.startswith("rankbook")]:
        del sys.modules[name]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
