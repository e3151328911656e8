"""The proper conditions for a game between two of the club's players."""

from typing import Any, NamedTuple

from rankbook.club.awards.holdings import holdings
from rankbook.club.book.club import the_club
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.players import find_player
from rankbook.club.book.ratings import listings
from rankbook.model.events import Sport
from rankbook.model.handicap import Handicap
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank


class Matchup(NamedTuple):
    white: PlayerRow
    black: PlayerRow
    handicap: Handicap | None
    """None in chess, and where there are no ranks or no rules to give one. The first player is then White."""

    def terms(self, handicap: int | None = None, komi: float | None = None) -> dict[str, Any]:
        """The proper ones, but for what is given. Other stones do not take over the proper komi."""
        if self.handicap and handicap in (None, self.handicap.stones):
            handicap, komi = self.handicap.stones, self.handicap.komi if komi is None else komi
        return {name: value for name, value in (("handicap", handicap), ("komi", komi)) if value is not None}


def matchup(rating_list: RatingList, one: PlayerId, other: PlayerId) -> Matchup:
    """By the list's own ranks and handicap table. Failing those, in Go, by entry ranks and the certificate rules."""
    first, second, today = find_player(one), find_player(other), the_club().today()
    rulebook = rulebook_on(rating_list.id, today)
    ranks: list[Rank | None] = [None, None]
    held = holdings([first, second])
    if rulebook and rulebook.gives_handicaps:
        lines = listings(rating_list, [first.id, second.id])
        ranks = [lines[player.id].rank if player.id in lines else held[player.id].entry for player in (first, second)]
    elif (rating_list.sport or the_club().only_sport) == Sport.GO:
        rulebook = rulebook_on(None, today)
        ranks = [held[player.id].entry for player in (first, second)]
    if not (rulebook and ranks[0] and ranks[1]):
        return Matchup(first, second, None)
    proper = rulebook.handicap(ranks[1], ranks[0])
    return Matchup(first, second, proper) if _is_black(proper, ranks[1], ranks[0]) else Matchup(second, first, proper)


def _is_black(proper: Handicap, rank: Rank, other: Rank) -> bool:
    if rank.level != other.level:
        return rank.level < other.level
    return proper.even or rank == proper.black
