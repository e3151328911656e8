import random
from collections import Counter
from dataclasses import replace

import pytest
from gacrux.berger import bergertables

from rankbook.model.events import Pairing, System
from rankbook.model.games import UNPAIRED
from rankbook.model.reasons import Refusal
from rankbook.tournament.pairing import pair
from rankbook.tournament.scores import wins
from rankbook.tournament.systems.round_robin import berger_round, pair_round_robin
from rankbook.wording import say
from tests.said import Said, says
from tests.tournament.builders import absent, chart, play, played


def field(count, **setup):
    return played(players=", ".join(f"P{n}" for n in range(1, count + 1)), system=System.ROUND_ROBIN, **setup)


def draw_of(event, round, fixed=()):
    return pair_round_robin(event, round, event.present(round), fixed)


def run(event, rounds, between=lambda event: event):
    charts, chance = [], random.Random(1)
    for round in rounds:
        draw = draw_of(event, round)
        charts.append(" ".join(chart(event, draw)).replace("P", ""))
        event = between(play(event, draw, chance))
    return event, charts


def meetings(event):
    return Counter(frozenset(game.players) for game in event.games if game.result not in UNPAIRED)


SIX = ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"]


def test_six_players_follow_fides_table_and_then_reverse_it():
    event, charts = run(field(6, cycles=2), range(1, 11))
    assert charts == SIX + [" ".join(game[::-1] for game in round.split()) for round in SIX]
    with pytest.raises(Refusal) as caught:
        draw_of(event, 11)
    assert caught.value == Said("round_robin.over", players=6, count=10)


@pytest.mark.parametrize("seats", [4, 10, 40])
def test_the_tables_are_gacruxs(seats):
    for round, tables in bergertables(seats)["pairing"].items():
        assert berger_round(seats, round) == tuple((table["white"], table["black"]) for table in tables.values())


def test_a_rest_earns_nothing():
    event, charts = run(field(5), range(1, 6))
    assert charts[:2] == ["2-5 3-4 1 bye", "5-3 1-2 4 bye"]
    assert sum(wins(event).values()) == 10


def test_absences_and_withdrawals_move_nobody_else():
    event, charts = run(absent(absent(field(6), 0, 1), 3, 4, 5), range(1, 6))
    assert charts == ["2-5 3-4 6 bye", *SIX[1:3], "6-5 2-3 1 bye", "3-6 5-1 2 bye"]
    assert draw_of(event, 5).byes[0].reason == Said("round_robin.opponent_absent", name="P2", other="P4")


def test_a_round_that_absences_leave_without_a_game_does_not_stall_the_event():
    event, charts = run(absent(absent(field(4), 0, 1), 1, 1), [1])
    assert (charts, event.last_round) == (["4 bye 3 bye"], 1)


@pytest.mark.parametrize("seed", range(12))
def test_a_spreadsheet_can_be_sorted_between_rounds(seed):
    chance, count, cycles = random.Random(seed), 3 + seed, 1 + seed % 2

    def shuffled(event):
        entries = dict(chance.sample(list(event.entries.items()), count))
        games = tuple(chance.sample(event.games, len(event.games)))
        return replace(event, event=replace(event.event, entries=entries), games=games)

    event, _ = run(field(count, cycles=cycles), range(1, (count - 1 + count % 2) * cycles + 1), shuffled)
    assert list(meetings(event).values()) == [cycles] * (count * (count - 1) // 2)
    whites = Counter(game.white for game in event.games if game.result not in UNPAIRED)
    assert max(whites.values()) - min(whites.values()) <= 2 - cycles


def test_a_late_entry_takes_the_empty_seat_of_an_odd_field():
    event = played("P2-P5 1-0, P3-P4 1-0, P1 absent", "P5-P3 1-0, P1-P2 1-0, P4 absent", players="P6, P1, P2")
    assert run(event, range(3, 6))[1] == SIX[2:]


def test_a_game_fixed_in_round_one_still_gives_berger_tables():
    event = field(6)
    draw = draw_of(event, 1, [Pairing(1, 0)])
    assert ("P2-P1" in chart(event, draw), draw.notes) == (True, ())
    event, _ = run(play(event, draw, random.Random(1)), range(2, 6))
    assert list(meetings(event).values()) == [1] * 15


def test_when_no_table_fits_everybody_still_meets_once():
    event = played("A-D 1-0, B-C 1-0", "D-C 1-0, A-B 1-0", "B-D 1-0, C-A 1-0", players="E")
    assert says(draw_of(event, 4).notes[0], "round_robin.off_the_tables")
    event, _ = run(event, range(4, 8))
    assert list(meetings(event).values()) == [1] * 10
    with pytest.raises(Refusal):
        draw_of(event, 8)


def test_a_huge_field_is_refused():
    with pytest.raises(Refusal) as caught:
        draw_of(field(101), 1)
    assert "up to 100 players" in say(caught.value)


def test_a_smaller_section_rests_while_the_larger_goes_on():
    players = "A section=1, B section=1, C section=2, D section=2, E section=2, F section=2"
    event = played("A-B 1-0, C-F 1-0, D-E 1-0", players=players, system=System.ROUND_ROBIN)
    draw = pair(event)
    assert (len(draw.tables), [(it.white, it.result) for it in draw.byes]) == (2, [(0, "absent"), (1, "absent")])
