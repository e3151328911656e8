"""The rank and rating with which a player enters, unless a teacher says otherwise."""

from collections.abc import Collection
from typing import NamedTuple

from rankbook.club.awards.holdings import holdings, main_list
from rankbook.club.book.figures import Figures, figures_of
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.ratings import listings
from rankbook.club.events.state import EventState
from rankbook.model.events import Sport
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.rules.system import Listing


class Strength(NamedTuple):
    rank: Rank | None = None
    rating: float | None = None
    held: Rank | None = None
    """The certificate held before this event."""


def strengths(progress: EventState, players: Collection[PlayerRow]) -> dict[PlayerId, Strength]:
    tournament = progress.tournament
    rating_list = main_list(tournament.sport)
    lines = listings(rating_list, [row.id for row in players]) if rating_list else {}
    if tournament.sport is Sport.CHESS:
        figures = figures_of(row.id for row in players)
        return {row.id: Strength(rating=_rating(figures[row.id], lines.get(row.id))) for row in players}

    held = holdings(players, before=EventRow.objects.get(id=progress.id))

    def strength(row: PlayerRow) -> Strength:
        holding, line = held[row.id], lines.get(row.id)
        by_results = line.rank.plain if line and line.rank and line.games and not line.provisional else None
        ranks = (holding.entry, by_results) if progress.rules else (by_results, holding.entry)
        return Strength(next(filter(None, ranks), None), held=holding.counted)

    return {row.id: strength(row) for row in players}


def _rating(figures: Figures, line: Listing | None) -> float | None:
    return round(line.rating) if line and line.rating is not None else figures.start(Sport.CHESS).rating
