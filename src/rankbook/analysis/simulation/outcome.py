"""How well a rulebook followed the truth over several made-up schools, as figures and as a picture."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from rankbook.analysis.simulation.school import MONTHS, Gauge, MadeUpSchool, Scenario, Snapshot, gauge_of
from rankbook.analysis.svg import colour_of, picture, stroke_of, words
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.rulebooks import Rulebook

# How well a rulebook followed the truth, over several made-up schools.


FAR = 4
"""Ranks from the truth."""
IMPROVING = 2
"""Ranks gained in a year."""


class Means(NamedTuple):
    month: int
    true: float
    shown: float


@dataclass(frozen=True)
class Accuracy:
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
    outcomes: Sequence[Accuracy]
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
) -> Accuracy:
    """One school for each seed."""
    schools = []
    for seed in seeds:
        schools.append(MadeUpSchool(rulebook, scenario, seed).play().snapshots)
        done(1)
    course = [
        Means(at[0].month, fmean(fmean(each.true) for each in at), fmean(fmean(each.shown) for each in at))
        for at in zip(*schools, strict=True)
    ]
    children = [child for school in schools for child in zip(school[-1].true, school[-1].shown, strict=True)]
    years = [rewarded for school in schools for rewarded in _improving_years(school)]
    return Accuracy(rulebook.name, gauge_of(rulebook), course, children, fmean(years) if any(years) else None)


def _improving_years(snapshots: Sequence[Snapshot]) -> list[bool]:
    """For each child and year of improvement, whether it was rewarded."""
    return [
        any(child in snapshot.awarded for snapshot in snapshots if start.month < snapshot.month <= end.month)
        for start, end in pairwise(snapshot for snapshot in snapshots if snapshot.month % MONTHS == 0)
        for child, level in enumerate(start.true)
        if end.true[child] - level >= IMPROVING
    ]


# A simulation as an SVG picture: a row for each scenario, with the averages over time and then every child.


_SIDE, _LEFT, _GAP, _TOP, _ROW, _LINE = 260, 76, 84, 44, 400, 22
_TRUTH = 'fill="none" stroke="#222" stroke-width="3"'
_LONGEST_NAME = 30


class _Axis(NamedTuple):
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


class _Panel(NamedTuple):
    left: int
    top: int
    across: _Axis
    up: _Axis

    def x(self, value: float) -> float:
        return round(self.left + _SIDE * self.across.share(value), 1)

    def y(self, value: float) -> float:
        return round(self.top + _SIDE * (1 - self.up.share(value)), 1)

    def frame(self, title: str, across: str, up: str) -> Iterator[str]:
        middle, bottom = self.left + _SIDE // 2, self.top + _SIDE
        yield f'<text x="{middle}" y="{self.top - 12}">{title}</text>'
        for value, label in self.across.ticks:
            yield f'<path d="M{self.x(value)} {self.top}v{_SIDE}" stroke="#e4e4e4"/>'
            yield f'<text x="{self.x(value)}" y="{bottom + 18}" font-size="12">{label}</text>'
        for value, label in self.up.ticks:
            yield f'<path d="M{self.left} {self.y(value)}h{_SIDE}" stroke="#e4e4e4"/>'
            yield f'<text x="{self.left - 6}" y="{self.y(value) + 4}" font-size="12" text-anchor="end">{label}</text>'
        yield f'<rect x="{self.left}" y="{self.top}" width="{_SIDE}" height="{_SIDE}" fill="none" stroke="#aaa"/>'
        yield f'<text x="{middle}" y="{bottom + 38}" fill="#555">{across}</text>'
        turned = f"translate({self.left - 44} {self.top + _SIDE // 2}) rotate(-90)"
        yield f'<text transform="{turned}" fill="#555">{up}</text>'


def simulation_plot(comparisons: Sequence[Comparison], language: str = "en") -> str:
    outcomes = comparisons[0].outcomes
    width, legend = _LEFT + (_SIDE + _GAP) * len(outcomes) + _SIDE + 28, _TOP + _ROW * len(comparisons)
    levels = [level for each in comparisons for outcome in each.outcomes for pair in outcome.children for level in pair]
    means = [level for each in comparisons for outcome in each.outcomes for at in outcome.course for level in at[1:]]
    every_child, average = (_strength_axis(values, comparisons[0].gauge) for values in (levels, means))
    parts: list[str] = []
    for row, comparison in enumerate(comparisons):
        top, title = _TOP + _ROW * row, words(comparison.title, language)
        parts.append(f'<text x="20" y="{top - 8}" font-size="18" font-weight="bold" text-anchor="start">{title}</text>')
        years = comparison.scenario.years
        time = _Axis(0, years * MONTHS, [(year * MONTHS, str(year)) for year in range(years + 1)])
        parts += _course(_Panel(_LEFT, top + 40, time, average), comparison, language)
        for number, outcome in enumerate(comparison.outcomes):
            panel = _Panel(_LEFT + (_SIDE + _GAP) * (number + 1), top + 40, every_child, every_child)
            parts += _children(panel, outcome, number, language)
    keys = [(_TRUTH, Reason("simulation.truth"))]
    keys += [(stroke_of(number), Reason("common.text", text=each.rules)) for number, each in enumerate(outcomes)]
    for number, (stroke, name) in enumerate(keys):
        y = legend - 20 + _LINE * number
        parts.append(f'<path d="M{_LEFT} {y - 5}h36" {stroke}/>')
        parts.append(f'<text x="{_LEFT + 44}" y="{y}" text-anchor="start">{words(name, language)}</text>')
    y = legend - 14 + _LINE * len(keys)
    gauge = comparisons[0].gauge
    far = (
        Reason("simulation.ranks", count=FAR)
        if gauge.has_ranks
        else Reason("simulation.points", count=round(FAR * gauge.per_rank))
    )
    note = words(Reason("simulation.plot_note", far=far), language)
    parts.append(f'<text x="{_LEFT}" y="{y}" font-size="12" fill="#555" text-anchor="start">{note}</text>')
    return picture(width, y + 20, words(Reason("simulation.plot_title"), language), parts)


def _course(panel: _Panel, comparison: Comparison, language: str) -> Iterator[str]:
    labels = Reason("simulation.average"), Reason("simulation.years"), Reason("simulation.strength")
    yield from panel.frame(*(words(label, language) for label in labels))
    lines = [(_TRUTH, [(at.month, at.true) for at in comparison.outcomes[0].course])]
    lines += [
        (stroke_of(n), [(at.month, at.shown) for at in each.course]) for n, each in enumerate(comparison.outcomes)
    ]
    for stroke, line in lines:
        points = " ".join(f"{panel.x(month)},{panel.y(level)}" for month, level in line)
        yield f'<polyline points="{points}" {stroke}/>'


def _children(panel: _Panel, outcome: Accuracy, number: int, language: str) -> Iterator[str]:
    low, high = panel.up.low, panel.up.high
    band = ((low, low), (low, low + FAR), (high - FAR, high), (high, high), (high, high - FAR), (low + FAR, low))
    corners = " ".join(f"{panel.x(true)},{panel.y(shown)}" for true, shown in band)
    yield f'<polygon points="{corners}" fill="#f1f1f1"/>'
    name = outcome.rules if len(outcome.rules) <= _LONGEST_NAME else "…" + outcome.rules[-_LONGEST_NAME:]
    labels = Reason("common.text", text=name), Reason("simulation.truth"), Reason("simulation.at_the_end")
    yield from panel.frame(*(words(label, language) for label in labels))
    yield f'<path d="M{panel.x(low)} {panel.y(low)}L{panel.x(high)} {panel.y(high)}" stroke="#222"/>'
    for true, shown in outcome.children:
        yield f'<circle cx="{panel.x(true)}" cy="{panel.y(shown)}" r="3" fill="{colour_of(number)}" opacity="0.55"/>'


def _strength_axis(levels: Sequence[float], gauge: Gauge) -> _Axis:
    low, high = min(levels) - 1, max(*levels, min(levels) + FAR) + 1
    steps = (2, 5, 10) if gauge.has_ranks else (100, 200, 500, 1000)
    step = next((step for step in steps if (high - low) * gauge.per_rank / step < 8), steps[-1])
    marks = range(step * math.ceil(gauge.rating(low) / step), math.floor(gauge.rating(high)) + 1, step)
    ticks = [(gauge.level(mark), str(Rank.at(mark) if gauge.has_ranks else mark)) for mark in marks]
    return _Axis(low, high, ticks)
