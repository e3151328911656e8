"""One player across the book: their lists and their graph."""

from collections.abc import Iterator
from datetime import date
from zoneinfo import ZoneInfo

from rankbook.club.book.aliases import played_by
from rankbook.club.book.cache.store import listing_of
from rankbook.club.book.club import the_club
from rankbook.club.book.leaders import shown_lists
from rankbook.club.book.models import GameRow, RatingList, StoredLine
from rankbook.club.book.ratings import PlayerRating, stored_changes
from rankbook.club.book.records import counted_games
from rankbook.model.games import UNDATED
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.igs.engine import Igs
from rankbook.rules.igs.ranks import daily_graph
from rankbook.rules.system import Listing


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


def rating_graph(rating_list: RatingList, rating: PlayerRating) -> list[tuple[date, float, float]]:
    """Each point's day, rating and deviation (or 0). A career of a single day has a point for each game."""
    player, system = rating.listing.player, rating.system
    changes = [
        (change, change.after)
        for change in stored_changes(rating_list, player)
        if change.after is not None and change.date != UNDATED and (change.rated or change.before != change.after)
    ]
    if not changes:
        return []
    if isinstance(system, Igs):
        times = dict(GameRow.objects.filter(played_by([player]), time__isnull=False).values_list("id", "time"))
        played = ((change.date, times.get(change.game or 0), after) for change, after in changes)
        daily = daily_graph(system.settings.graph, played, ZoneInfo(the_club().time_zone))
        return [(day, after, 0.0) for day, after in daily]
    last_of_day = list({change.day: (change, after) for change, after in changes}.values())
    deviation, points = 0.0, []
    for change, after in last_of_day if len(last_of_day) > 1 else changes:
        if rating.listing.deviation is not None:
            deviation = next(_deviations(change.reason), deviation)
        points.append((change.date, after, deviation))
    return points


def _deviations(figure: object) -> Iterator[float]:
    """A change keeps its deviation only among the figures of its reason."""
    if isinstance(figure, Reason):
        if isinstance(deviation := figure.figures.get("deviation"), int | float):
            yield deviation
        figure = tuple(figure.figures.values())
    if isinstance(figure, tuple):
        for part in figure:
            yield from _deviations(part)
