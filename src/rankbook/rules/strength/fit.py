"""Fits a whole history: Newton steps for the strengths and weights, in turn with steps for the variances."""

import math
from dataclasses import replace

import numpy as np

from rankbook.rules.strength.arrays import Floats
from rankbook.rules.strength.posterior import Posterior
from rankbook.rules.strength.problem import Constants, Problem, Solution
from rankbook.rules.strength.variances import game_weight, likelier_variances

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
