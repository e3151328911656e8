"""A player's ratings and games, in the shapes that the public and family pages draw."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from itertools import groupby
from typing import NamedTuple

from django.utils.translation import gettext as _

from rankbook.club.book.aliases import played_by
from rankbook.club.book.models import EventRow, RatingList
from rankbook.club.book.ratings import PlayerChange, PlayerRating, player_rating
from rankbook.club.book.records import counted_games, games_by_id
from rankbook.club.events.state import disputes_in
from rankbook.model.games import EventId, Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.web.players import showing
from rankbook.web.shell.graph import Graph

MOST_GAMES = 100
_OPEN_GAMES = 5


class ListRating(NamedTuple):
    rating_list: RatingList
    rating: PlayerRating
    graph: Graph | None
    titles: list[tuple[str, str]]


class Played(NamedTuple):
    game: Game
    opponent: str
    outcome: str
    tone: str
    change: PlayerChange | None
    decimals: int


class Outing(NamedTuple):
    event: EventRow
    games: list[Played]
    is_recent: bool


def ratings_of(player: PlayerId, lists: Iterable[RatingList]) -> list[ListRating]:
    """Those with a title or a rank to aim for come first."""
    found = [
        ListRating(each, rating, showing.graph(each, rating), showing.titles(rating))
        for each in lists
        if (rating := player_rating(each, player, limit=MOST_GAMES)) and rating.listing.rating is not None
    ]
    return sorted(found, key=lambda rated: not (rated.rating.goals or rated.titles))


def outings_of(player: PlayerId, ratings: list[ListRating], name: Callable[[PlayerId], str]) -> list[Outing]:
    """The latest games, event by event. Each has its change in the first of the lists that rates it."""
    ids = [player]
    rows = counted_games().filter(played_by(ids)).exclude(result=Result.ABSENT).reverse()
    latest = list(rows.values_list("id", flat=True)[:MOST_GAMES])
    games, changes = games_by_id(latest), _changes(ratings)
    events, outings, shown = EventRow.objects.in_bulk({game.event for game in games.values()}), [], 0
    disputes = disputes_in(id for id, event in events.items() if event.paired_here)
    for (event, _month), run in groupby((games[id] for id in latest), _outing):
        played = [
            Played(
                game,
                "" if game.opponent(player) == NOBODY else name(game.opponent(player)),
                *((_("Being checked"), "gold") if game.id in disputes else showing.outcome(player, game)),
                *((None, 0) if game.id in disputes else changes.get(game.id, (None, 0))),
            )
            for game in run
        ]
        outings.append(Outing(events[event], played[::-1], shown < _OPEN_GAMES))
        shown += len(played)
    return outings


def _outing(game: Game) -> tuple[EventId, date | None]:
    """Games in no round, such as a year of club nights, go month by month, so that the latest are at the top."""
    return game.event, None if game.round else game.date.replace(day=1)


def _changes(ratings: list[ListRating]) -> Mapping[int | None, tuple[PlayerChange, int]]:
    return {
        change.game.id: (change, rated.rating.decimals)
        for rated in reversed(ratings)
        for change in rated.rating.changes
        if change.game
    }
