"""The posterior around one estimate, and Newton's step from it.

Coulom steps one player at a time, which takes hundreds of sweeps to move a whole group or a whole year. Here the
step is taken for everybody and every weight at once, by conjugate gradients, with his step as the preconditioner.
A vector holds the own strengths followed by the weights.
"""

import numpy as np

from rankbook.rules.strength.arrays import Flags, Floats, logistic
from rankbook.rules.strength.chain import Chain, multiply
from rankbook.rules.strength.problem import Constants, Problem

MOST_GRADIENT_STEPS = 200
MOST_HALVINGS = 30


def random_walk(first: Flags, step_variance: Floats) -> tuple[Floats, Floats]:
    """The ground and links of the prior's precision matrix."""
    precision = 1 / step_variance
    ground = precision * first
    return ground, np.roll(precision - ground, -1)


class Posterior:
    """With `hold_weights`, the weights stay as they are, and only the strengths move."""

    def __init__(self, problem: Problem, own: Floats, constants: Constants, *, hold_weights: bool = False) -> None:
        self.problem, self.own, self.constants = problem, own, constants
        expected = self.expected()
        self.information = constants.game_weight * expected * (1 - expected)
        free = 0 if hold_weights else len(problem.weights)
        self.terms = problem.terms[:free]
        self.weight_precision = np.array([belief.doubt**-2 for belief in problem.weights[:free]])
        # To the prior, a weight is like a player with a single day.
        self._whole_ground, self._whole_link = random_walk(
            np.append(problem.days.first(), np.ones(free, bool)),
            np.append(problem.step_variance(constants.variances), 1 / self.weight_precision).astype(np.float32),
        )
        self.ground, self.link = self._whole_ground[: len(own)], self._whole_link[: len(own)]
        self._weight_offset = constants.weights[:free] - [belief.guess for belief in problem.weights[:free]]
        self.players = self.chain(problem.days.total(self.information, self.information))
        shared = np.diag(self.weight_precision)
        for row, term in zip(shared, self.terms, strict=True):
            row += self.terms @ (term * self.information)
        self._weight_covariance = np.linalg.inv(shared)

    def expected(self) -> Floats:
        """White's score in each game."""
        expected: Floats = logistic(self.problem.lead(self.own, self.constants.weights))
        return expected

    def chain(self, evidence: Floats) -> Chain:
        """Each player's own system. Single precision is plenty for a variance or a preconditioner, and halves it."""
        return Chain(np.add(self.ground, evidence, dtype=np.float32), self.link)

    def newton_step(self, accuracy: float) -> Floats:
        """The step towards the mode, shortened if the whole of it would overshoot."""
        step = self.solve(self._gradient(), accuracy)
        pull = self._prior_times(step)
        slope = pull[: len(self.own)] @ self.own + pull[len(self.own) :] @ self._weight_offset
        bend, change = pull @ step, self._lead_of(step)
        lead = self.problem.lead(self.own, self.constants.weights)
        cost, length = self._games_cost(lead), 1.0
        for _ in range(MOST_HALVINGS):
            if self._games_cost(lead + length * change) + length * slope + length**2 * bend / 2 <= cost:
                break
            length /= 2
        step *= length
        return step

    def solve(self, load: Floats, accuracy: float) -> Floats:
        """The precision matrix's inverse times `load`, which is used up, with its residual cut to `accuracy`."""
        solution = np.zeros(len(load))
        direction = self._precondition(load)
        error = load @ direction
        goal = error * accuracy**2
        for _ in range(MOST_GRADIENT_STEPS):
            if error <= goal or error < 1e-18:
                break
            response = self.spread(self.information * self._lead_of(direction))
            response += self._prior_times(direction)
            length = error / (direction @ response)
            solution += length * direction
            response *= length
            load -= response
            del response  # With a million games, every vector held is 15 MB.
            descent = self._precondition(load)
            previous, error = error, load @ descent
            direction *= error / previous
            direction += descent
            del descent
        return solution

    def spread(self, by_game: Floats) -> Floats:
        """A push on each game's lead, as pushes on the strengths and weights that make it up."""
        days, size = self.problem.days, len(self._whole_ground)
        pushes = np.bincount(days.white, by_game, size).astype(float, copy=False)
        pushes -= np.bincount(days.black, by_game, size)
        pushes[len(days) :] = self.terms @ by_game
        return pushes

    def _gradient(self) -> Floats:
        gradient = self.spread(self.constants.game_weight * (self.problem.score - self.expected()))
        gradient -= self._prior_times(np.concatenate([self.own, self._weight_offset]))
        return gradient

    def _lead_of(self, vector: Floats) -> Floats:
        lead = self.problem.days.lead(vector)
        if len(self.terms):
            lead += vector[len(self.own) :] @ self.terms
        return lead

    def _prior_times(self, vector: Floats) -> Floats:
        return multiply(self._whole_ground, self._whole_link, vector)

    def _precondition(self, vector: Floats) -> Floats:
        own, weights = np.split(vector, [len(self.own)])
        return np.concatenate([self.players.solve(own.astype(np.float32)), self._weight_covariance @ weights])

    def _games_cost(self, lead: Floats) -> float:
        softplus = np.maximum(lead, 0).sum() + np.log1p(np.exp(-np.abs(lead))).sum()
        return self.constants.game_weight * float(softplus - self.problem.score @ lead)

    def evidence(self, variance: Floats) -> Floats:
        """How much each player-day's games tell about it: less where the opponent's `variance` is large."""
        days, information = self.problem.days, self.information
        return days.total(
            information / (1 + information * variance.take(days.black)),
            information / (1 + information * variance.take(days.white)),
        )
