"""The rank and rating with which a player enters, unless a teacher says otherwise."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import NamedTuple

from rankbook.club.awards.holdings import holdings, main_list
from rankbook.club.book.figures import Figures, figures_of
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.ratings import listings
from rankbook.club.events.state import EventState
from rankbook.club.federations.ratings import official_ratings
from rankbook.model.events import Sport
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.rules.system import Listing


class Strength(NamedTuple):
    rank: Rank | None = None
    rating: float | None = None
    held: Rank | None = None
    """The certificate held before this event."""
    is_official: bool = False


def strengths(state: EventState, players: Iterable[PlayerRow]) -> dict[PlayerId, Strength]:
    """Under a federation's ratings, the club's own is never used: the two scales do not compare."""
    tournament, own = state.tournament, _in_the_club(state, list(players))
    if not (scale := tournament.setup.seeded_by):
        return own
    official = official_ratings(own, scale, tournament.first_day or date.max)
    return {
        id: Strength(row.rank or it.rank, row.rating, it.held, True)
        if (row := official.get(id))
        else it._replace(rating=None)
        for id, it in own.items()
    }


def rated_here(state: EventState, players: Collection[PlayerId]) -> set[PlayerId]:
    """Those whose rating in the club rests on games."""
    rating_list = main_list(state.tournament.sport)
    lines = listings(rating_list, list(players)) if rating_list else {}
    return {player for player, line in lines.items() if line.games}


def _in_the_club(state: EventState, players: Collection[PlayerRow]) -> dict[PlayerId, Strength]:
    tournament = state.tournament
    rating_list = main_list(tournament.sport)
    lines = listings(rating_list, [row.id for row in players]) if rating_list else {}
    if tournament.sport is Sport.CHESS:
        figures = figures_of(row.id for row in players)
        return {row.id: Strength(rating=_rating(figures[row.id], lines.get(row.id))) for row in players}

    held = holdings(players, before=EventRow.objects.get(id=state.id))

    def strength(row: PlayerRow) -> Strength:
        holding, line = held[row.id], lines.get(row.id)
        by_results = line.rank.plain if line and line.rank and line.games and not line.provisional else None
        ranks = (holding.entry, by_results) if state.rules else (by_results, holding.entry)
        return Strength(next(filter(None, ranks), None), held=holding.counted)

    return {row.id: strength(row) for row in players}


def _rating(figures: Figures, line: Listing | None) -> float | None:
    return round(line.rating) if line and line.rating is not None else figures.start(Sport.CHESS).rating
