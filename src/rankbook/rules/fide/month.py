"""What one month's games do to one player's place on the next list."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from rankbook.model.games import UNDATED, EventId, Game
from rankbook.model.numbers import round_half_away
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.fide.settings import FideSettings

_LISTS_KEPT = 12
"""An event is at most a year long, so no older list is ever asked for."""


class Encounter(NamedTuple):
    """A game against a rated opponent, with both ratings from the list in force on the event's first day."""

    own: int | None
    opponent: int
    score: int
    """In hundredths."""
    event: EventId
    day: date


@dataclass(slots=True)
class Month:
    last_game: Game
    encounters: list[Encounter] = field(default_factory=list)


@dataclass(slots=True)
class FideStanding:
    rating: int | None
    highest: int = 0
    """Ever listed."""
    experience: int = 0
    """Rated games, as K counts them."""
    earlier: tuple[tuple[int, int | None], ...] = ()
    """The latest former ratings, each with the last month in which it was in force."""
    pool: tuple[Encounter, ...] = ()
    """An unrated player's games towards a first rating."""
    has_started: bool = False
    games: int = 0
    last_played: date | None = None

    def rating_in(self, month: int) -> int | None:
        return next((rating for until, rating in self.earlier if month <= until), self.rating)


def month_of(day: date) -> int:
    return 12 * day.year + day.month - 1


def close_month(
    settings: FideSettings, own: FideStanding, month: int, encounters: list[Encounter], born: int | None
) -> tuple[FideStanding, Reason]:
    if own.rating is None:
        new, why = _towards_first_rating(settings, own, month, encounters)
    else:
        new, why = _rated_month(settings, own, own.rating, month, encounters, born)
    earlier = (*own.earlier, (month, own.rating))[-_LISTS_KEPT:]
    return replace(new, earlier=earlier, highest=max(own.highest, new.rating or 0)), why


def _rated_month(
    settings: FideSettings, own: FideStanding, rating: int, month: int, encounters: list[Encounter], born: int | None
) -> tuple[FideStanding, Reason]:
    surplus = sum(e.score - settings.expected(e.own or rating, e.opponent, e.day) for e in encounters)
    usual, why_k = _k(settings, own, month, born)
    k = min(usual, settings.k.most_times_games // len(encounters))
    change = round_half_away(k * surplus / 100)
    why = sentences(
        Reason("fide.month", count=len(encounters), surplus=surplus / 100, k=k, change=change),
        why_k if k == usual else Reason("fide.k_reduced", most=settings.k.most_times_games),
    )
    if rating + change < settings.floor:
        unrated = replace(own, rating=None, experience=0, pool=(), has_started=False)
        return unrated, sentences(why, Reason("fide.below_floor", floor=settings.floor))
    return replace(own, rating=rating + change, experience=own.experience + len(encounters)), why


def _k(settings: FideSettings, own: FideStanding, month: int, born: int | None) -> tuple[int, Reason | None]:
    k, is_dated = settings.k, month != month_of(UNDATED)
    if own.highest >= k.master_rating:
        return k.master, Reason("fide.k_master", k=k.master, rating=k.master_rating)
    if born and is_dated and month // 12 <= born + k.junior_age and own.highest < k.junior_rating:
        return k.junior, Reason("fide.k_junior", k=k.junior)
    if own.experience < k.newcomer_games:
        return k.newcomer, Reason("fide.k_newcomer", k=k.newcomer, games=k.newcomer_games)
    return k.other, None


def _towards_first_rating(
    settings: FideSettings, own: FideStanding, month: int, encounters: list[Encounter]
) -> tuple[FideStanding, Reason]:
    rules, ignored = settings.first_rating, None
    first_event = encounters[0].event
    if not own.has_started and not any(e.score for e in encounters if e.event == first_event):
        encounters, ignored = [e for e in encounters if e.event != first_event], Reason("fide.first_event_ignored")
    pool = tuple(e for e in (*own.pool, *encounters) if month - month_of(e.day) < rules.months)
    own = replace(own, pool=pool, has_started=True)
    if len(pool) < rules.games:
        return own, sentences(ignored, Reason("fide.pooled", games=len(pool), needed=rules.games))
    count, score = len(pool) + rules.draws, sum(e.score for e in pool)
    total = sum(e.opponent for e in pool) + rules.draws * rules.draws_against
    earned = round_half_away(total / count + settings.lead(round_half_away((score + 50 * rules.draws) / count)))
    why = Reason(
        "fide.first_rating",
        score=score / 100,
        games=len(pool),
        draws=rules.draws,
        against=rules.draws_against,
        rating=earned,
    )
    if earned < settings.floor:
        return own, sentences(ignored, why, Reason("fide.not_published", floor=settings.floor))
    capped = Reason("fide.capped", most=rules.most) if earned > rules.most else None
    return replace(own, rating=min(earned, rules.most), experience=len(pool), pool=()), sentences(ignored, why, capped)
