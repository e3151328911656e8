"""Fits a whole history: Newton steps for the strengths and weights, in turn with steps for the variances."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rankbook.rules.strength.problem import Chain, Constants, Flags, Floats, Problem, Solution, logistic, multiply

# The posterior around one estimate, and Newton's step from it.
#
# Coulom steps one player at a time, which takes hundreds of sweeps to move a whole group or a whole year. Here the step
# is taken for everybody and every weight at once, by conjugate gradients, with his step as the preconditioner. A vector
# holds the own strengths followed by the weights.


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
        self._lead = problem.lead(own, constants.weights)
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
        shared = np.diag(self.weight_precision)
        for row, term in zip(shared, self.terms, strict=True):
            row += self.terms @ (term * self.information)
        self._weight_covariance = np.linalg.inv(shared)

    @cached_property
    def players(self) -> Chain:
        return self.chain(self.problem.days.total(self.information, self.information))

    def expected(self) -> Floats:
        """White's score in each game."""
        expected: Floats = logistic(self._lead)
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
        cost, length = self._games_cost(self._lead), 1.0
        for _ in range(MOST_HALVINGS):
            if self._games_cost(self._lead + length * change) + length * slope + length**2 * bend / 2 <= cost:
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
            information / (1 + information * variance.take(days.black, mode="clip")),
            information / (1 + information * variance.take(days.white, mode="clip")),
        )


# How widely newcomers are spread and how fast strength drifts, chosen to make the games most likely.
#
# Near the current estimate, a player's games act as one noisy measurement on each day played. The likelihood of those
# measurements, with the strengths integrated out, has a closed form, and is climbed one variance at a time.


# A few numbers need no more evidence than this, so a longer history gives only every nth player's.
ENOUGH_DAYS = 200_000
PROBE = 0.2
LONGEST_STEP = 1.2
MOST_DOUBTS = 5
# Without it, one drawn game would look like a sport with no luck in it.
DECISIVE_GAMES_ASSUMED = 20
MOST_GAME_WEIGHT = 4.0


def likelier_variances(posterior: Posterior, evidence: Floats) -> Floats:
    """The variances after one Newton step in the logarithm of each."""
    problem = posterior.problem
    stride = math.ceil(len(problem.days) / ENOUGH_DAYS)
    player = np.cumsum(problem.days.first()) - 1
    sample = np.flatnonzero(player % stride == 0)
    first, kind, size = problem.days.first()[sample], problem.step_kind[sample], problem.step_size[sample]
    own, evidence = posterior.own[sample], evidence[sample]
    # At the mode, the games pull exactly as hard as the prior pulls back.
    measured = evidence * own + multiply(posterior.ground[sample], posterior.link[sample], own)

    def likelihood(logarithms: Floats) -> float:
        step_variance = np.exp(logarithms)[kind] * size
        ground, link = random_walk(first, step_variance)
        chain = Chain(ground + evidence, link)
        return float(measured @ chain.solve(measured) - chain.log_determinant() - np.log(step_variance).sum()) / 2

    logarithms = np.log(posterior.constants.variances)
    for index, belief in enumerate(problem.variances):
        if not belief.doubt or not (kind == index).any():
            continue
        probe = PROBE * np.eye(len(logarithms))[index]
        below, here, above = (likelihood(logarithms + side * probe) for side in (-1, 0, 1))
        offset = logarithms[index] - math.log(belief.guess)
        slope = (above - below) / (2 * PROBE) - offset / belief.doubt**2
        bend = max(0, 2 * here - above - below) / PROBE**2 + 1 / belief.doubt**2
        limit = MOST_DOUBTS * belief.doubt
        moved = np.clip(offset + np.clip(slope / bend, -LONGEST_STEP, LONGEST_STEP), -limit, limit)
        logarithms[index] += moved - offset
    return np.exp(logarithms)


def game_weight(score: Floats, expected: Floats) -> float:
    """A score's variance is p (1 − p) less a quarter of the chance of a draw; the weight is the ratio of the two."""
    without_draws = float(expected @ (1 - expected)) + DECISIVE_GAMES_ASSUMED / 4
    draws = int(np.count_nonzero(score == 0.5))
    return 1 / max(1 - draws / 4 / without_draws, 1 / MOST_GAME_WEIGHT)


