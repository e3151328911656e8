"""What the pages show of a rating list. None of these takes more queries for more rows."""

from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from rankbook.club.book.cache import replay_worker, store
from rankbook.club.book.cache.packing import StoredChange, from_bytes
from rankbook.club.book.cache.replay import system_of
from rankbook.club.book.club import the_club
from rankbook.club.book.membership import outsiders
from rankbook.club.book.models import Checkpoint, EventRow, History, PlayerRow, RatingList
from rankbook.club.book.players import search_players
from rankbook.club.book.records import games_by_id
from rankbook.club.database import snapshot
from rankbook.model.games import UNDATED, Game
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.replay import one_for_each_game
from rankbook.rules.system import Listing, RatingSystem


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
    return unpacked(batches)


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
