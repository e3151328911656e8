"""The rating at which a score is just what was to be expected."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from operator import mul

from rankbook.model.numbers import round_half_away
from rankbook.rules.elo import expected_score
from rankbook.rules.sca.settings import ScaSettings


@dataclass(slots=True)
class Tally:
    """Some rated games of one student."""

    opponents: list[int] = field(default_factory=list)
    """Each at their rating just before that game."""
    score: float = 0


def performance(settings: ScaSettings, tally: Tally) -> int | None:
    """No rating fits a perfect score or a score of zero, so those get draws against the average, or no performance."""
    count, rules, scale = len(tally.opponents), settings.performance, settings.scale
    draws = rules.perfect_score_draws if tally.score == count else rules.zero_score_draws if not tally.score else 0
    if not count or not (tally.score or draws):
        return None
    average = sum(tally.opponents) / count
    opponents, score = [*tally.opponents, *[average] * draws], tally.score + draws / 2
    lead = scale * math.log10(score / (count + draws - score))
    low, high, rating = min(opponents) + lead, max(opponents) + lead, average + lead
    while high - low > 1e-7:  # Newton's method, held within the bounds by bisection
        expected = [expected_score(rating, opponent, scale) for opponent in opponents]
        total = sum(expected)
        slope = (total - sum(map(mul, expected, expected))) * math.log(10) / scale
        step = (score - total) / slope if slope > 0 else math.inf
        if abs(step) < 1e-2:  # what is left after this step is below a millionth
            return round_half_away(rating + step)
        low, high = (rating, high) if total < score else (low, rating)
        rating = rating + step if low < rating + step < high else (low + high) / 2
    return round_half_away(rating)


def surely_below(settings: ScaSettings, tally: Tally, rating: int) -> bool:
    """A quick test that spares finding most performances: one point less would have predicted a higher score."""
    return 0 < tally.score < sum(map(_expected_at(rating - 1, settings.scale), tally.opponents))


@lru_cache(maxsize=16)
def _expected_at(rating: int, scale: float) -> Callable[[int], float]:
    return cache(partial(expected_score, rating, scale=scale))