# The fit has settled when a step moves nobody this far, in log-odds: about a sixth of an Elo point.
TOLERANCE = 0.001
# The variances have settled when a step changes none by this share.
VARIANCE_TOLERANCE = 0.02
# Far from the answer, Newton's step is not worth solving for closely. Near it, a rough one misses slow movements.
NEAR, ROUGH, FINE = 0.25, 0.1, 0.03
MOST_LEARNING_STEPS = 30
MOST_STEPS = 60


def fit(
    problem: Problem, *, constants: Constants | None = None, own: Floats | None = None, tolerance: float = TOLERANCE
) -> Solution:
    """Given `constants`, holds them and fits only the strengths. Given `own`, starts from there to save time."""
    held = constants is not None
    constants = constants or Constants.guessed(problem.weights, problem.variances)
    count = len(problem.days)
    own = np.zeros(count) if own is None else own
    variance: Floats | None = None
    learning, moved = not held, math.inf
    for number in range(MOST_STEPS):
        if learning and number:
            variance, learnt = _learn(Posterior(problem, own, constants, hold_weights=True), variance)
            change = np.abs(np.log(learnt.variances / constants.variances)).max()
            learning = number < MOST_LEARNING_STEPS and (change > VARIANCE_TOLERANCE or moved > NEAR)
            constants, variance = learnt, variance if learning else None
        accuracy = ROUGH if learning or moved > NEAR else FINE
        step = Posterior(problem, own, constants, hold_weights=held).newton_step(accuracy)
        own = own + step[:count]
        if not held:
            constants = replace(constants, weights=constants.weights + step[count:])
        moved = np.abs(step).max()
        del step
        if not learning and moved < tolerance:
            break
    posterior = Posterior(problem, own, constants, hold_weights=True)
    variance = posterior.players.variances()
    for _ in range(2):
        variance = posterior.chain(posterior.evidence(variance)).variances()
    return Solution(own, variance, constants, settled=bool(moved < tolerance))


def _learn(posterior: Posterior, variance: Floats | None) -> tuple[Floats, Constants]:
    evidence = posterior.evidence(posterior.players.variances() if variance is None else variance)
    constants = replace(
        posterior.constants,
        variances=likelier_variances(posterior, evidence),
        game_weight=game_weight(posterior.problem.score, posterior.expected()),
    )
    return posterior.chain(evidence).variances(), constants


# Uncertainty that counts everything: a group that plays only among itself may be misplaced as a whole.
#
# `Solution.variance` looks at one player at a time. This draws whole histories from the posterior instead, at the cost
# of one Newton step for each draw, so it suits a school rather than a server.


ACCURACY = 0.003


class PosteriorDraw(NamedTuple):
    own: Floats
    weights: Floats


def joint_draws(
    problem: Problem, solution: Solution, count: int, seed: int = 0
) -> tuple[Floats, Iterator[PosteriorDraw]]:
    """Each player-day's variance if all else were known, and draws of where all else puts it.

    The whole variance of anything linear in one player-day and the weights is the first plus its variance over the
    draws. Splitting it so leaves only the shared part to chance, and a few dozen draws are enough.
    """
    posterior = Posterior(problem, solution.own, solution.constants)
    random = np.random.default_rng(seed)
    size = len(solution.own)

    def draw() -> PosteriorDraw:
        # A load whose covariance is the precision matrix gives, once solved, a draw whose covariance is its inverse.
        load = posterior.spread(np.sqrt(posterior.information) * random.standard_normal(len(problem.score)))
        along_links = np.sqrt(posterior.link) * random.standard_normal(size)
        load[:size] += np.sqrt(posterior.ground) * random.standard_normal(size) + along_links - np.roll(along_links, 1)
        load[size:] += np.sqrt(posterior.weight_precision) * random.standard_normal(len(problem.weights))
        alone = posterior.players.solve(load[:size])
        offset = posterior.solve(load, ACCURACY)
        return PosteriorDraw(solution.own + offset[:size] - alone, solution.constants.weights + offset[size:])

    return posterior.players.variances(), (draw() for _ in range(count))
