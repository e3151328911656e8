"""Seeded tournaments from the first round to the last, held to what every system promises."""

import random
from collections import Counter

import pytest

from rankbook.model.events import Pairing, System
from rankbook.model.games import Result
from rankbook.model.players import NOBODY
from rankbook.model.ranks import Rank
from rankbook.tournament.pairing import pair
from rankbook.wording import say
from tests.tournament.builders import absent, play, played
from tests.tournament.pairing.oracles import every_pairing

WEIGHTED = [System.GROUPS, System.MCMAHON, System.SWISS]
RESULTS = [Result.WHITE_WINS, Result.BLACK_WINS] * 5 + [Result.DRAW, Result.WHITE_BY_FORFEIT, Result.BOTH_LOSE]


def entered(count, chance, **setup):
    def child(number):
        rank = Rank.at(chance.randint(-26, 2))
        return f"Child{number} {rank} club=School{chance.randrange(3)} household=Home{chance.randrange(2 * count)}"

    return played(players=",".join(map(child, range(count))), **setup)


def seats(draw):
    return [frozenset((t.white, t.black)) for t in draw.tables] + [frozenset((b.white, NOBODY)) for b in draw.byes]


def fresh_pairing_exists(players, met):
    pairings = every_pairing([*players, *[NOBODY] * (len(players) % 2)], lambda *two: frozenset(two) not in met)
    return next(pairings, None) is not None


@pytest.mark.parametrize("system", WEIGHTED)
@pytest.mark.parametrize("seed", range(20))
def test_nothing_is_repeated_while_another_pairing_exists(system, seed):
    chance = random.Random(seed)
    count = chance.choice([4, 5, 6, 7, 8, 9, 12, 17, 30])
    event, met = entered(count, chance, system=system, rounds=6), set()
    late, leaver = chance.sample(event.entrants, 2)
    event = absent(event, late, 1, 2)
    for number in range(1, 7):
        if number == 4:
            event = absent(event, leaver, 4, 5, 6)
        if chance.random() < 0.4:
            event = absent(event, chance.choice(event.entrants), number)
        draw, present = pair(event), event.present(number)
        assert draw == pair(event)
        assert sorted(player for seat in seats(draw) for player in seat - {NOBODY}) == sorted(present)
        assert len(draw.byes) == len(present) % 2
        assert [table.table for table in draw.tables] == list(range(1, len(present) // 2 + 1))
        assert all(say(seat.reason).endswith(".") for seat in (*draw.tables, *draw.byes))
        repeats = met.intersection(seats(draw))
        assert not repeats or not fresh_pairing_exists(present, met)
        assert sum(note.key == "pairing.unavoidable" for note in draw.notes) == len(repeats)
        met.update(seats(draw))
        event = play(event, draw, chance, RESULTS)


@pytest.mark.parametrize("system", WEIGHTED)
@pytest.mark.parametrize(("count", "rounds"), [(5, 5), (6, 5), (7, 6), (8, 7), (9, 9), (10, 9), (12, 11), (16, 15)])
def test_a_small_field_plays_every_planned_round_without_a_repeat(system, count, rounds):
    for seed in range(3):
        chance, met = random.Random(seed), Counter()
        event = entered(count, chance, system=system, rounds=rounds)
        for _ in range(rounds):
            draw = pair(event)
            met.update(seats(draw))
            event = play(event, draw, chance)
        assert set(met.values()) == {1}


@pytest.mark.parametrize("seed", range(10))
def test_looking_ahead_allows_for_known_absences_and_a_fixed_game(seed):
    chance, met = random.Random(seed), Counter()
    event = absent(entered(7, chance, system=System.SWISS, rounds=5), 6, 3, 4, 5)
    for number in range(1, 6):
        draw = pair(event, fixed=[Pairing(0, 6)] * (number == 2 and frozenset((0, 6)) not in met))
        met.update(seats(draw))
        event = play(event, draw, chance)
    assert set(met.values()) == {1}


@pytest.mark.parametrize("seed", range(10))
def test_a_group_of_six_plays_its_five_rounds_among_itself(seed):
    chance = random.Random(seed)
    ranks = ["8k"] * 6 + ["12k"] * 8 + ["18k"] * 9
    event = played(players=",".join(f"Child{n} {rank}" for n, rank in enumerate(ranks)))
    for _ in range(5):
        draw = pair(event)
        assert all(
            ranks[table.white] == ranks[table.black] for table in draw.tables if min(table.white, table.black) < 6
        )
        event = play(event, draw, chance)
