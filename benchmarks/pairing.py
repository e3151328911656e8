"""Times every round of made-up tournaments, and exits 1 if a target is missed.

    python benchmarks/pairing.py [--seed N] [--verify]

--verify also solves each round as one block, which is slow, and compares the two costs.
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
from rankbook.model.players import Player
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.tournament.pairing import matching, pair, weighted
from rankbook.tournament.tournament import Tournament


class Case(NamedTuple):
    system: System
    players: int
    rounds: int
    target: float | None
    """CPU seconds for the slowest round."""


CASES = (
    Case(System.GROUPS, 60, 5, 0.2),
    Case(System.MCMAHON, 60, 5, 0.2),
    Case(System.SWISS, 60, 5, 0.2),
    Case(System.SWISS, 12, 11, 0.2),
    Case(System.GROUPS, 300, 5, None),
    Case(System.MCMAHON, 1000, 10, 2),
    Case(System.SWISS, 400, 5, None),
    Case(System.SWISS, 1000, 5, None),
)


def entered(case: Case, chance: random.Random) -> Tournament:
    """Ranks peak around 3k, as at a congress. A club has ten players, and one player in ten has a sibling."""
    record, entries = Record(), {}
    for number in range(case.players):
        household = f"Family {number // 2}" if number < case.players // 10 else ""
        club = f"Club {chance.randrange(max(case.players // 10, 4))}"
        record.players[number] = Player(f"Player {number}", club=club, household=household)
        entries[number] = Entry(rank=Rank.at(round(chance.triangular(-28, 7, -3))))
    setup = Setup(case.system, case.rounds, scoring=Scoring(bar=Rank.parse("4d"), floor=Rank.parse("20k")))
    record.events[0] = Event("Benchmark", Sport.GO, setup=setup, entries=entries)
    return Tournament.of(record)


def played(game: Game, chance: random.Random) -> Game:
    if not (game.white_rank and game.black_rank):
        return game
    lead = game.white_rank.level - game.black_rank.level - (game.handicap or 0)
    won = chance.random() < 1 / (1 + math.exp(-lead / 2))
    return game._replace(result=Result.WHITE_WINS if won else Result.BLACK_WINS)


def verified(costs: matching.Costs, cuts: list[int]) -> list[matching.Pair]:
    pairs = matching.cheapest(costs, cuts)
    if costs.total(pairs) != costs.total(matching.cheapest(costs)):
        sys.exit("Solving in blocks lost the best pairing.")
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
    arguments = parser.parse_args()
    timed(Case(System.GROUPS, 8, 1, None), random.Random(0), verify=False)  # loads the rulebook
    missed = False
    print("system   players  rounds  mean s  slowest s  target s")
    for case in CASES:
        seconds = timed(case, random.Random(arguments.seed), arguments.verify)
        missed |= max(seconds) > (case.target or math.inf)
        figures = f"{sum(seconds) / len(seconds):6.3f}  {max(seconds):9.3f}  {case.target or '':>8}"
        print(f"{case.system:8} {case.players:7}  {case.rounds:6}  {figures}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
