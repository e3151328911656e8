"""One player across the book: their lists and their graph."""

from collections import defaultdict
from datetime import date, time
from typing import Any, NamedTuple, TypeAlias
from zoneinfo import ZoneInfo

from rankbook.club.book.aliases import played_by
from rankbook.club.book.cache.packing import StoredChange
from rankbook.club.book.cache.store import Present, cache_of, listing_of
from rankbook.club.book.club import the_club
from rankbook.club.book.leaders import shown_lists
from rankbook.club.book.models import Checkpoint, GameRow, History, RatingList, StoredLine
from rankbook.club.book.ratings import PlayerRating, stored_changes, unpacked
from rankbook.club.book.records import counted_games
from rankbook.club.database import snapshot
from rankbook.model.games import UNDATED
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.igs.engine import Igs
from rankbook.rules.igs.ranks import daily_graph
from rankbook.rules.system import Listing, RatingSystem

GraphPoint: TypeAlias = tuple[date, float, float]
"""A day, the rating, and its deviation or 0."""


class ListCareer(NamedTuple):
    system: RatingSystem[Any, Any]
    listing: Listing
    goals: list[Reason]
    changes: list[StoredChange]
    """Oldest first."""
    graph: list[GraphPoint]


class _Clock(NamedTuple):
    times: dict[int, time | None]
    """By game."""
    zone: ZoneInfo


def lists_of(player: PlayerId, *, hidden: bool = False) -> list[tuple[RatingList, Listing]]:
    """The lists in which they have played. For a newcomer, those that show them already. The club's choice first.

    With `hidden`, also those that the pages do not show.
    """
    among = RatingList.objects.all() if hidden else shown_lists()
    lists = {(each.id, each.cache.generation): each for each in among.select_related("cache")}
    # Naming the lists and generations lets the database use its index of lines.
    rows = StoredLine.objects.filter(
        cache__in={key[0] for key in lists}, generation__in={key[1] for key in lists}, player=player
    )
    lines = {
        (cache, generation): text for cache, generation, text in rows.values_list("cache", "generation", "listing")
    }
    found = [(each, listing_of(lines[key])) for key, each in lists.items() if key in lines]
    played = {each.sport for each, listing in found if each.chosen and (listing.games or listing.last_played)}
    found = [(each, listing) for each, listing in found if not (played and each.chosen) or each.sport in played]
    return sorted(found, key=lambda pair: (not pair[0].chosen, not pair[1].games))


def count_games(player: PlayerId) -> int:
    return counted_games().filter(played_by([player])).count()


def list_careers(rating_list: RatingList, players: list[PlayerId]) -> dict[PlayerId, ListCareer]:
    """Of those of these players who have a rating from games in it. More players take no more queries."""
    with snapshot():
        present = Present(cache_of(rating_list.id))
        present.fetch(players)
        system, careers = present.replay.system, {}
        settled = system.pending().states
        batches: dict[PlayerId, list[bytes]] = defaultdict(list)
        shown = Checkpoint.objects.filter(cache=rating_list.id, shown=True).values("id")
        history = History.objects.filter(checkpoint__in=shown, player__in=players).order_by("id")
        for player, batch in history.values_list("player", "changes"):
            batches[player].append(batch)
        clock = _clock(system, players)
        for player in players:
            if (line := present.stored.get(player)) is None or player not in present.scope.players:
                continue
            if (listing := listing_of(line.listing)).games and listing.rating is not None:
                standing = settled[player] if player in settled else system.peek(player)
                changes = unpacked([*batches[player], *filter(None, [line.pending])])
                graph = _graph(system, listing, changes, clock)
                careers[player] = ListCareer(system, listing, system.goals(player, standing), changes, graph)
        return careers


def rating_graph(rating_list: RatingList, rating: PlayerRating) -> list[GraphPoint]:
    """A career of a single day has a point for each game."""
    player, system = rating.listing.player, rating.system
    return _graph(system, rating.listing, stored_changes(rating_list, player), _clock(system, [player]))


def _clock(system: RatingSystem[Any, Any], players: list[PlayerId]) -> _Clock | None:
    """Only for the rules whose graph goes by the time of day."""
    if not isinstance(system, Igs):
        return None
    times = GameRow.objects.filter(played_by(players), time__isnull=False).values_list("id", "time")
    return _Clock(dict(times), ZoneInfo(the_club().time_zone))


def _graph(
    system: RatingSystem[Any, Any], listing: Listing, stored: list[StoredChange], clock: _Clock | None
) -> list[GraphPoint]:
    undated = UNDATED.toordinal()
    changes = [
        (change, change.after)
        for change in stored
        if change.after is not None and change.day != undated and (change.rated or change.before != change.after)
    ]
    if not changes:
        return []
    if clock:
        played = ((change.date, clock.times.get(change.game or 0), after) for change, after in changes)
        return [(day, after, 0.0) for day, after in daily_graph(system.settings.graph, played, clock.zone)]
    last_of_day = list({change.day: (change, after) for change, after in changes}.values())
    deviation, points = 0.0, []
    for change, after in last_of_day if len(last_of_day) > 1 else changes:
        deviation = change.deviation or deviation  # a teacher's adjustment has none
        points.append((change.date, after, deviation))
    return points
