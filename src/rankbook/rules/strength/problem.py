"""What the fit is asked, and what it answers. Every strength here is in log-odds.

    White's lead = White's own − Black's own + head start + Σ weight × term

A player's *own* strength is what the terms do not explain. It starts near 0 and wanders from one day played to the
next. The terms hold whatever is shared: the worth of a rank or a stone, the first move, newcomers' mean growth.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Numbers: TypeAlias = Any
"""One number or an array of them. The model is stated once, in arithmetic that serves one game or a million."""

POINTS = 400 / math.log(10)
"""Elo points in one unit of log-odds."""


def logistic(lead: Numbers) -> Numbers:
    """The expected score of a player who is `lead` log-odds ahead. Unlike `exp`, `tanh` cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * lead)


def attenuation(variance: Numbers) -> Numbers:
    """What a lead is multiplied by when it is uncertain: MacKay's approximation to the mean of the logistic."""
    return (1 + math.pi / 8 * variance) ** -0.5


@dataclass(frozen=True)
class PlayerDays:
    """Sorted by player and then by day, so that a player's history is one stretch.

    `white` and `black` have an entry for each game: the player-days on which it was played.
    """

    player: NDArray[np.int32]
    day: NDArray[np.int32]
    white: Indices
    black: Indices

    @classmethod
    def of(cls, white: Indices, black: Indices, day: Indices) -> Self:
        """From each game's two players, numbered from 0, and its day's number. At least one game, in any order."""
        origin = day.min()
        span = day.max() - origin + 1
        seats = np.concatenate([white, black]) * span + np.tile(day - origin, 2)
        order = np.argsort(seats)
        seats = seats[order]
        new = np.append(True, seats[1:] != seats[:-1])
        place = np.empty_like(order)
        place[order] = np.cumsum(new) - 1
        players, days = np.divmod(seats[new], span)
        return cls(players.astype(np.int32), (days + origin).astype(np.int32), place[: len(day)], place[len(day) :])

    def __len__(self) -> int:
        return len(self.player)

    def first(self) -> Flags:
        """Whether each is its player's first day."""
        return self._first

    @cached_property
    def _first(self) -> Flags:
        return np.diff(self.player, prepend=-1).astype(bool)

    def last(self) -> Flags:
        return np.diff(self.player, append=-1).astype(bool)

    def gap(self) -> Floats:
        """Days since the player's previous day; 0 on their first."""
        return np.where(self.first(), 0.0, np.diff(self.day, prepend=0))

    def age(self) -> Floats:
        """Days since the player's first day."""
        return self._since_first(self.day)

    def games(self) -> Indices:
        return np.bincount(self.white, minlength=len(self)) + np.bincount(self.black, minlength=len(self))

    def experience(self) -> Floats:
        """The player's games on earlier days."""
        games = self.games()
        return self._since_first(np.cumsum(games) - games)

    def _since_first(self, values: NDArray[np.integer[Any]]) -> Floats:
        start = np.maximum.accumulate(np.where(self.first(), np.arange(len(self)), 0))
        return (values - values[start]).astype(np.float64)

    def total(self, as_white: Floats, as_black: Floats) -> Floats:
        """For each player-day, the sum over its games of a figure for each side."""
        total = np.bincount(self.white, as_white, len(self)).astype(np.float64, copy=False)
        total += np.bincount(self.black, as_black, len(self))
        return total

    def lead(self, values: Floats) -> Floats:
        """For each game, White's value less Black's."""
        lead = values.take(self.white, mode="clip")  # none is out of range, and checking costs half as much again
        lead -= values.take(self.black, mode="clip")
        return lead


class Belief(NamedTuple):
    """What a constant is taken to be before any game, and how far the games may be expected to move it."""

    guess: float
    doubt: float


@dataclass(frozen=True)
class Problem:
    days: PlayerDays
    score: Floats
    """White's score in each game."""
    head_start: Floats
    """The part of White's lead in each game that is known outright."""
    terms: Floats
    """A row for each term and a column for each game."""
    weights: tuple[Belief, ...]
    """One for each term. `doubt` is a standard deviation, above 0."""
    variances: tuple[Belief, ...]
    """The kinds of step that own strength takes. `doubt` is that of the variance's logarithm; 0 fixes it."""
    step_kind: NDArray[np.int8]
    """For each player-day, which variance governs the step to it: from 0 on a first day, else from the day before."""
    step_size: Floats
    """What that variance is multiplied by, such as the number of days that have passed."""

    def lead(self, own: Floats, weights: Floats) -> Floats:
        """White's, in each game."""
        lead = self.days.lead(own)
        lead += self.head_start
        lead += weights @ self.terms
        return lead

    def step_variance(self, variances: Floats) -> Floats:
        return variances[self.step_kind] * self.step_size


