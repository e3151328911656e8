"""The lists at a glance: their rulebooks, and who stands where among the live players."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Count, Exists, F, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from rankbook.club.book.cache.replay import blank_system
from rankbook.club.book.cache.store import Present, cache_of, listing_of
from rankbook.club.book.club import the_club
from rankbook.club.book.membership import outsiders
from rankbook.club.book.models import Edition, PlayerRow, RatingList, StoredLine
from rankbook.club.database import snapshot
from rankbook.rulebooks import Rulebook
from rankbook.rules.system import Listing


class Summary(NamedTuple):
    rating_list: RatingList
    rulebook: Rulebook
    """The one in force today."""
    decimals: int
    leaders: list[tuple[PlayerRow, Listing]]


def shown_lists() -> QuerySet[RatingList]:
    """Those that the club has chosen. One that is only kept for the API or a ladder is shown if there is no other."""
    return RatingList.objects.filter(Q(chosen=True) | ~Exists(RatingList.objects.filter(chosen=True)))


def summaries(most: int) -> list[Summary]:
    """Each list that is shown, with its best live players, in the same few queries however many lists there are."""
    today, leaders = the_club().today(), defaultdict(list)
    order = (F("rating").desc(), F("player__key").asc(), F("player").asc())
    placed = _live().annotate(place=Window(RowNumber(), partition_by="cache", order_by=order))
    best = list(placed.filter(place__lte=most).order_by("place").values_list("id", flat=True))
    rows = StoredLine.objects.select_related("player").defer("state", "pending").in_bulk(best)
    for row in filter(None, map(rows.get, best)):
        leaders[row.cache_id].append((row.player, listing_of(row.listing)))
    found = []
    for each in shown_lists().prefetch_related("editions"):
        editions = list(each.editions.all())
        current = [edition for edition in editions if edition.start <= today][-1]
        found.append(Summary(each, current.rulebook, blank_system(current).decimals, leaders[each.id]))
    return found


def rulebooks_in_force() -> list[Rulebook]:
    """Today's, of the certificates and of each list."""
    editions = Edition.objects.filter(start__lte=the_club().today())
    return [edition.rulebook for edition in {each.rating_list_id: each for each in editions}.values()]


def place_of(rating_list: RatingList, player: PlayerRow, rating: float) -> tuple[int, int]:
    """A live player's place, as the list shows it, and how many live players have a rating."""
    before = Q(player__key__lt=player.key) | Q(player__key=player.key, player__lt=player.id)
    ahead = Count("id", filter=Q(rating__gt=rating) | (Q(rating=rating) & before))
    counts = _live().filter(cache=rating_list.id).aggregate(ahead=ahead, all=Count("id"))
    return counts["ahead"] + 1, counts["all"]


def is_still_open(rating_list: RatingList) -> bool:
    """Whether the list's last day, event or month can take more games. The cache closes it only at the next game."""
    with snapshot():
        system = Present(cache_of(rating_list.id)).replay.system
        system.advance(the_club().today())
        return bool(system.pending().states)


def _live() -> QuerySet[StoredLine]:
    shown = StoredLine.objects.filter(generation=F("cache__generation"), player__erased=False, player__merged_into=None)
    today = the_club().today()
    return shown.filter(rating__isnull=False, active_until__gte=today).exclude(player__in=outsiders(today))
