"""What the fit is asked, and what it answers. Every strength here is in log-odds.

    White's lead = White's own − Black's own + head start + Σ weight × term

A player's *own* strength is what the terms do not explain. It starts near 0 and wanders from one day played to the
next. The terms hold whatever is shared: the worth of a rank or a stone, the first move, newcomers' mean growth.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rankbook.rules.strength.arrays import Floats
from rankbook.rules.strength.days import PlayerDays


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
        return self.days.lead(own) + self.head_start + weights @ self.terms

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
    """Of `own`, allowing for uncertain opponents but not for a whole group's being misplaced: see `joint`."""
    constants: Constants
    settled: bool
