import random
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest

from rankbook.model.events import Apart, Pairing, System
from rankbook.model.games import Game, Result
from rankbook.tournament.pairing import pair
from rankbook.tournament.standings import standings
from rankbook.tournament.systems import system_of
from tests.tournament.builders import chart, games_of, played, refused

SIX = "A 1500, B 1480, C 1300, D 1290, E 900, F 880"


def lesson(*rounds, players=SIX, **setup):
    return played(*rounds, players=players, system=System.LESSON, **setup)


def test_those_close_in_strength_meet():
    assert games_of(lesson(), pair(lesson())) == {"A B", "C D", "E F"}
    apart = lesson(apart=(Apart(frozenset({0, 1})),))
    assert "A B" not in games_of(apart, pair(apart))


def test_whoever_has_finished_is_paired_again_at_a_free_table_with_the_other_colour():
    event = lesson("E-F *, A-B 1-0, C-D 1-0")
    draw = pair(event)
    assert (chart(event, draw), [it.table for it in draw.tables]) == (["D-A", "B-C"], [2, 3])
    with refused("lesson.still_playing"):
        pair(event, fixed=[Pairing(0, 4)])


def test_two_who_have_just_met_wait_unless_nobody_else_is_playing():
    with refused("lesson.waiting"):
        pair(lesson("A-B 1-0, C-D *, E-F *"))
    with refused("lesson.all_playing"):
        pair(lesson("A-B *, C-D *, E-F *"))
    alone = lesson("A-B 1-0", players="A, B")
    assert chart(alone, pair(alone)) == ["B-A"]


def test_last_weeks_opponent_is_avoided_and_last_terms_is_not():
    def met(*games):
        earlier = [Game(white, black, Result.DRAW, day) for white, black, day in games]
        return games_of(lesson(), pair(lesson(), acquainted=system_of(System.LESSON).acquaintance(earlier)))

    today, long_ago = date(2026, 3, 2), date(2026, 1, 5)
    assert "A B" not in met((0, 1, today), (2, 3, today))
    assert "A B" in met((0, 1, long_ago), (2, 3, long_ago), (0, 5, today))


@pytest.mark.parametrize("seed", range(3))
def test_over_a_lesson_nobody_has_two_games_at_once_and_nobody_is_left_waiting(seed):
    chance = random.Random(seed)
    event = lesson(players=", ".join(f"P{n} {chance.randrange(5, 25)}k" for n in range(13)))
    for _ in range(12):
        event = event.with_games(pair(event).games(event))
        going = event.missing_results()
        assert max(Counter(player for game in going for player in game.players).values()) == 1
        assert len({game.table for game in going}) == len(going) >= 5
        over = chance.sample(going, 2)
        event = replace(
            event, games=tuple(it._replace(result=Result.WHITE_WINS) if it in over else it for it in event.games)
        )
    assert min(map(len, event.cards.values())) >= 1
    assert standings(event).round <= event.last_round


def test_a_go_lesson_has_handicaps_unless_told_otherwise(cli):
    flags = ["pair", "--players", cli.file("class.csv", "name,rank\nAnn,10k\nBo,14k\nCy,30k\n"), "--system", "lesson"]
    answer = cli.json(*flags)
    assert ([(it["white"], it["black"], it["handicap"]) for it in answer["games"]], answer["bye"]) == (
        [("Ann", "Bo", 4)],
        None,
    )
    assert cli.json(*flags, "--handicap", "none")["games"][0]["handicap"] == 0
