"""Whether advice names the school whose ranks inflate, in simulated programmes: `python benchmarks/schools.py`.

Each seed is played twice: with one school that holds four events a year by itself, and with none. The worlds are those
of `advice.py`, taken in turn. Seeds 1 to 60 were used to choose the method's constants.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from datetime import date
from statistics import fmean

from advice import WORLDS

from rankbook.analysis.advice.comparison import Finding, compare_groups
from rankbook.analysis.advice.evidence import Evidence
from rankbook.analysis.advice.flags import entry_check
from rankbook.analysis.simulation.school import SCHOOLS, Programme
from rankbook.rulebooks import load_rulebook
from rankbook.rules.replay import games_until

Figures = dict[str, list[float]]


def evidence_until(programme: Programme, day: date) -> Evidence:
    return Evidence(replace(programme.record, games=games_until(programme.record.games, day)), [], day, {})


def true_difference(programme: Programme, day: date, truth: list[float]) -> float:
    """How much further above their strength the busy school's children entered on that day than the others."""
    (event,) = (event for event in programme.record.events.values() if event.name.endswith(f"{day:%Y-%m}"))
    excess = defaultdict(list)
    for child, entry in event.entries.items():
        excess[entry.club == programme.busy].append(entry.rank.level - truth[child])
    return fmean(excess[True]) - fmean(excess[False])


def measure(programme: Programme, by_event: dict[int, Figures]) -> None:
    events = programme.record.events
    days = sorted({game.date for game in programme.record.games if events[game.event].name.startswith("Shared")})
    for number, day in enumerate(days, 1):
        found = {group.name: group for group in compare_groups(evidence_until(programme, day), programme.schools)}
        figures, wrong = by_event[number], any(group.named for name, group in found.items() if name != programme.busy)
        figures["a sound one named" if programme.busy else "any named, none busy"].append(wrong)
        if programme.busy:
            busy, truth = found[programme.busy], true_difference(programme, day, programme.snapshots[number].true)
            figures["the busy school named"].append(busy.finding is Finding.ABOVE)
            figures["truth in the range"].append(busy.low <= truth <= busy.high)
            figures["ranks above, estimated"].append(busy.difference)
            figures["ranks above, in truth"].append(truth)


def check_entries(programme: Programme, figures: Figures) -> None:
    """After the first event. A rank is off by how much it differs from the truth, beyond what the whole field's do."""
    first = programme.record.games[0]
    evidence, truth = evidence_until(programme, first.date), programme.snapshots[1].true
    under = {child: truth[child] - entry.rank.level for child, entry in evidence.events[first.event].entries.items()}
    usual = fmean(under.values())
    for child, ranks in under.items():
        check = entry_check(evidence, child)
        figures["children marked"].append(bool(check))
        if check:
            off = (ranks - usual) * (1 if check.won else -1)
            figures["of them, off that way"].append(off > 0)
            figures["by two ranks or more"].append(off >= 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1001)
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--children", type=int, default=20, help="in each school")
    options, rulebook, started = parser.parse_args(), load_rulebook("cga"), time.process_time()
    by_event: dict[int, Figures] = defaultdict(lambda: defaultdict(list))
    entries: Figures = defaultdict(list)
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        nature = list(WORLDS.values())[seed % len(WORLDS)]
        busy, sound = (
            Programme(rulebook, seed, school, options.children, nature).play()
            for school in (SCHOOLS[seed % len(SCHOOLS)], None)
        )
        measure(busy, by_event)
        measure(sound, by_event)
        check_entries(sound, entries)
    print(f"{'after shared event':26}", *(f"{number:6}" for number in by_event))
    for name in by_event[1]:
        form = "6.1f" if name.startswith("ranks") else "6.0%"
        print(f"{name:26}", *(f"{fmean(figures[name]):{form}}" for figures in by_event.values()))
    print("target, after the last: the busy school named in 80% or more, a sound one in 10% or less")
    print("after a single event:", "; ".join(f"{name} {fmean(shares):.0%}" for name, shares in entries.items()))
    print(f"{time.process_time() - started:.0f} s of processor time")


if __name__ == "__main__":
    main()
