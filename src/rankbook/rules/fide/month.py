"""What one month's games do to one player's place on the next list. The formulas also take arrays of players."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple

from rankbook.model.games import UNDATED, EventId, Game
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.fide.settings import FideSettings
from rankbook.rules.system import FLOATS, Maths

LISTS_KEPT = 12
"""An event is at most a year long, so no older list is ever asked for."""


class Encounter(NamedTuple):
    """A game against a rated opponent, with both ratings from the list in force on the event's first day."""

    own: int | None
    opponent: int
    score: int
    """In hundredths."""
    event: EventId
    day: date

    def expected(self, settings: FideSettings, own: int) -> int:
        hundredths: int = settings.expected(FLOATS, own, self.opponent, settings.gap.may_be_uncapped(self.day))
        return hundredths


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


def k_class(maths: Maths, settings: FideSettings, highest: Any, experience: Any, born: Any, month: int) -> Any:
    """0 for a master, 1 for a junior, 2 for a newcomer and 3 for the others. `born` is 0 where it is unknown."""
    k, is_dated = settings.k, month != month_of(UNDATED)
    junior = is_dated & (born != 0) & (month // 12 <= born + k.junior_age) & (highest < k.junior_rating)
    by_games = maths.choose(experience < k.newcomer_games, 2, 3)
    return maths.choose(highest >= k.master_rating, 0, maths.choose(junior, 1, by_games))


def month_change(maths: Maths, settings: FideSettings, kind: Any, games: Any, surplus: Any) -> tuple[Any, Any, Any]:
    """The usual K of this `k_class`, the K for so many games, and the change for a surplus in hundredths."""
    rules = settings.k
    usual = maths.look_up((rules.master, rules.junior, rules.newcomer, rules.other), kind)
    k = maths.smaller(usual, rules.most_times_games // games)
    return usual, k, maths.rounded(k * surplus / 100)


def earned_rating(maths: Maths, settings: FideSettings, games: Any, score: Any, opponents: Any) -> Any:
    """What a pool of games earns an unrated player, from its score and the sum of its opponents' ratings."""
    rules = settings.first_rating
    count = games + rules.draws
    lead = settings.lead(maths, maths.rounded((score + 50 * rules.draws) / count))
    return maths.rounded((opponents + rules.draws * rules.draws_against) / count + lead)


def close_month(
    settings: FideSettings, own: FideStanding, month: int, encounters: list[Encounter], born: int | None
) -> tuple[FideStanding, Reason]:
    if own.rating is None:
        new, why = _towards_first_rating(settings, own, month, encounters)
    else:
        new, why = _rated_month(settings, own, own.rating, month, encounters, born)
    earlier = (*own.earlier, (month, own.rating))[-LISTS_KEPT:]
    return replace(new, earlier=earlier, highest=max(own.highest, new.rating or 0)), why


def _rated_month(
    settings: FideSettings, own: FideStanding, rating: int, month: int, encounters: list[Encounter], born: int | None
) -> tuple[FideStanding, Reason]:
    surplus = sum(e.score - e.expected(settings, e.own or rating) for e in encounters)
    kind = k_class(FLOATS, settings, own.highest, own.experience, born or 0, month)
    usual, k, change = month_change(FLOATS, settings, kind, len(encounters), surplus)
    why = sentences(
        Reason("fide.month", count=len(encounters), surplus=surplus / 100, k=k, change=change),
        _why_k(settings, kind) if k == usual else Reason("fide.k_reduced", most=settings.k.most_times_games),
    )
    if rating + change < settings.floor:
        unrated = replace(own, rating=None, experience=0, pool=(), has_started=False)
        return unrated, sentences(why, Reason("fide.below_floor", floor=settings.floor))
    return replace(own, rating=rating + change, experience=own.experience + len(encounters)), why


def _why_k(settings: FideSettings, kind: int) -> Reason | None:
    k = settings.k
    if kind == 0:
        return Reason("fide.k_master", k=k.master, rating=k.master_rating)
    if kind == 1:
        return Reason("fide.k_junior", k=k.junior)
    return Reason("fide.k_newcomer", k=k.newcomer, games=k.newcomer_games) if kind == 2 else None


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
    score = sum(e.score for e in pool)
    earned = earned_rating(FLOATS, settings, len(pool), score, sum(e.opponent for e in pool))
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
