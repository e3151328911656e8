import json

import pytest

from rankbook.model.events import Seeding, System
from tests.formats.tournament_files import chart, read, refused
from tests.said import Said, says

PLAYERS = [
    {"id": 1, "name": "Ash", "firstname": "Ann", "rank": 0, "rating": 2100, "egf": "123\n", "skip": [3]},
    {"id": 2, "name": "Box", "firstname": "Bo", "rank": -1, "final": False, "mmsCorrection": 1},
]


def tour(**parts):
    return json.dumps({"name": "Cup", "gobanSize": 9, "komi": 5.5, "players": PLAYERS} | parts)


@pytest.mark.parametrize(
    ("code", "result"),
    [("w", "1-0"), ("b", "0-1"), ("=", "1/2-1/2"), ("?", "*"), ("#", "+/+"), ("0", "-/-"), ("X", "-/-")],
)
def test_results(code, result):
    assert chart(read(tour(games=[[], [{"w": 1, "b": 2, "r": code}]]))) == [f"2 Ash Ann {result} Box Bo"]


def test_player_0_is_the_bye():
    assert chart(read(tour(games=[[{"t": 0, "w": 0, "b": 2, "r": "b"}]]))) == ["1 Box Bo bye"]


def test_players_and_settings():
    pairing = {"type": "MAC_MAHON", "mmBar": 2, "mmFloor": -20, "placement": ["MMS", "SOSMM1", "NONE"]}
    pairing |= {"main": {"firstSeed": "SPLIT_AND_FOLD"}, "handicap": {"ceiling": 9, "correction": 1, "threshold": -5}}
    record = read(tour(pairing=pairing, rounds=5, timeSystem={"type": "FISCHER", "mainTime": 2400, "increment": 20}))
    event = record.events[0]
    (ann, bo), setup = event.entries.values(), event.setup
    assert (str(ann.rank), ann.absent, record.players[0].egf_pin) == ("1d", {3}, "123")
    assert (str(bo.rank), bo.confirmed, bo.correction) == ("1k", False, 1)
    assert (setup.system, setup.tiebreaks, setup.early_seeding) == (System.MCMAHON, ("MMS", "SOSM-1"), Seeding.FOLD)
    assert (str(setup.scoring.bar), str(setup.handicap.none_above), setup.scoring.round_whole_score) == (
        "3d",
        "5k",
        True,
    )
    assert (event.time_control, event.size, event.komi, setup.rounds) == ("40+20", 9, 5.5, 5)


def test_a_team_event_gives_the_games_on_its_boards():
    boards = {"7": [{"w": 2, "b": 1, "r": "w"}]}
    text = tour(type="TEAM2", games=[[{"id": 7, "w": 1, "b": 2, "r": "b"}]], individualGames=boards)
    assert chart(read(text)) == ["1 Box Bo 1-0 Ash Ann"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (tour()[:-9], Said("go_file.json_broken")),
        ('{"gobanSize": ' + "[" * 100_000, Said("go_file.json_broken")),
        (tour(games=[3]), Said("go_file.not_pairgoth")),
        (tour(type="PAIRGO"), Said("go_file.pair_go")),
        (tour(games=[[{"w": 1, "b": 9}]]), Said("entrants.not_listed", key="9")),
    ],
    ids=range(5),
)
def test_refusals(text, cause):
    assert says(refused(text), cause)


@pytest.mark.parametrize(("written", "noted"), [("07/06/2024", True), ("2024-06-07", False)])
def test_a_date_that_could_be_month_first_gets_a_note(written, noted):
    record = read(tour(startDate=written))
    assert str(record.events[0].start) == "2024-06-07"
    assert [note.reason.key for note in record.notes] == ["entrants.day_first"] * noted
