"""A child's games, for their progress report."""

from datetime import timedelta
from typing import NamedTuple

from rankbook.club.book.aliases import played_by
from rankbook.club.book.club import the_club
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.records import counted_games, read_games
from rankbook.club.database import snapshot
from rankbook.model.games import UNDATED, WHITE_SCORE, Game
from rankbook.model.players import PlayerId

LATEST_GAMES = 10
_YEAR = timedelta(days=365)


class PlayedGame(NamedTuple):
    game: Game
    opponent: PlayerRow
    event: EventRow


class Play(NamedTuple):
    """Only games that were played out on the board count."""

    games: list[Game]
    this_year: list[Game]
    """Those of the last twelve months, and those with no date."""
    latest: list[PlayedGame]
    """Newest first."""


def play_of(player: PlayerId) -> Play:
    with snapshot():
        since = the_club().today() - _YEAR
        rows = counted_games().filter(played_by([player]), result__in=list(WHITE_SCORE))
        games = list(read_games(rows))
        latest = games[::-1][:LATEST_GAMES]
        opponents = PlayerRow.objects.in_bulk({game.opponent(player) for game in latest})
        events = EventRow.objects.in_bulk({game.event for game in latest})
    return Play(
        games,
        [game for game in games if game.date > since or game.date == UNDATED],
        [PlayedGame(game, opponents[game.opponent(player)], events[game.event]) for game in latest],
    )
