from datetime import datetime

import pytest

from rankbook.formats.ladder_log import read_ladder_log
from rankbook.formats.source import Source
from rankbook.model.ladder import Action, Verb
from rankbook.model.reasons import Refusal
from tests.formats.sheets import names, xlsx

HEADER = "time,action,player,opponent,value\n"


def refused(log):
    with pytest.raises(Refusal) as refusal:
        read_ladder_log(Source.of(log))
    return [(problem.place.line, problem.reason.key) for problem in refusal.value.problems]


def test_actions_come_in_time_order_with_their_lines():
    log = (
        "Time;Action;Player;Opponent;Value\n2025-01-02T10:00+02:00;Challenge;bo;Ann;by phone\n\n"
        "2025-01-01;join;Bo\n2025-01-01;rating;Ann;;1512,5\n"
    )
    record, actions = read_ladder_log(Source.of(log), Source.of("name,games\nCy,0\nAnn,3\nBo,2\n"))
    assert names(record) == ["Cy", "Ann", "Bo"]
    assert actions == [
        Action(datetime(2025, 1, 1), Verb.JOIN, 2, line=4),
        Action(datetime(2025, 1, 1), Verb.RATING, 1, value=1512.5, line=5),
        Action(datetime(2025, 1, 2, 8), Verb.CHALLENGE, 2, 1, line=2),
    ]


def test_a_workbook_with_the_day_and_the_time_apart_and_the_players_beside():
    log = [("date", "time", "action", "player"), (datetime(2025, 1, 2), "9:30", "join", "Ann")]
    record, (action,) = read_ladder_log(Source.of(xlsx(Log=log, Players=[("name", "subscriber"), ("Ann", True)])))
    assert (action.time, record.players[action.player].subscriber) == (datetime(2025, 1, 2, 9, 30), True)


def test_every_bad_line_is_listed():
    rows = ["2025-01-01,dance,Ann", "soon,join,Ann", ",join,Ann", "2025-01-01,win,Ann", "2025-01-01,rating,Ann"]
    assert refused(HEADER + "\n".join(rows)) == [
        (2, "sheet.unknown_action"),
        (3, "sheet.unknown_date"),
        *((line, "sheet.action_lacks") for line in (4, 5, 6)),
    ]


def test_another_sheet_is_no_log():
    assert refused("white,black,result\n") == [(None, "sheet.no_ladder_log")]
