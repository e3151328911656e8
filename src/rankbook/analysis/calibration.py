"""Whether a system's 70% comes true 70% of the time, as figures and as an SVG plot."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from statistics import fmean
from typing import NamedTuple

from rankbook.analysis.backtest import Backtest
from rankbook.model.reasons import Reason
from rankbook.wording import say

BANDS = 10
# Okabe and Ito's colours, which the colour-blind can tell apart. The dashes do the same in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("none", "8 4", "2 3", "10 3 2 3")
_LEFT, _TOP, _SIDE, _LINE = 70, 44, 420, 22


class Band(NamedTuple):
    """The games whose prediction fell in one tenth of the scale, with White's mean scores."""

    games: int
    expected: float
    actual: float


def calibration(test: Backtest) -> list[Band]:
    """Lowest first; an empty band is left out."""
    bands: list[list[tuple[float, float]]] = [[] for _ in range(BANDS)]
    for expected, score in zip(test.expected, test.scores, strict=True):
        bands[min(int(expected * BANDS), BANDS - 1)].append((expected, score))
    return [Band(len(band), *map(fmean, zip(*band, strict=True))) for band in bands if band]


def calibration_plot(tests: Sequence[Backtest], language: str = "en") -> str:
    """A line for each system, which lies on the diagonal if it is well calibrated. Larger dots hold more games."""
    width, height = _LEFT + _SIDE + 30, _TOP + _SIDE + 64 + _LINE * len(tests)
    title = _words(Reason("backtest.plot_title"), language)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        'role="img" font-family="sans-serif" font-size="14" text-anchor="middle">',
        f"<title>{title}</title>",
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="{_x(0.5)}" y="26" font-size="18">{title}</text>',
        *_axes(language),
        *(part for number, test in enumerate(tests) for part in _series(test, number, language)),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _axes(language: str) -> Iterator[str]:
    for tick in (step / 5 for step in range(6)):
        yield f'<path d="M{_x(tick)} {_y(0)}V{_y(1)}M{_x(0)} {_y(tick)}H{_x(1)}" stroke="#ddd"/>'
        yield f'<text x="{_x(tick)}" y="{_y(0) + 20}">{tick:.1f}</text>'
        yield f'<text x="{_x(0) - 20}" y="{_y(tick) + 5}">{tick:.1f}</text>'
    yield f'<path d="M{_x(0)} {_y(0)}L{_x(1)} {_y(1)}" stroke="#888"/>'
    yield f'<text x="{_x(0.5)}" y="{_y(0) + 42}">{_words(Reason("backtest.plot_expected"), language)}</text>'
    actual = _words(Reason("backtest.plot_actual"), language)
    yield f'<text transform="translate(22 {_y(0.5)}) rotate(-90)">{actual}</text>'


def _series(test: Backtest, number: int, language: str) -> Iterator[str]:
    colour, bands = _COLOURS[number % len(_COLOURS)], calibration(test)
    stroke = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{_DASHES[number % len(_DASHES)]}"'
    points = " ".join(f"{_x(band.expected)},{_y(band.actual)}" for band in bands)
    yield f'<polyline points="{points}" {stroke}/>'
    for games, expected, actual in bands:
        radius = 2 + 8 * math.sqrt(games / len(test.scores))
        label = Reason("backtest.plot_point", rules=test.rules, games=games, expected=expected, actual=actual)
        yield (
            f'<circle cx="{_x(expected)}" cy="{_y(actual)}" r="{radius:.1f}" fill="{colour}" fill-opacity="0.75">'
            f"<title>{_words(label, language)}</title></circle>"
        )
    y = _y(0) + 68 + _LINE * number
    legend = _words(Reason("backtest.plot_legend", rules=test.rules, log_loss=test.log_loss), language)
    yield f'<path d="M{_LEFT} {y - 5}h36" {stroke}/>'
    yield f'<text x="{_LEFT + 44}" y="{y}" text-anchor="start">{legend}</text>'


def _words(reason: Reason, language: str) -> str:
    return escape("".join(filter(str.isprintable, say(reason, language))))


def _x(score: float) -> float:
    return round(_LEFT + _SIDE * score, 1)


def _y(score: float) -> float:
    return round(_TOP + _SIDE * (1 - score), 1)
