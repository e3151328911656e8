"""The rank and rating with which a player enters, unless a teacher says otherwise."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from rankbook.club.book.certifying import earned_certificates
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.ratings import listings
from rankbook.club.events.state import EventState
from rankbook.model.events import Sport
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.rules.cga.engine import Cga
from rankbook.rules.system import Listing


class Strength(NamedTuple):
    rank: Rank | None = None
    rating: float | None = None
    held: Rank | None = None
    """The certificate held before this event."""


def main_list(sport: Sport) -> RatingList | None:
    """The club's first list for this game, or else its first for every game."""
    return RatingList.objects.filter(sport__in=(sport, "")).order_by("-sport", "id").first()


def strengths(progress: EventState, players: Collection[PlayerRow]) -> dict[PlayerId, Strength]:
    tournament = progress.tournament
    rating_list = main_list(tournament.sport)
    lines = listings(rating_list, [row.id for row in players]) if rating_list else {}
    if tournament.sport is Sport.CHESS:
        return {row.id: Strength(rating=_rating(row, lines.get(row.id))) for row in players}

    day = tournament.first_day or date.max
    rulebook = rulebook_on(None, day)
    verdicts = [it for it in earned_certificates().verdicts if it.event != progress.id and it.date <= day]
    earned = {it.player: it.certificate for it in verdicts if it.certificate}
    last_entered = {it.player: it.entry_rank for it in verdicts}

    def strength(row: PlayerRow) -> Strength:
        held, line = earned.get(row.id, row.certificate), lines.get(row.id)
        on_paper = Cga(rulebook.settings).default_entry_rank(row.value(), held) if rulebook else row.rank or held
        by_results = line.rank.plain if line and line.rank and line.games and not line.provisional else None
        ranks = (on_paper, last_entered.get(row.id), by_results)
        return Strength(next(filter(None, ranks if progress.rules else (by_results, *ranks)), None), held=held)

    return {row.id: strength(row) for row in players}


def _rating(row: PlayerRow, line: Listing | None) -> float | None:
    return round(line.rating) if line and line.rating is not None else row.rating
