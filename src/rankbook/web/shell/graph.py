"""A figure over time, laid out for shell/graph.html. Positions are per cent, so words keep their size on a phone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from html import escape
from itertools import pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString

from rankbook.web.shell.tags import day, figure

_MOST_POINTS = 400
_MOST_DOTS = 20


class Point(NamedTuple):
    day: date
    value: float
    margin: float = 0
    """Half the width of the band."""


class Spot(NamedTuple):
    """A label or a dot. Its place is text, which no language's decimal comma can then reach."""

    label: str
    x: str = "0"
    y: str = "0"


@dataclass(frozen=True)
class Graph:
    line: str
    area: str
    band: str
    dots: list[Spot]
    levels: list[Spot]
    days: list[Spot]
    first: Point
    last: Point
    corners: list[tuple[float, float]]
    """The place of every point, for drawing it on paper."""

    def axes_svg(self) -> SafeString:
        """A template's loops would take a fifth of the time of publishing a school's pages."""
        levels = (
            f'<line x1="0" x2="100%" y1="{y}%" y2="{y}%"/><text class="level" x="-8" y="{y}%">{escape(label)}</text>'
            for label, _, y in self.levels
        )
        places = {len(self.days) - 1: "last", 0: "first"}
        days = (
            f'<text class="{places.get(at, "middle wide-only")}" x="{x}%" y="100%" dy="22">{escape(label)}</text>'
            for at, (label, x, _) in enumerate(self.days)
        )
        return SafeString("".join((*levels, *days)))

    def dots_svg(self) -> SafeString:
        last = len(self.dots)
        dots = (
            f'<circle cx="{x}%" cy="{y}%" r="{5 if at == last else 3}"><title>{escape(label)}</title></circle>'
            for at, (label, x, y) in enumerate(self.dots, 1)
        )
        return SafeString("".join(dots))


def draw(
    points: Sequence[Point],
    *,
    steps: bool = False,
    falling: bool = False,
    label: Callable[[float], str] = figure,
    day: Callable[[date], str] = day,
) -> Graph | None:
    """None for fewer than two points. `steps` holds each value until the next; `falling` puts the lowest on top."""
    if len(points) < 2:
        return None
    points = _thinned(points)
    levels = _levels(min(p.value - p.margin for p in points), max(p.value + p.margin for p in points))
    start, span = points[0].day, (points[-1].day - points[0].day).days

    def height(value: float) -> str:
        share = (value - levels[0]) / (levels[-1] - levels[0])
        return f"{100 * (share if falling else 1 - share):.2f}"

    # The games of a single day are spread out in their order.
    xs = [f"{100 * ((p.day - start).days / span if span else i / (len(points) - 1)):.2f}" for i, p in enumerate(points)]
    placed = list(zip(xs, points, strict=True))
    line = f"M0 {height(points[0].value)}" + "".join(
        f"H{x}V{height(p.value)}" if steps else f"L{x} {height(p.value)}" for x, p in placed[1:]
    )
    edge = []
    if banded := any(p.margin for p in points):
        edge += [f"{x},{height(p.value + p.margin)}" for x, p in placed]
        edge += [f"{x},{height(p.value - p.margin)}" for x, p in reversed(placed)]
    dotted = placed if len(placed) <= _MOST_DOTS else placed[-1:]
    return Graph(
        line=line,
        area="" if banded else f"{line}V100H0Z",
        band=" ".join(edge),
        dots=[Spot(f"{day(p.day)}: {label(p.value)}", x, height(p.value)) for x, p in dotted],
        levels=[Spot(label(level), y=height(level)) for level in levels],
        days=_days(start, span, day),
        first=points[0],
        last=points[-1],
        corners=[(float(x), float(height(p.value))) for x, p in placed],
    )


def _thinned(points: Sequence[Point]) -> list[Point]:
    """No more than a screen can show. Each stretch keeps its highest and lowest point, so no peak is lost."""
    if len(points) <= _MOST_POINTS:
        return list(points)
    cuts = [len(points) * part // (_MOST_POINTS // 2) for part in range(_MOST_POINTS // 2 + 1)]
    kept = {pick(range(*cut), key=lambda i: points[i].value) for cut in pairwise(cuts) for pick in (min, max)}
    return [points[i] for i in sorted(kept | {0, len(points) - 1})]


def _levels(low: float, high: float) -> list[float]:
    """Round whole figures that enclose the range."""
    rough = max((high - low) / 4, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first, last = math.floor(low / step), math.ceil(high / step)
    level = first == last
    return [step * number for number in range(first - level, last + level + 1)]


def _days(start: date, span: int, day: Callable[[date], str]) -> list[Spot]:
    offsets = sorted({0, span // 2, span})
    return [Spot(day(date.fromordinal(start.toordinal() + at)), f"{100 * at / (span or 1):.2f}") for at in offsets]
