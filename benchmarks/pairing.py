"""Times every round of made-up tournaments, and exits 1 if a target is missed.

    python benchmarks/pairing.py [--seed N] [--verify] [--dutch]

--verify also solves each round with rustworkx, which takes minutes, and compares the two costs.
--dutch adds FIDE's system for 1,000 players, which takes a minute.
"""

import argparse
import math
import random
import sys
import time
from typing import NamedTuple
from unittest.mock import patch

from rankbook.model.events import Entry, Event, Scoring, Setup, Sport, System
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY, Player
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.tournament.pairing import blossom, pair, weighted
from rankbook.tournament.tournament import Tournament


class Case(NamedTuple):
    system: System
    players: int
    rounds: int
    target: float | None = None
    """CPU seconds for the slowest round."""


CASES = (
    Case(System.GROUPS, 60, 5, 0.2),
    Case(System.MCMAHON, 60, 5, 0.2),
    Case(System.SWISS, 60, 5, 0.2),
    Case(System.SWISS, 12, 11, 0.2),
    Case(System.GROUPS, 300, 5),
    Case(System.SWISS, 400, 5),
    Case(System.MCMAHON, 1000, 10, 2),
    Case(System.SWISS, 1000, 10, 2),
    Case(System.GROUPS, 1000, 5, 2),
    Case(System.SWISS, 2000, 3),
)
DUTCH = Case(System.DUTCH, 1000, 9)
MOST_TIMES_MCMAHON = 2
"""For the slowest round of 1,000 in a Swiss, and in rank groups."""


def entered(case: Case, chance: random.Random) -> Tournament:
    """Ranks peak around 3k, as at a congress. A club has ten players, and one player in ten has a sibling."""
    record, entries = Record(), {}
    if case.system is System.DUTCH:
        for number in range(case.players):
            record.players[number] = Player(f"Player {number}")
            entries[number] = Entry(rating=round(chance.gauss(1700, 300)))
        record.events[0] = Event("Benchmark", Sport.CHESS, setup=Setup(case.system, case.rounds), entries=entries)
        return Tournament.of(record)
    for number in range(case.players):
        household = f"Family {number // 2}" if number < case.players // 10 else ""
        club = f"Club {chance.randrange(max(case.players // 10, 4))}"
        record.players[number] = Player(f"Player {number}", club=club, household=household)
        entries[number] = Entry(rank=Rank.at(round(chance.triangular(-28, 7, -3))))
    setup = Setup(case.system, case.rounds, scoring=Scoring(bar=Rank.parse("4d"), floor=Rank.parse("20k")))
    record.events[0] = Event("Benchmark", Sport.GO, setup=setup, entries=entries)
    return Tournament.of(record)


def played(game: Game, chance: random.Random) -> Game:
    if game.black == NOBODY:
        return game
    if not (game.white_rank and game.black_rank):  # chess
        return game._replace(result=chance.choices([Result.WHITE_WINS, Result.DRAW, Result.BLACK_WINS], [4, 2, 3])[0])
    lead = game.white_rank.level - game.black_rank.level - (game.handicap or 0)
    won = chance.random() < 1 / (1 + math.exp(-lead / 2))
    return game._replace(result=Result.WHITE_WINS if won else Result.BLACK_WINS)


def verified(costs: blossom.Costs) -> list[blossom.Pair]:
    pairs = blossom.cheapest(costs)
    with patch.object(blossom, "_LARGE_FIELD", math.inf):
        if costs.total(pairs) != costs.total(blossom.cheapest(costs)):
            sys.exit("rustworkx found a pairing of another cost.")
    return pairs


def timed(case: Case, chance: random.Random, verify: bool) -> list[float]:
    """One player in fifty misses each round."""
    tournament, seconds = entered(case, chance), []
    for _ in range(case.rounds):
        present = [player for player in tournament.entrants if case.players < 50 or chance.random() > 0.02]
        started = time.process_time()
        draw = pair(tournament, players=present)
        seconds.append(time.process_time() - started)
        if verify:
            with patch.object(weighted, "cheapest", verified):
                pair(tournament, players=present)
        tournament = tournament.with_games(played(game, chance) for game in draw.games(tournament))
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verify", action="store_true")
    parser.add_argument("--dutch", action="store_true")
    arguments = parser.parse_args()
    timed(Case(System.GROUPS, 8, 1, None), random.Random(0), verify=False)  # loads the rulebook
    missed, slowest = False, {}
    print("system   players  rounds  mean s  slowest s  target s")
    for case in (*CASES, *[DUTCH] * arguments.dutch):
        seconds = timed(case, random.Random(arguments.seed), arguments.verify)
        slowest[case.system, case.players] = max(seconds)
        missed |= max(seconds) > (case.target or math.inf)
        figures = f"{sum(seconds) / len(seconds):6.3f}  {max(seconds):9.3f}  {case.target or '':>8}"
        print(f"{case.system:8} {case.players:7}  {case.rounds:6}  {figures}", flush=True)
    for system in (System.SWISS, System.GROUPS):
        times = slowest[system, 1000] / slowest[System.MCMAHON, 1000]
        missed |= times > MOST_TIMES_MCMAHON
        print(f"{system} takes {times:.1f} times McMahon's time (target {MOST_TIMES_MCMAHON})")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
