"""Whether a system's 70% comes true 70% of the time, as figures and as an SVG plot."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from rankbook.analysis.backtest import Backtest
from rankbook.analysis.svg import colour_of, picture, stroke_of, words
from rankbook.model.reasons import Reason

BANDS = 10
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
    title = words(Reason("backtest.plot_title"), language)
    parts = [
        f'<text x="{_x(0.5)}" y="26" font-size="18">{title}</text>',
        *_axes(language),
        *(part for number, test in enumerate(tests) for part in _series(test, number, language)),
    ]
    return picture(width, height, title, parts)


def _axes(language: str) -> Iterator[str]:
    for tick in (step / 5 for step in range(6)):
        yield f'<path d="M{_x(tick)} {_y(0)}V{_y(1)}M{_x(0)} {_y(tick)}H{_x(1)}" stroke="#ddd"/>'
        yield f'<text x="{_x(tick)}" y="{_y(0) + 20}">{tick:.1f}</text>'
        yield f'<text x="{_x(0) - 20}" y="{_y(tick) + 5}">{tick:.1f}</text>'
    yield f'<path d="M{_x(0)} {_y(0)}L{_x(1)} {_y(1)}" stroke="#888"/>'
    yield f'<text x="{_x(0.5)}" y="{_y(0) + 42}">{words(Reason("backtest.plot_expected"), language)}</text>'
    actual = words(Reason("backtest.plot_actual"), language)
    yield f'<text transform="translate(22 {_y(0.5)}) rotate(-90)">{actual}</text>'


def _series(test: Backtest, number: int, language: str) -> Iterator[str]:
    colour, stroke, bands = colour_of(number), stroke_of(number), calibration(test)
    points = " ".join(f"{_x(band.expected)},{_y(band.actual)}" for band in bands)
    yield f'<polyline points="{points}" {stroke}/>'
    for games, expected, actual in bands:
        radius = 2 + 8 * math.sqrt(games / len(test.scores))
        label = Reason("backtest.plot_point", rules=test.rules, games=games, expected=expected, actual=actual)
        yield (
            f'<circle cx="{_x(expected)}" cy="{_y(actual)}" r="{radius:.1f}" fill="{colour}" fill-opacity="0.75">'
            f"<title>{words(label, language)}</title></circle>"
        )
    y = _y(0) + 68 + _LINE * number
    legend = words(Reason("backtest.plot_legend", rules=test.rules, log_loss=test.log_loss), language)
    yield f'<path d="M{_LEFT} {y - 5}h36" {stroke}/>'
    yield f'<text x="{_LEFT + 44}" y="{y}" text-anchor="start">{legend}</text>'


def _x(score: float) -> float:
    return round(_LEFT + _SIDE * score, 1)


def _y(score: float) -> float:
    return round(_TOP + _SIDE * (1 - score), 1)
