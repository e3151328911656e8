"""The rated games so far, and the preset's model fitted to them."""

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rankbook.model.games import WHITE_SCORE, Game
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.rules.bulk import GameArrays, numbers
from rankbook.rules.strength.fit import TOLERANCE, fit
from rankbook.rules.strength.model import (
    LONGEST_GAP,
    BoardSetup,
    CareerStart,
    GameFacts,
    Model,
    PlayerFacts,
    Step,
    StrengthSettings,
    StrengthStanding,
    game_terms,
    mean_rank,
    player_terms,
    variance_beliefs,
    weight_beliefs,
    with_middle_rank,
)
from rankbook.rules.strength.problem import (
    POINTS,
    Constants,
    Flags,
    Floats,
    Indices,
    Numbers,
    PlayerDays,
    Problem,
    Solution,
)

NO_RANK = -128
_COLUMNS = {
    "white": "i",
    "black": "i",
    "day": "i",
    "score": "f",
    "handicap": "b",
    "komi": "f",
    "size": "b",
    "colours_known": "b",
    "white_rank": "b",
    "black_rank": "b",
}
_WORKED_OUT: dict[str, tuple[tuple[str, ...], Callable[[Game], float]]] = {
    "handicap": (("handicap",), lambda game: BoardSetup.of(game.handicap, None, None).handicap),
    "komi": (("handicap", "komi"), lambda game: BoardSetup.of(game.handicap, game.komi, None).komi),
    "size": (("size",), lambda game: BoardSetup.of(None, None, game.size).size),
    "colours_known": (("colours_known",), lambda game: game.colours_known),
    "white_rank": (("white_rank",), lambda game: _packed(game.white_rank)),
    "black_rank": (("black_rank",), lambda game: _packed(game.black_rank)),
}
"""The later columns, each with the fields of a game that it depends on."""


class GameLog:
    """Games are between *careers*, numbered from 0. A career runs from one start, so an adjustment opens another."""

    def __init__(self) -> None:
        self.starts: list[CareerStart] = []
        self.career: dict[PlayerId, int] = {}
        """Each player's present one."""
        self.careers: dict[PlayerId, list[int]] = {}
        self._stand_ins: dict[PlayerId, int] = {}
        self._columns: dict[str, array[Any]] = {name: array(code) for name, code in _COLUMNS.items()}

    def __len__(self) -> int:
        return len(self._columns["day"])

    def present(self, player: PlayerId, start: CareerStart) -> int:
        """The player's career, opened at `start` if they have none."""
        if player not in self.career:
            self.career[player] = self._open(start)
            self.careers.setdefault(player, []).append(self.career[player])
        return self.career[player]

    def stand_in(self, player: PlayerId, start: CareerStart) -> int:
        """A career apart for the games that are already in a player's starting rating, and move only opponents."""
        if player not in self._stand_ins:
            self._stand_ins[player] = self._open(start)
        return self._stand_ins[player]

    def _open(self, start: CareerStart) -> int:
        self.starts.append(start)
        return len(self.starts) - 1

    def append(self, game: Game, white: int, black: int) -> None:
        row = white, black, game.date.toordinal(), WHITE_SCORE[game.result]
        worked_out = (work_out(game) for _, work_out in _WORKED_OUT.values())
        for column, cell in zip(self._columns.values(), (*row, *worked_out), strict=True):
            column.append(cell)

    def extend(self, arrays: GameArrays) -> None:
        """Rated games, all between players' present careers."""
        games, careers = arrays.games, np.array([self.career.get(player, -1) for player in arrays.players], np.intc)
        added = {
            "white": careers[arrays.white],
            "black": careers[arrays.black],
            "day": arrays.day,
            "score": arrays.score,
        }
        for name, (fields, work_out) in _WORKED_OUT.items():
            added[name] = numbers(games, fields, work_out, _COLUMNS[name])
        for name, cells in added.items():
            self._columns[name].frombytes(cells.tobytes())

    def column(self, name: str, kind: type = float) -> NDArray[Any]:
        return np.array(self._columns[name], dtype=kind)

    def varying(self, name: str) -> Numbers:
        """A column, or its one value if every game has the same."""
        column = self.column(name)
        return column if (column != column[0]).any() else float(column[0])


