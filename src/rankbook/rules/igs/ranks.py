"""A player's points and rank: where they start, how they show, the handicap that they call for, and their graph."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rankbook.model.handicap import Handicap
from rankbook.model.numbers import round_half_away
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.igs.settings import GraphSettings, IgsHandicaps, IgsSettings, Scale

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


def handicap(settings: IgsSettings, one: Rank, other: Rank) -> Handicap:
    """The weaker player is Black. Of two equals, the first is."""
    (low, black), (high, white) = sorted((_placed(settings, one), _placed(settings, other)), key=lambda pair: pair[0])
    gap, proper = high - low, settings.handicap.proper
    terms = proper[min(gap, len(proper) - 1)]
    if not gap:
        why = Reason("handicap.same_rank", rank=black) if black == white else None
        given = Reason("handicap.even", komi=terms.komi)
    else:
        why = Reason("handicap.levels", gap=gap / 2)
        given = Reason("handicap.no_komi", black=black, komi=terms.komi)
    if terms.stones:
        given = Reason("handicap.stones", black=black, stones=terms.stones, komi=terms.komi)
    warning = Reason("handicap.too_far", most=(len(proper) - 1) / 2) if gap >= len(proper) else None
    if outside := [rank for rank in (black, white) if rank.grade in (Grade.BEGINNER, Grade.PRO)]:
        warning = Reason("handicap.no_points", rank=outside[0])
    return Handicap(black, white, terms.stones, terms.komi, not gap, sentences(why, given, warning))


def worth(rules: IgsHandicaps, stones: int | None, komi: float | None) -> int:
    """In half levels, to the nearest; a tie goes up."""
    if komi is None:
        komi = rules.blank_komi_with_stones if stones else rules.even_komi
    return math.floor(2 * (max(stones or 0, 1) - 1 + (rules.even_komi - komi) / rules.komi_per_level) + 0.5 + 1e-9)


def _placed(settings: IgsSettings, rank: Rank) -> tuple[int, Rank]:
    """A rank's half levels, and how it shows. Beginners stand just below the scale, professionals just above."""
    standing = entering(settings, rank)
    if standing.outside:
        return (2 * settings.scale.top + 2 if rank.grade is Grade.PRO else -2), standing.outside
    standing = replace(standing, established=rank.mark != "?")
    return half_levels(settings.scale, standing), shown_rank(settings.scale, standing)


_UNKNOWN_TIME = time(12)


def daily_graph(
    graph: GraphSettings, ratings: Iterable[tuple[date, time | None, float]], clock: tzinfo | None = None
) -> list[tuple[date, float]]:
    """The rating at the graph's hour, on each day that follows a game; on the days between, it stays level.

    `ratings` has the rating after each game in play order, with times on `clock` (by default the graph's zone).
    """
    zone, points = ZoneInfo(graph.zone), {}
    for day, moment, rating in ratings:
        if not 1 < day.year < date.max.year:  # undated
            continue
        played = datetime.combine(day, moment or _UNKNOWN_TIME, clock or zone).astimezone(zone)
        points[played.date() + timedelta(days=played.time() > graph.hour)] = rating
    return sorted(points.items())
