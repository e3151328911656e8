"""A player's points and rank: where they start, and how they show."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from rankbook.model.numbers import round_half_away
from rankbook.model.ranks import Grade, Rank
from rankbook.rules.igs.settings import IgsSettings, Scale

BEGINNER = Rank(Grade.BEGINNER)


@dataclass(slots=True)
class IgsStanding:
    outside: Rank | None = None
    """`BC` or a professional rank, for those who have no points."""
    points: int = 0
    step: int = -1
    """The rank, counted from the weakest. The border zone makes it more than a function of the points."""
    established: bool = False
    valid_games: int = 0
    recent: list[int] = field(default_factory=list)
    """The days (ordinals) of the latest valid games, as many as the multiplier can count."""
    credit_due: bool = False
    """They entered established, and their first game is still to come."""
    beginner_wins: int = 0
    games: int = 0
    last_played: date | None = None


class Bar(NamedTuple):
    """The promotion and demotion bar. A mark is None at the end of the scale."""

    points: int
    demotion: int | None
    """The fewest points that keep the rank."""
    start: int
    plus: int
    promotion: int | None


def entering(settings: IgsSettings, written: Rank | None) -> IgsStanding:
    scale, rank = settings.scale, written or settings.entering.no_rank
    if rank.grade is Grade.PRO:
        return IgsStanding(outside=rank.plain)
    level = _from_old_system(settings, rank) if rank.mark == "*" else rank.level
    if rank.grade is Grade.BEGINNER or level < scale.weakest.level:
        return IgsStanding(outside=BEGINNER)
    step = min(level - scale.weakest.level, scale.top)
    points = step * scale.per_rank + (scale.entry_plus if rank.mark == "+" else scale.entry)
    established = rank.mark == "*" or (rank.mark != "?" and settings.entering.plain_rank_is_established)
    return IgsStanding(points=points, step=step, established=established, credit_due=established)


def at_points(scale: Scale, standing: IgsStanding, points: float) -> IgsStanding:
    """A copy with these points, and the rank that follows from them."""
    held, step = scale.place(round_half_away(points), standing.step)
    return replace(standing, outside=None, points=held, step=step, recent=list(standing.recent))


def half_levels(scale: Scale, standing: IgsStanding) -> int:
    """Twice the level: a shown `+` is worth half a rank."""
    return 2 * standing.step + (standing.established and standing.points >= standing.step * scale.per_rank + scale.plus)


def shown_rank(scale: Scale, standing: IgsStanding) -> Rank:
    if standing.outside:
        return standing.outside
    mark = "?" if not standing.established else "+" if half_levels(scale, standing) % 2 else ""
    return replace(scale.rank(standing.step), mark=mark)


def bar(scale: Scale, standing: IgsStanding) -> Bar | None:
    if standing.outside:
        return None
    start = standing.step * scale.per_rank
    demotion = start - scale.border if start > scale.border else None
    promotion = start + scale.per_rank if standing.step < scale.top else None
    return Bar(standing.points, demotion, start, start + scale.plus, promotion)


def _from_old_system(settings: IgsSettings, rank: Rank) -> int:
    """The weak end of the old scale is squeezed evenly into the new one."""
    first, old_end, new_end = (
        rank.level for rank in (settings.old_system.first_squeezed, settings.old_system.weakest, settings.scale.weakest)
    )
    if rank.level < old_end:
        return new_end - 1
    if rank.level >= first:
        return rank.level
    return first - round_half_away((first - rank.level) * (first - new_end) / (first - old_end))
