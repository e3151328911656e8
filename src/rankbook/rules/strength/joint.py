"""Uncertainty that counts everything: a group that plays only among itself may be misplaced as a whole.

`Solution.variance` looks at one player at a time. This draws whole histories from the posterior instead, at the
cost of one Newton step for each draw, so it suits a school rather than a server.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rankbook.rules.strength.arrays import Floats
from rankbook.rules.strength.posterior import Posterior
from rankbook.rules.strength.problem import Problem, Solution

ACCURACY = 0.003


class Draw(NamedTuple):
    own: Floats
    weights: Floats


def joint_draws(problem: Problem, solution: Solution, count: int, seed: int = 0) -> tuple[Floats, Iterator[Draw]]:
    """Each player-day's variance if all else were known, and draws of where all else puts it.

    The whole variance of anything linear in one player-day and the weights is the first plus its variance over the
    draws. Splitting it so leaves only the shared part to chance, and a few dozen draws are enough.
    """
    posterior = Posterior(problem, solution.own, solution.constants)
    random = np.random.default_rng(seed)
    size = len(solution.own)

    def draw() -> Draw:
        # A load whose covariance is the precision matrix gives, once solved, a draw whose covariance is its inverse.
        load = posterior.spread(np.sqrt(posterior.information) * random.standard_normal(len(problem.score)))
        along_links = np.sqrt(posterior.link) * random.standard_normal(size)
        load[:size] += np.sqrt(posterior.ground) * random.standard_normal(size) + along_links - np.roll(along_links, 1)
        load[size:] += np.sqrt(posterior.weight_precision) * random.standard_normal(len(problem.weights))
        alone = posterior.players.solve(load[:size])
        offset = posterior.solve(load, ACCURACY)
        return Draw(solution.own + offset[:size] - alone, solution.constants.weights + offset[size:])

    return posterior.players.variances(), (draw() for _ in range(count))
