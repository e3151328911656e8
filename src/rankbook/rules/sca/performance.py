"""The rating at which a score is just what was to be expected."""

import math
from collections import Counter
from dataclasses import dataclass, field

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
    opponents = [*Counter(tally.opponents).items(), (average, draws)]
    score = tally.score + draws / 2
    lead = scale * math.log10(score / (count + draws - score))
    low, high, rating = min(tally.opponents) + lead, max(tally.opponents) + lead, average + lead
    while high - low > 1e-7:  # Newton's method, held within the bounds by bisection
        total = slope = 0.0
        for opponent, games in opponents:
            expected = expected_score(rating, opponent, scale)
            total += games * expected
            slope += games * expected * (1 - expected)
        step = (score - total) * scale / math.log(10) / slope if slope else math.inf
        if abs(step) < 1e-3:
            return round_half_away(rating + step)
        low, high = (rating, high) if total < score else (low, rating)
        rating = rating + step if low < rating + step < high else (low + high) / 2
    return round_half_away(rating)
