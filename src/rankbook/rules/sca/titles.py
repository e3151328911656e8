"""Norms, and the titles that they earn."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from rankbook.model.games import UNDATED, EventId
from rankbook.model.reasons import Reason
from rankbook.rules.sca.performance import Tally, performance, surely_below
from rankbook.rules.sca.settings import ScaSettings, Title
from rankbook.rules.system import Norm


@dataclass(slots=True)
class Attempt(Tally):
    """A student's rated games in one event."""

    large_field: bool = False
    last_day: date = UNDATED


def norms(settings: ScaSettings, attempts: Mapping[EventId, Attempt]) -> tuple[Norm, ...]:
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


def titles(settings: ScaSettings, brought: Sequence[str], scored: Sequence[Norm]) -> tuple[str, ...]:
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
