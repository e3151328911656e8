"""A new student's first rating."""

from rankbook.model.reasons import Reason, sentences
from rankbook.rules.sca.performance import Tally, performance, surely_below
from rankbook.rules.sca.settings import ScaSettings
from rankbook.rules.system import outcome


def first_rating(settings: ScaSettings, trial: Tally) -> int | None:
    """None if the student has to start afresh."""
    floor = settings.established.floor
    achieved = None if surely_below(settings, trial, floor) else performance(settings, trial)
    return None if achieved is None or achieved < floor else min(achieved, settings.newcomers.most)


def game_reason(score: float, opponent: int) -> Reason:
    return Reason("sca.trial_game", outcome=outcome(score), opponent=opponent)


def trial_reason(settings: ScaSettings, trial: Tally) -> Reason:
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
