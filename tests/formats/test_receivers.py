"""Each written file against the rules of the program or the federation that receives it."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.needs import gaps
from rankbook.formats.reading import read_files
from rankbook.formats.registry import convert
from rankbook.model.events import Entry, Event, Setup, Sport, System
from rankbook.model.games import Game, Games, Result
from rankbook.model.players import NOBODY, Player
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.tournament.pairing import pair
from rankbook.tournament.tournament import Tournament
from rankbook.wording import say
from tests.formats.tournament_files import read

DAY = date(2026, 4, 11)
EXAMPLES = Path(__file__).parents[2] / "examples"


def swiss(rounds=3, **setup):
    """Seven players, entered in no order of strength, and paired here."""
    names = ["林, 小雨", "Müller, Zoé", "Ash, Ann", "Box, Bo", "Cole, Cy", "Dale, Di", "Eden, Ed"]
    ratings = [1500, 1900, None, 1700, 2100, 1300, 1600]
    players = {
        n: Player(name, rating=ratings[n], fide_id=f"99000001{n}", country="NED") for n, name in enumerate(names)
    }
    event = Event("Open", Sport.CHESS, DAY, DAY, "Delft", "NED", "Ida Judge", time_control="90 min + 30 s")
    record = Record(players, {0: replace(event, setup=Setup(System.DUTCH, rounds, fide_rated=True, **setup))})
    for round in range(1, rounds + 1):
        draw = pair(Tournament.of(record))
        results = (Result.WHITE_WINS, Result.DRAW, Result.BLACK_WINS)
        record.games.extend(
            Game(t.white, t.black, r, DAY, round=round) for t, r in zip(draw.tables, results, strict=True)
        )
        record.games.extend(Game(bye.white, NOBODY, Result.BYE, DAY, round=round) for bye in draw.byes)
    return record


def go(time_control="45 min + 3x30s byo-yomi", **changes):
    details = {"country": "FR", "club": "75Pa", "rank": Rank.parse("3k")}
    players = {
        n: Player(f"{family} Zoé", "", family, "Zoé", egf_pin=f"9900001{n}", aga_id=f"4901{n}", **details)
        for n, family in enumerate(("Lefèvre", "Şahin de la Tour d'Auvergne"))
    }
    players = {n: replace(player, ffg_licence=f"990000{n}") for n, player in players.items()}
    event = Event("Coupe d'été", Sport.GO, DAY, DAY, "Orléans", "FR", komi=6.5, time_control=time_control)
    games = Games([Game(0, 1, Result.WHITE_WINS, DAY, round=1, handicap=0, komi=0.5)])
    return Record(players, {0: replace(event, **changes)}, games)


def trf_lines(record):
    return {line[:3]: line[4:] for line in convert(record, "trf").data.decode("ascii").split("\r\n")}


@pytest.mark.parametrize("checker", ["pairingchecker", "tiebreakchecker"])
def test_fides_checkers_pass_a_trf(checker, tmp_path):
    (tmp_path / "open.trf").write_bytes(convert(swiss(tiebreaks=("BH/C1", "ARO")), "trf").data)
    command = [sys.executable, "-m", f"gacrux.{checker}", "-c", "-i", str(tmp_path / "open.trf")]
    answer = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    verdict = next(part for name, part in answer.items() if name.endswith("Result"))
    assert (answer["status"]["code"], verdict["check"]) == (0, True)


def test_a_trf_has_the_lines_for_rating_and_for_pairing():
    lines = trf_lines(swiss())
    assert {code: lines[code] for code in ("022", "032", "102", "142", "182", "192", "202", "222")} == {
        "022": "Delft",
        "032": "NED",
        "102": "Ida Judge",
        "142": "3",
        "182": "Rankbook",
        "192": "FIDE_DUTCH_2026",
        "202": "BH/C1,BH,SB",
        "222": "5400+30",
    }


def test_a_trf_claims_the_dutch_system_only_where_every_round_follows_it():
    record = swiss()
    record.games = Games(
        game._replace(white=game.black, black=game.white) if game.round == 3 and game.result is Result.DRAW else game
        for game in record.games
    )
    assert trf_lines(record)["192"] == "CUSTOM_SWISS"
    assert [note.figures["round"] for note in convert(record, "trf").notes if note.key == "export.not_dutch"] == [3]


@pytest.mark.parametrize(
    ("rounds", "code"), [("03 12,32 01,13 20", "BERGER_ROUNDROBIN"), ("01 23,02 13,03 12", "CUSTOM_ROUNDROBIN")]
)
def test_a_trf_claims_bergers_tables_only_where_they_were_used(rounds, code):
    games = Games(
        Game(int(white), int(black), Result.DRAW, round=round)
        for round, pairs in enumerate(rounds.split(","), 1)
        for white, black in pairs.split()
    )
    numbered = {n: Entry(n + 1) for n in range(4)}
    lines = trf_lines(Record({n: Player(f"P{n}") for n in range(4)}, {0: Event("Cup", entries=numbered)}, games))
    assert (lines["192"], lines["142"]) == (code, "3")


def test_opengotha_gets_a_game_without_komi_as_handicap_one():
    record = read_files([EXAMPLES / "go-tournament.csv"])
    no_komi = sum(game.handicap in (0, 1) and game.komi == 0.5 for game in record.games)
    written = ElementTree.fromstring(convert(record, "opengotha").data).iter("Game")
    assert sum(game.get("handicap") == "1" for game in written) == no_komi > 0


@pytest.mark.parametrize(
    ("clock", "written"),
    [("", ("0", "SUDDENDEATH")), ("long", ("0", "SUDDENDEATH")), ("45 min + 3x30s byo-yomi", ("45", "STDBYOYOMI"))],
)
def test_opengotha_is_not_left_to_assume_its_own_clock(clock, written):
    general = ElementTree.fromstring(convert(go(clock), "opengotha").data).find(".//GeneralParameterSet")
    assert (general.get("basicTime"), general.get("complementaryTimeSystem")) == written


def test_an_h9_is_ascii_with_every_header_and_reads_back_with_its_accents():
    data = convert(go(), "h9").data
    headers = dict(re.findall(r"; (\w\w)\[(.*)\]", data.decode("ascii")))
    assert [headers[code] for code in ("CL", "PC", "TM", "KM")] == ["B", "FR,Orleans", "67.5", "6.5"]
    assert b" Lefevre Zoe " in data
    assert [player.name for player in read(data).players.values()] == [one.name for one in go().players.values()]


def test_a_tou_has_the_federations_columns():
    lines = convert(go(), "tou").data.decode("ascii").splitlines()
    assert {";date=11/04/2026", ";vill=Orleans", ";size=19", ";time=45+b", ";ta=67", ";komi=6.5"} <= set(lines)
    assert lines[-2:] == [
        "   1 Lefevre Zoe               3K 9900000 75Pa    2+w1",
        "   2 Sahin_de_la_Tour_d'Auv Z  3K 9900001 75Pa    1-b1",
    ]


def test_a_pgn_game_has_the_seven_tags_first_and_ends_in_its_result():
    record = Record({0: Player('Ann "A" Ash'), 1: Player("Bo")}, {0: Event("Cup")})
    record.games.append(Game(0, 1, Result.BLACK_BY_FORFEIT, round=3, table=12, time_control="15+10"))
    assert convert(record, "pgn").data.decode().split("\n") == [
        *('[Event "Cup"]', '[Site "?"]', '[Date "????.??.??"]', '[Round "3.12"]', '[White "Ann \\"A\\" Ash"]'),
        *('[Black "Bo"]', '[Result "0-1"]', '[TimeControl "900+10"]', '[Termination "unplayed"]', "", "0-1", "", ""),
    ]


@pytest.mark.parametrize(
    ("typed", "clock"),
    [
        ("45 min + 3x30s byo-yomi", Clock(Overtime.BYO_YOMI, 45, 30)),
        ("1h + 5 × 40 sec", Clock(Overtime.BYO_YOMI, 60, 40)),
        ("30 minutes, byoyomi 20 seconds", Clock(Overtime.BYO_YOMI, 30, 20)),
        ("60' + 30\" byo-yomi", Clock(Overtime.BYO_YOMI, 60, 30)),
        ("60 min + 15 moves in 5 min", Clock(Overtime.CANADIAN, 60, 300, 15)),
        ("1h30 + 20/5 Canadian", Clock(Overtime.CANADIAN, 90, 300, 20)),
        ("40 min + 15 s Fischer", Clock(Overtime.INCREMENT, 40, 15)),
        ("30 min sudden death", Clock(Overtime.INCREMENT, 30, 0)),
        ("45 min plus byo-yomi", None),
        ("fast", None),
    ],
)
def test_a_go_clock_as_people_type_it(typed, clock):
    assert Clock.parse(typed) == clock


@pytest.mark.parametrize("target", ["h9", "opengotha", "aga", "tou"])
def test_a_complete_event_lacks_nothing(target):
    assert gaps(go(), target) == []


@pytest.mark.parametrize(
    ("target", "of_event", "of_players"),
    [
        ("trf", "start place country director time_control", "fide_id country name"),
        ("h9", "start place country time_control komi", "rank country name"),
        ("opengotha", "start time_control", "rank"),
        ("aga", "start", "rank aga_id"),
        ("tou", "start place time_control", "rank ffg_licence name"),
    ],
)
def test_what_a_bare_event_lacks_is_listed_and_noted(target, of_event, of_players):
    record = Record(
        {0: Player("林小雨"), 1: Player("Bo Li")}, {0: Event("Cup")}, Games([Game(0, 1, Result.WHITE_WINS)])
    )
    found = gaps(record, target)
    assert [gap.field for gap in found if not gap.players] == of_event.split()
    assert [gap.field for gap in found if gap.players] == of_players.split()
    notes = convert(record, target).notes
    assert {gap.reason for gap in found} <= set(notes)
    assert not any("_" in say(note) for note in notes if note.key != "export.family_first")


def test_only_the_players_concerned_are_named():
    record = swiss()
    record.players[3] = replace(record.players[3], fide_id=record.players[4].fide_id)
    assert {gap.field: gap.players for gap in gaps(record, "trf")} == {"fide_id": (3, 4), "name": (0,)}


@pytest.mark.parametrize(
    ("record", "key"),
    [(go("10+5"), "needs.too_fast"), (go("a while"), "needs.go_clock_unclear"), (go(size=13), "needs.size")],
)
def test_what_the_egd_would_not_rate(record, key):
    assert [gap.reason.key for gap in gaps(record, "h9")] == [key]


def test_whoever_never_played_needs_nothing():
    record = go(entries={n: Entry() for n in range(3)})
    record.players[2] = Player("Absent Al")
    assert gaps(record, "aga") == []
