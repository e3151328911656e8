"""How well a rulebook followed the truth, over several made-up schools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from rankbook.analysis.simulation.ledgers import Gauge, gauge_of
from rankbook.analysis.simulation.nature import MONTHS
from rankbook.analysis.simulation.school import Scenario, School, Snapshot
from rankbook.model.reasons import Reason
from rankbook.rulebooks import Rulebook

FAR = 4
"""Ranks from the truth."""
IMPROVING = 2
"""Ranks gained in a year."""


class Means(NamedTuple):
    month: int
    true: float
    shown: float


@dataclass(frozen=True)
class Outcome:
    """In ranks. The figures are those after the last event."""

    rules: str
    gauge: Gauge
    course: Sequence[Means]
    children: Sequence[tuple[float, float]]
    """Each child's true level, and the rulebook's."""
    rewarded: float | None
    """Of the years in which a child improved, the share that brought a certificate, rank or title, if any did."""

    @property
    def error(self) -> float:
        return fmean(abs(shown - true) for true, shown in self.children)

    @property
    def inflation(self) -> float:
        return fmean(shown - true for true, shown in self.children)

    @property
    def far_below(self) -> float:
        return fmean(shown - true <= -FAR for true, shown in self.children)

    @property
    def far_above(self) -> float:
        return fmean(shown - true >= FAR for true, shown in self.children)


class Comparison(NamedTuple):
    scenario: Scenario
    outcomes: Sequence[Outcome]
    """One for each rulebook, on the same children."""

    @property
    def title(self) -> Reason:
        events, share = self.scenario.events_a_year, round(100 * self.scenario.outside)
        if share:
            return Reason("simulation.open", count=events, percent=share)
        return Reason("simulation.closed", count=events)

    @property
    def gauge(self) -> Gauge:
        """What to show the figures in: ranks if any of the rulebooks has them, else the first one's points."""
        gauges = [outcome.gauge for outcome in self.outcomes]
        return Gauge(0, 1, True) if any(gauge.has_ranks for gauge in gauges) else gauges[0]


def simulate(
    rulebook: Rulebook, scenario: Scenario, seeds: Sequence[int], done: Callable[[int], None] = lambda _: None
) -> Outcome:
    """One school for each seed."""
    schools = []
    for seed in seeds:
        schools.append(School(rulebook, scenario, seed).play().snapshots)
        done(1)
    course = [
        Means(at[0].month, fmean(fmean(each.true) for each in at), fmean(fmean(each.shown) for each in at))
        for at in zip(*schools, strict=True)
    ]
    children = [child for school in schools for child in zip(school[-1].true, school[-1].shown, strict=True)]
    years = [rewarded for school in schools for rewarded in _improving_years(school)]
    return Outcome(rulebook.name, gauge_of(rulebook), course, children, fmean(years) if any(years) else None)


def _improving_years(snapshots: Sequence[Snapshot]) -> list[bool]:
    """For each child and year of improvement, whether it was rewarded."""
    return [
        any(child in snapshot.awarded for snapshot in snapshots if start.month < snapshot.month <= end.month)
        for start, end in pairwise(snapshot for snapshot in snapshots if snapshot.month % MONTHS == 0)
        for child, level in enumerate(start.true)
        if end.true[child] - level >= IMPROVING
    ]
