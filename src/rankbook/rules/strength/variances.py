"""How widely newcomers are spread and how fast strength drifts, chosen to make the games most likely.

Near the current estimate, a player's games act as one noisy measurement on each day played. The likelihood of those
measurements, with the strengths integrated out, has a closed form, and is climbed one variance at a time.
"""

import math

import numpy as np

from rankbook.rules.strength.arrays import Floats
from rankbook.rules.strength.chain import Chain, multiply
from rankbook.rules.strength.posterior import Posterior, random_walk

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
