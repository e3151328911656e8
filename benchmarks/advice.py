"""How well `advise` finds the truth in simulated schools: `python benchmarks/advice.py [--first-seed N]`.

Each school is written out as a games sheet and a players sheet, and advised by the command. No world below is the
estimator's, which has a random walk about a shared growth curve, and one logistic curve for all ranks.
"""

import argparse
import json
import math
import tempfile
import time
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from random import Random
from statistics import NormalDist, fmean
from typing import NamedTuple

from click.testing import CliRunner

from rankbook.analysis.simulation.school import MONTHS, MadeUpSchool, Nature, Scenario, towards_a_ceiling
from rankbook.cli.commands.analysis import advise_command
from rankbook.formats.sheets.writing import write_games, write_players
from rankbook.model.events import Entry
from rankbook.model.ranks import Rank
from rankbook.rulebooks import load_rulebook

FEWEST_GAMES = 15


def in_spurts(random: Random, months: int) -> list[float]:
    """Long plateaus and sudden jumps. One child in five has stopped studying."""
    levels, often = [random.gauss(-22, 4)], 0.02 if random.random() < 0.2 else random.uniform(0.08, 0.25)
    for _ in range(months):
        jump = random.expovariate(1 / 2) * (random.random() < often)
        levels.append(levels[-1] + jump * (0.4 if levels[-1] > -8 else 1))
    return levels


def steadily(random: Random, months: int) -> list[float]:
    start, pace = random.uniform(-28, -12), random.gammavariate(2, 1.4)
    return [min(start + pace * month / MONTHS, 3) for month in range(months + 1)]


def european_odds(own: float, other: float) -> float:
    """The European Go Federation's curve, on which a rank is worth more among strong players."""
    return 1 / (1 + ((12 - min(own, 11)) / (12 - min(other, 11))) ** 7)


def odds_with_upsets(own: float, other: float) -> float:
    """A steep normal curve, but one game in ten is a toss-up."""
    return 0.05 + 0.9 * NormalDist(0, 2.8).cdf(own - other)


def heavy_tailed_odds(own: float, other: float) -> float:
    return 0.5 + math.atan((own - other) / 2.5) / math.pi


WORLDS = {
    "ceiling, European odds": Nature(towards_a_ceiling, european_odds),
    "spurts, upsets": Nature(in_spurts, odds_with_upsets, misjudged=3, caution=2),
    "steady, heavy tails": Nature(steadily, heavy_tailed_odds, misjudged=1.5, caution=0),
}


class Case(NamedTuple):
    truth: float
    held: int
    """Without a certificate, the rank that the child enters at."""
    advice: dict
    earned: bool
    """At one more event, entered as advised."""

    def level(self, key: str) -> int:
        return Rank.parse(self.advice[key]).level


def cases(school: MadeUpSchool) -> list[Case]:
    with tempfile.TemporaryDirectory() as folder:
        games, players, answer = (Path(folder, name) for name in ("games.csv", "players.csv", "advice.json"))
        games.write_bytes(write_games(school.record).data)
        players.write_bytes(write_players(school.record).data)
        arguments = [str(games), "--players", str(players), "--output", str(answer)]
        CliRunner().invoke(advise_command, arguments, catch_exceptions=False)
        by_name = {line["name"]: line for line in json.loads(answer.read_bytes())["players"]}
    advice, last = [by_name[school.record.players[child].name] for child in school.children], school.snapshots[-1]
    entries = {child: Entry(rank=Rank.parse(line["entry_rank"])) for child, line in enumerate(advice)}
    school.ledger.take(school.hold("Next", school.record.games[-1].date + timedelta(1), entries), outside=False)
    return [
        Case(last.true[child], int(last.shown[child]), line, child in school.ledger.awards)
        for child, line in enumerate(advice)
        if line["games"] >= FEWEST_GAMES
    ]


def figures(name: str, found: list[Case]) -> str:
    error = fmean(abs(case.level("estimate") - case.truth) for case in found)
    held = fmean(abs(case.held - case.truth) for case in found)
    covered = fmean(case.level("low") <= round(case.truth) <= case.level("high") for case in found)
    far = [case for case in found if abs(case.held - case.truth) >= 4]
    caught = fmean(("inflated" if case.held > case.truth else "under-ranked") in case.advice["flags"] for case in far)
    false = fmean(bool(case.advice["flags"]) for case in found if abs(case.held - case.truth) <= 1)
    offered = [case for case in found if case.advice["chance"] is not None]
    chance, earned = fmean(case.advice["chance"] for case in offered), fmean(case.earned for case in offered)
    return (
        f"{name:24}{len(found):9}{error:7.2f}{held:7.2f}{1 - error / held:8.0%}{covered:10.0%}{caught:9.0%}"
        f"{false:10.0%}{chance:8.0%}{earned:8.0%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=20)
    options, rulebook, started = parser.parse_args(), load_rulebook("cga"), time.process_time()
    pools = defaultdict(list)
    for number, (world, nature) in enumerate(WORLDS.items()):
        for events in (1, 2, 4):
            for seed in range(options.first_seed, options.first_seed + options.seeds):
                school = MadeUpSchool(
                    rulebook, Scenario(events, outside=0.2), 100 * seed + 10 * number + events, nature
                )
                found = cases(school.play())
                for pool in ("all", world, f"{events} a year"):
                    pools[pool] += found
    print(f"{'':24} children  error   held  closer  in range  flagged  wrongly  chance  earned")
    for name in ("all", *WORLDS, "1 a year", "2 a year", "4 a year"):
        print(figures(name, pools[name]))
    print(f"{'target':47}{'≥ 40%':>8}{'70–90%':>10}{'≥ 65%':>9}{'≤ 12%':>10}")
    print(f"{time.process_time() - started:.0f} s of processor time")


if __name__ == "__main__":
    main()
