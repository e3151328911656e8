"""How well a rating system predicts games that it has not seen.

The games of the last fifth, in whole dates, are each predicted from strictly earlier dates. A system that fits
constants does so once, before the first of them.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from statistics import fmean
from typing import Any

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