def _packed(rank: Rank | None) -> int:
    return NO_RANK if rank is None else rank.level


# A refresh is soon overtaken by live updates, so it stops sooner. Its last step is applied, and leaves far less.
REFRESH_TOLERANCE = 50 * TOLERANCE


@dataclass(frozen=True)
class Refit:
    """`own`, `variance`, `rating` and `rank` are for each player-day; `lead` is White's in each game."""

    model: Model
    days: PlayerDays
    own: Floats
    variance: Floats
    rating: Floats
    rank: Floats | None
    lead: Floats
    settled: bool

    def span(self, career: int) -> range:
        """A career's player-days."""
        return range(*np.searchsorted(self.days.player, [career, career + 1]))

    def states(self, starts: Sequence[CareerStart]) -> dict[int, StrengthStanding]:
        """Of each career that has a game."""
        days = self.days
        first, last = np.flatnonzero(days.first()), np.flatnonzero(days.last())
        games = days.games()
        total = np.add.reduceat(games, first)
        ranks = np.full(len(last), np.nan) if self.rank is None else self.rank[last]
        columns = (days.player[last], days.day[first], days.day[last], self.own[last], self.variance[last])
        rows = zip(*(column.tolist() for column in (*columns, ranks, total - games[last], total)), strict=True)
        return {
            career: StrengthStanding(
                starts[career], since, day, own, variance, None if math.isnan(rank) else int(rank), earlier, played
            )
            for career, since, day, own, variance, rank, earlier, played in rows
        }


def refit(log: GameLog, settings: StrengthSettings, model: Model) -> Refit:
    """Fits the strengths and the constants from nothing, so that the answer depends on the games alone."""
    model = replace(model, middle_rank=mean_rank(start.rank for start in log.starts))
    problem, names = _problem(log, settings, model)
    solution = fit(problem)
    weights = {name: belief.guess for name, belief in weight_beliefs(settings).items()}
    model = replace(
        model,
        weights=weights | dict(zip(names, solution.constants.weights.tolist(), strict=True)),
        variances=solution.constants.variances.tolist(),
        game_weight=solution.constants.game_weight,
    )
    return _refit(log, model, problem, solution)


def refresh(log: GameLog, settings: StrengthSettings, model: Model, earlier: Refit | None) -> Refit:
    """Fits the strengths alone, holding the model's constants, and starting from a fit of the log's first games."""
    model = with_middle_rank(model, (start.rank for start in log.starts))
    problem, names = _problem(log, settings, model)
    held = Constants(np.array([model.weights[name] for name in names]), np.array(model.variances), model.game_weight)
    own = None if earlier is None else _carried_over(earlier, problem.days)
    return _refit(log, model, problem, fit(problem, constants=held, own=own, tolerance=REFRESH_TOLERANCE))


def _refit(log: GameLog, model: Model, problem: Problem, solution: Solution) -> Refit:
    days, own, ranks = problem.days, solution.own, _ranks(log, problem.days)
    at_night = None if ranks is None else ranks.at_night
    rating = _start_rating(log, model)[days.player] + POINTS * own
    for name, values in player_terms(_player_facts(log, days, model, slice(None), at_night)):
        rating += POINTS * model.weights[name] * values
    lead = problem.lead(own, solution.constants.weights)
    return Refit(model, days, own, solution.variance, rating, at_night, lead, solution.settled)


def _problem(log: GameLog, settings: StrengthSettings, model: Model) -> tuple[Problem, list[str]]:
    """With the names of its terms: those that make a difference to some game."""
    days = PlayerDays.of(log.column("white", np.intp), log.column("black", np.intp), log.column("day", np.intp))
    terms = {name: values for name, values in _terms(log, days, model) if np.any(values)}
    names, table = list(terms), np.empty((len(terms), len(log)))
    for row, name in zip(table, names, strict=True):
        row[:] = terms.pop(name)
    first, beliefs = days.first(), weight_beliefs(settings)
    steps = np.array([start.step for start in log.starts], np.int8)
    sizes = np.array([start.step_size for start in log.starts], float)
    problem = Problem(
        days,
        score=log.column("score"),
        head_start=days.lead(_start_rating(log, model)[days.player]) / POINTS,
        terms=table,
        weights=tuple(beliefs[name] for name in names),
        variances=variance_beliefs(settings),
        step_kind=np.where(first, steps[days.player], np.int8(Step.DRIFT)),
        step_size=np.where(first, sizes[days.player], np.minimum(days.gap(), LONGEST_GAP)).astype(np.float32),
    )
    return problem, names


