"""Reading the lists: a player's line, who stands where, and one player across the book."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, time
from typing import Any, NamedTuple, TypeAlias
from zoneinfo import ZoneInfo

from django.db.models import Count, Exists, F, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from rankbook.club.book.aliases import played_by
from rankbook.club.book.cache import replay_worker, store
from rankbook.club.book.cache.packing import StoredChange, from_bytes
from rankbook.club.book.cache.replay import blank_system, system_of
from rankbook.club.book.cache.store import Present, cache_of, listing_of
from rankbook.club.book.club import the_club
from rankbook.club.book.households import outsiders
from rankbook.club.book.models import Checkpoint, Edition, EventRow, GameRow, History, PlayerRow, RatingList, StoredLine
from rankbook.club.book.players import search_players
from rankbook.club.book.records import counted_games, games_by_id
from rankbook.club.database import snapshot
from rankbook.model.games import UNDATED, Game
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.rulebooks import Rulebook
from rankbook.rules.igs.engine import Igs
from rankbook.rules.igs.ranks import daily_graph
from rankbook.rules.replay import one_for_each_game
from rankbook.rules.system import Listing, RatingSystem

# What the pages show of a rating list. None of these takes more queries for more rows.


class Line(NamedTuple):
    place: int
    """Among the players asked for, before any search."""
    player: PlayerRow
    listing: Listing
    active: bool | None
    """None where the rules keep no live list."""
    pending: bool
    """It includes an open day, event or month."""


@dataclass(frozen=True)
class ListPage:
    lines: list[Line]
    total: int
    """On all pages."""
    updating: bool
    """A replay is under way, so these are the ratings from before the latest change."""
    decimals: int
    has_live_list: bool


class PlayerChange(NamedTuple):
    date: date
    before: float | None
    after: float | None
    reason: Reason
    rated: bool
    game: Game | None
    opponent: PlayerRow | None
    event: EventRow | None


@dataclass(frozen=True)
class PlayerRating:
    listing: Listing
    """With the player's norms and titles."""
    active: bool | None
    pending: bool
    goals: list[Reason]
    changes: list[PlayerChange]
    """One page of them, newest first."""
    total_changes: int
    graph: list[tuple[date, float]]
    """The rating at the end of each day on which it could move."""
    updating: bool
    decimals: int
    system: RatingSystem[Any, Any]
    """With `standing`, for what only one engine can tell."""
    standing: Any


def list_page(
    rating_list: RatingList,
    *,
    active: bool | None = None,
    search: str = "",
    among: QuerySet[PlayerRow] | None = None,
    offset: int = 0,
    limit: int = 50,
) -> ListPage:
    """Best first, of today's members or of those `among` whom to list, and never of erased players.

    `active` picks the live list (True) or the inactive players (False).
    """
    with snapshot():
        system, today = system_of(rating_list), the_club().today()
        rows = store.shown_lines(rating_list).filter(player__erased=False, player__merged_into=None)
        rows = (
            rows.exclude(player__in=outsiders(today)) if among is None else rows.filter(player__in=among.values("id"))
        )
        if active is not None:
            is_live = Q(active_until__gte=today)
            rows = rows.filter(is_live if active else ~is_live)
        ordered = rows.order_by(F("rating").desc(nulls_last=True), "player__key", "player").values_list(
            "player", flat=True
        )
        if search.strip():
            found = set(search_players(search).order_by().values_list("id", flat=True))
            places = [(place, player) for place, player in enumerate(ordered, 1) if player in found]
            total, places = len(places), places[offset : offset + limit]
        else:
            total = rows.count()
            places = list(enumerate(ordered[min(offset, total) : min(offset + limit, total)], offset + 1))
        shown = store.shown_lines(rating_list).filter(player__in=[player for _, player in places])
        stored = {
            row.player_id: row for row in shown.select_related("player__school_row", "player__class_row").defer("state")
        }
        lines = []
        for place, player in places:
            row = stored[player]
            listing = store.listing_of(row.listing)
            lines.append(Line(place, row.player, listing, system.is_active(listing, today), row.pending is not None))
        has_live_list = system.is_active(Listing(0, None, 0), today) is not None
        return ListPage(lines, total, replay_worker.is_updating(rating_list.id), system.decimals, has_live_list)


def listings(rating_list: RatingList, players: list[PlayerId] | None = None) -> dict[PlayerId, Listing]:
    """The present lines of these players, by default all. Those who are not on the list are left out."""
    rows = store.shown_lines(rating_list)
    rows = rows if players is None else rows.filter(player__in=players)
    return {player: store.listing_of(listing) for player, listing in rows.values_list("player", "listing")}


def player_rating(
    rating_list: RatingList, player: PlayerId, *, offset: int = 0, limit: int = 50
) -> PlayerRating | None:
    """A player's part in one list, or None if they have none. `offset` and `limit` page the changes."""
    with snapshot():
        present = store.Present(store.cache_of(rating_list.id))
        present.fetch([player])
        if (line := present.stored.get(player)) is None or player not in present.scope.players:
            return None
        system, listing = present.replay.system, store.listing_of(line.listing)
        settled = system.pending().states if line.pending is not None else {}
        standing = settled[player] if player in settled else system.peek(player)
        changes = stored_changes(rating_list, player)
        days = {change.day: change.after for change in changes if change.after is not None}
        return PlayerRating(
            listing=listing,
            active=system.is_active(listing, the_club().today()),
            pending=line.pending is not None,
            goals=system.goals(player, standing),
            changes=_in_full(player, changes[::-1][offset : offset + limit]),
            total_changes=len(changes),
            graph=[(date.fromordinal(day), days[day]) for day in sorted(days.keys() - {UNDATED.toordinal()})],
            updating=replay_worker.is_updating(rating_list.id),
            decimals=system.decimals,
            system=system,
            standing=standing,
        )


def stored_changes(rating_list: RatingList, player: PlayerId) -> list[StoredChange]:
    """All of them, oldest first."""
    with snapshot():
        shown = Checkpoint.objects.filter(cache=rating_list.id, shown=True).values("id")
        history = History.objects.filter(checkpoint__in=shown, player=player).values_list("id", "changes")
        pending = store.shown_lines(rating_list).filter(player=player).values_list("pending", flat=True)
        batches = [*(changes for _, changes in sorted(history)), *filter(None, pending)]
    return unpacked([bytes(batch) for batch in batches])


def unpacked(batches: list[bytes]) -> list[StoredChange]:
    """One player's changes, from the batches in which they are stored."""
    changes = (StoredChange(*packed) for batch in batches for packed in from_bytes(batch))
    return one_for_each_game((change.game or -index, change) for index, change in enumerate(changes))


def _in_full(player: PlayerId, changes: list[StoredChange]) -> list[PlayerChange]:
    games = games_by_id(change.game for change in changes if change.game)
    opponents = PlayerRow.objects.in_bulk({game.opponent(player) for game in games.values()})
    events = EventRow.objects.in_bulk({game.event for game in games.values()})
    full = []
    for change in changes:
        game = games.get(change.game or 0)
        met = (opponents.get(game.opponent(player)), events.get(game.event)) if game else (None, None)
        full.append(PlayerChange(change.date, change.before, change.after, change.reason, change.rated, game, *met))
    return full


# The lists at a glance: their rulebooks, and who stands where among the live players.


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


# One player across the book: their lists and their graph.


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
            batches[player].append(bytes(batch))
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
