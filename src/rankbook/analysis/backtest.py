"""How well a rating system predicts games that it has not seen.

The games of the last fifth, in whole dates, are each predicted from strictly earlier dates. A system that fits
constants does so once, before the first of them.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from statistics import fmean
from typing import Any, NamedTuple

from rankbook.analysis.svg import colour_of, picture, stroke_of, words
from rankbook.model.events import Entry
from rankbook.model.games import WHITE_SCORE, Game, Games, Result
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Note, Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.rulebooks import Rulebook
from rankbook.rules.system import RatingSystem, never_rated

LEAST_CHANCE = 0.001


@dataclass(frozen=True)
class Trial:
    """A record, cut in two. Games that no system rates are replayed, but neither counted nor tested."""

    record: Record
    first_day: date
    games: int
    tested: Games
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Backtest:
    rules: str
    expected: list[float]
    """White's score in each tested game, as predicted."""
    scores: list[float]
    """And as it fell."""
    notes: tuple[Note, ...] = ()

    @property
    def log_loss(self) -> float:
        pairs = zip(self.expected, self.scores, strict=True)
        return fmean(-score * math.log(p) - (1 - score) * math.log(1 - p) for p, score in pairs)

    @property
    def accuracy(self) -> float | None:
        """Over decisive games, if there are any. An even prediction is half right."""
        decisive = [(p, score) for p, score in zip(self.expected, self.scores, strict=True) if score != 0.5]
        return fmean(0.5 if p == 0.5 else (p > 0.5) == score for p, score in decisive) if decisive else None


def trial(record: Record) -> Trial:
    rated = record.games.take([row for row, game in enumerate(record.games) if not never_rated(game)])
    if not rated:
        raise Refusal(Reason("backtest.no_games"))
    dates = rated.column("date")
    first_day = dates[len(rated) * 4 // 5]
    if first_day == dates[0]:
        raise Refusal(Reason("backtest.no_training"))
    late = _without_hindsight(record, first_day)
    names = some([row.name for row in late.values()])
    notes = (Note(Reason("backtest.later_figures", names=names)),) if late else ()
    tested = rated.take(slice(bisect_left(dates, first_day), None))
    return Trial(replace(record, players=record.players | late), first_day, len(rated), tested, notes)


def backtest(trial: Trial, rulebook: Rulebook, progress: Callable[[int], object] = lambda _: None) -> Backtest:
    """`progress` is told how many more games have been predicted."""
    games, system = trial.record.games, rulebook.rating_system(trial.record)
    gaps, dates = _gaps(system, games, rulebook.name), games.column("date")
    start = bisect_left(dates, trial.first_day)
    system.play_all(games.take(slice(start)))
    if not system.exact:
        system.settle()
    expected: list[float] = []
    while start < len(games):
        end = bisect_right(dates, dates[start], start)
        day = games.take(slice(start, end))
        system.advance(dates[start])
        chances = [system.expected(_unplayed(game)) for game in day if not never_rated(game)]
        expected += [min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE) for chance in chances]
        for game in day:
            system.play(game)
        progress(len(chances))
        start = end
    scores = [WHITE_SCORE[result] for result in trial.tested.column("result")]
    return Backtest(rulebook.name, expected, scores, (*gaps, *system.notes()))


def _gaps(system: RatingSystem[Any, Any], games: Games, rules: str) -> tuple[Note, ...]:
    """What `rate` would refuse. Here it is a note, so that the other systems can still be compared."""
    try:
        system.check(games)
    except Refusal as refusal:
        return (Note(Reason("backtest.incomplete", rules=rules)), *refusal.problems)
    return ()


def _without_hindsight(record: Record, first_day: date) -> dict[PlayerId, Player]:
    """The players whose starting figures may hold test results, with those figures left out.

    Those are figures brought in as of a test day, and blanks that the reader filled from a later event's entry list.
    """
    late = {
        key: Player(row.name, row.id, born=row.born)
        for key, row in record.players.items()
        if row.as_of and row.as_of >= first_day
    }
    if record.has_players_sheet:
        return late
    entered: dict[PlayerId, Entry] = {}
    for event in (record.events.get(key) for key in dict.fromkeys(record.games.column("event"))):
        for key, entry in event.entries.items() if event else ():
            first, row = entered.setdefault(key, entry), late.get(key, record.players[key])
            if first.rating is None and entry.rating is not None and row.rating is not None:
                row = late[key] = replace(row, rating=None)
            if first.rank is None and entry.rank is not None and row.rank is not None:
                late[key] = replace(row, rank=None)
    return late


def _unplayed(game: Game) -> Game:
    """The game as it stood before the first move, so that no system can see how it went."""
    return game._replace(result=Result.UNFINISHED, moves=None)


# Whether a system's 70% comes true 70% of the time, as figures and as an SVG plot.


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
