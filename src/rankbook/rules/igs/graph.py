"""The rating graph, which is brought up to date once a day."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from rankbook.rules.igs.settings import Graph

_UNKNOWN_TIME = time(12)


def daily_graph(
    graph: Graph, ratings: Iterable[tuple[date, time | None, float]], clock: tzinfo | None = None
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