@dataclass(frozen=True)
class Constants:
    """What is fitted for the history as a whole."""

    weights: Floats
    variances: Floats
    game_weight: float = 1.0
    """How much one result tells. Draws make scores less noisy than wins and losses alone, and raise it above 1."""

    @staticmethod
    def guessed(weights: tuple[Belief, ...], variances: tuple[Belief, ...]) -> "Constants":
        return Constants(np.array([w.guess for w in weights], float), np.array([v.guess for v in variances], float))


@dataclass(frozen=True)
class Solution:
    own: Floats
    """For each player-day."""
    variance: Floats
    """Of `own`, allowing for uncertain opponents but not for a whole group's being misplaced: see `joint_draws`."""
    constants: Constants
    settled: bool


# Every player's tridiagonal system, solved at once.
#
# Laid end to end, the players' systems are one long tridiagonal matrix, with a zero where one player ends and the next
# begins. Cyclic reduction eliminates every second unknown, then every second of the rest, and so on: linear time in
# about twenty array operations a level, whether there are two players or a million.
#
# The matrix is given as `ground` (what each unknown is tied to by itself) and `link` (what ties it to the next), so
# that the diagonal is ground + both links. In that form the elimination never subtracts, and stays accurate when the
# links are millions of times stronger than the ground, as they are when strength barely drifts.


class _Level(NamedTuple):
    """The unknowns eliminated at one level: each is `own` × its load, plus shares of its two neighbours."""

    own: Floats
    left: Floats
    right: Floats


def multiply(ground: Floats, link: Floats, values: Floats) -> Floats:
    """The matrix times a vector."""
    pull = np.diff(values)
    pull *= link[:-1]
    product = ground * values
    product[:-1] -= pull
    product[1:] += pull
    return product


class Chain:
    """The factorised matrix. `link[i]` joins i and i + 1, so the last link is 0. It works in its arrays' precision."""

    def __init__(self, ground: Floats, link: Floats) -> None:
        self._levels: list[_Level] = []
        while len(ground) > 1:
            gone = len(ground) // 2
            gone_ground, left_link, right_link = ground[1::2], link[: 2 * gone : 2], link[1::2]
            own = 1 / (gone_ground + left_link + right_link)
            level = _Level(own, left_link * own, right_link * own)
            self._levels.append(level)
            ground = _hand_over(level, ground)
            link = np.zeros_like(ground)
            link[:gone] = level.left * right_link
        self._last: Floats = 1 / ground

    def solve(self, load: Floats) -> Floats:
        eliminated = []
        for level in self._levels:
            eliminated.append(load[1::2])
            load = _hand_over(level, load)
        kept: Floats = load * self._last
        for level in reversed(self._levels):
            between = level.own * eliminated.pop()
            between += level.left * kept[: len(between)]
            between[: len(kept) - 1] += level.right[: len(kept) - 1] * kept[1:]
            kept = _interleave(kept, between)
        return kept

    def variances(self) -> Floats:
        """The diagonal of the inverse."""
        variance = self._last
        with_next: Floats = np.zeros_like(variance)
        # Past the end, `right` and `with_next` are 0, so it does not matter what is rolled round.
        for own, left, right in reversed(self._levels):
            gone = len(own)
            with_left = left * variance[:gone] + right * with_next[:gone]
            with_right = left * with_next[:gone] + right * np.roll(variance, -1)[:gone]
            with_next = _interleave(np.append(with_left, with_next[gone:]), with_right)
            variance = _interleave(variance, own + left * with_left + right * with_right)
        return variance

    def log_determinant(self) -> float:
        return -float(np.log(self._last).sum() + sum(np.log(level.own).sum() for level in self._levels))


def _hand_over(level: _Level, values: Floats) -> Floats:
    """The even entries, each with its shares of the odd entries beside it."""
    kept, gone = values[::2].copy(), values[1::2]
    kept[: len(gone)] += level.left * gone
    kept[1:] += (level.right * gone)[: len(kept) - 1]
    return kept


def _interleave(even: Floats, odd: Floats) -> Floats:
    both = np.empty(len(even) + len(odd), even.dtype)
    both[::2], both[1::2] = even, odd
    return both
