"""The rating at which a score was just to be expected, and what it earns: a first rating, norms and titles."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache, partial
from operator import mul

from rankbook.model.games import UNDATED, EventId
from rankbook.model.numbers import round_half_away
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.elo import expected_score
from rankbook.rules.sca.settings import ScaSettings, Title
from rankbook.rules.system import Norm, outcome


@dataclass(slots=True)
class Scorecard:
    """Some rated games of one student."""

    opponents: list[int] = field(default_factory=list)
    """Each at their rating just before that game."""
    score: float = 0


def performance(settings: ScaSettings, tally: Scorecard) -> int | None:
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


def surely_below(settings: ScaSettings, tally: Scorecard, rating: int) -> bool:
    """A quick test that spares finding most performances: one point less would have predicted a higher score."""
    return 0 < tally.score < sum(map(_expected_at(rating - 1, settings.scale), tally.opponents))


@lru_cache(maxsize=16)
def _expected_at(rating: int, scale: float) -> Callable[[int], float]:
    return cache(partial(expected_score, rating, scale=scale))


def first_rating(settings: ScaSettings, trial: Scorecard) -> int | None:
    """None if the student has to start afresh."""
    floor = settings.established.floor
    achieved = None if surely_below(settings, trial, floor) else performance(settings, trial)
    return None if achieved is None or achieved < floor else min(achieved, settings.newcomers.most)


def game_reason(score: float, opponent: int) -> Reason:
    return Reason("sca.trial_game", outcome=outcome(score), opponent=opponent)


def trial_reason(settings: ScaSettings, trial: Scorecard) -> Reason:
    rules, achieved, rating = settings.established, performance(settings, trial), first_rating(settings, trial)
    if achieved is None:
        scored = Reason("sca.no_score", games=len(trial.opponents))
    else:
        scored = Reason("sca.performance", score=trial.score, games=len(trial.opponents), performance=achieved)
    if rating is None:
        return sentences(scored, Reason("sca.start_again", floor=rules.floor, rating=rules.restart_at))
    return sentences(
        scored, Reason("sca.first_rating") if rating == achieved else Reason("sca.first_rating_capped", rating=rating)
    )


@dataclass(slots=True)
class NormAttempt(Scorecard):
    """A student's rated games in one event."""

    large_field: bool = False
    last_day: date = UNDATED


def norms_scored(settings: ScaSettings, attempts: Mapping[EventId, NormAttempt]) -> tuple[Norm, ...]:
    """One for each title whose performance was reached, in each event."""
    easiest = min((title.performance for title in settings.titles), default=0)
    return tuple(
        Norm(title.code, event, achieved, attempt.last_day)
        for event, attempt in attempts.items()
        if attempt.large_field and len(attempt.opponents) >= settings.norms.games
        if not surely_below(settings, attempt, easiest) and (achieved := performance(settings, attempt)) is not None
        for title in settings.titles
        if achieved >= title.performance
    )


def earning_norm(title: Title, scored: Iterable[Norm]) -> Norm | None:
    """The norm that completed the title."""
    own = sorted((norm for norm in scored if norm.title == title.code), key=lambda norm: norm.date)
    return own[title.norms - 1] if len(own) >= title.norms else None


def is_held(title: Title, brought: Iterable[str]) -> bool:
    """Whether the players sheet lists it, by code or by name."""
    return any(written.casefold() in (title.code.casefold(), title.name.casefold()) for written in brought)


def titles_held(settings: ScaSettings, brought: Sequence[str], scored: Sequence[Norm]) -> tuple[str, ...]:
    return tuple(title.code for title in settings.titles if is_held(title, brought) or earning_norm(title, scored))


def next_title(settings: ScaSettings, held: Sequence[str], scored: Sequence[Norm]) -> Reason | None:
    best = max((title.performance for title in settings.titles if title.code in held), default=None)
    ahead = [
        title for title in settings.titles if title.code not in held and (best is None or title.performance >= best)
    ]
    if not ahead:
        return None
    title = min(ahead, key=lambda title: title.performance)
    return Reason(
        "sca.goal_title",
        title=title.name,
        performance=title.performance,
        count=title.norms - sum(norm.title == title.code for norm in scored),
        games=settings.norms.games,
        participants=settings.norms.participants,
    )