def _terms(log: GameLog, days: PlayerDays, model: Model) -> Iterator[tuple[str, Numbers]]:
    ranks = _ranks(log, days)
    white = player_terms(_player_facts(log, days, model, days.white, ranks and ranks.white))
    black = player_terms(_player_facts(log, days, model, days.black, ranks and ranks.black))
    for (name, whites), (_, blacks) in zip(white, black, strict=True):
        yield name, np.subtract(whites, blacks, dtype=float)
    middle = sum(np.nan_to_num(side - (model.middle_rank or 0)) for side in ranks[:2]) / 2 if ranks else 0
    handicap, komi, size, colours_known = map(log.varying, ("handicap", "komi", "size", "colours_known"))
    yield from game_terms(GameFacts(handicap, komi, size, colours_known, middle))


def _player_facts(
    log: GameLog, days: PlayerDays, model: Model, at: Indices | slice, ranks: Floats | None
) -> PlayerFacts:
    """Of some player-days, given the rank on each. What is 0 for everybody is not made an array."""
    career = days.player[at]
    games = np.array([start.experience for start in log.starts], float)
    rated = np.array([start.rating is not None for start in log.starts])
    first_rank = np.array([start.rank for start in log.starts], float)
    from_middle = np.where(rated, 0, np.nan_to_num(first_rank - (model.middle_rank or 0)))
    return PlayerFacts(
        step=np.array([start.step for start in log.starts], np.int8)[career],
        first_rank=0 if ranks is None else from_middle[career],
        rank_change=0 if ranks is None else np.nan_to_num(ranks - first_rank[career]),
        games_brought=games[career] if games.any() else 0,
        earlier_games=days.experience()[at],
        days_since_first=days.age()[at],
    )


def _start_rating(log: GameLog, model: Model) -> Floats:
    return np.array([model.start_rating(start) for start in log.starts], float)


class _Ranks(NamedTuple):
    """NaN for a player who started with none."""

    white: Floats
    black: Floats
    at_night: Floats
    """For each player-day."""


def _ranks(log: GameLog, days: PlayerDays) -> _Ranks | None:
    """The rank that each game declares, or else the last one known.

    A day's games are not given one rank between them: a promotion at noon would give away the morning's results.
    """
    first_rank = np.array([start.rank for start in log.starts], float)
    if np.isnan(first_rank).all():
        return None
    seats = np.stack([days.white, days.black], axis=1).ravel()
    order = np.argsort(seats, kind="stable")
    seats = seats[order]
    career = days.player[seats]
    declared = np.stack([log.column(f"{side}_rank", np.int8) for side in ("white", "black")], axis=1).ravel()[order]
    given = (declared != NO_RANK) & ~np.isnan(first_rank)[career]
    known = np.where(given, declared, first_rank[career])[_latest(given | (np.diff(career, prepend=-1) != 0))]
    in_play_order = np.empty(len(known))
    in_play_order[order] = known
    return _Ranks(in_play_order[::2], in_play_order[1::2], known[np.diff(seats, append=-1) != 0])


def _carried_over(earlier: Refit, days: PlayerDays) -> Floats:
    own, known = np.zeros(len(days)), np.zeros(len(days), bool)
    for old, new in ((earlier.days.white, days.white), (earlier.days.black, days.black)):
        own[new[: len(old)]] = earlier.own[old]
        known[new[: len(old)]] = True
    return own[_latest(known | days.first())]


def _latest(flagged: Flags) -> Indices:
    """For each place, the last flagged one up to it."""
    return np.maximum.accumulate(np.where(flagged, np.arange(len(flagged)), 0))
