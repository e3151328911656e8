"""A newcomer's own estimate of their Go rank."""

from dataclasses import replace
from datetime import date

from rankbook.club.book.careers import count_games
from rankbook.club.book.club import the_club
from rankbook.club.book.figures import own_figures
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import edit_player, find_player
from rankbook.model.events import Sport
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason, Refusal


def may_declare(player: PlayerRow) -> bool:
    """In a club that keeps `igs` ranks, until their first game, unless the club has said where they start."""
    figures = own_figures(player)
    start, rank = figures.start(Sport.GO), figures.rank_on(date.max)
    is_placed = figures.certificate_on(date.max) or start.rating is not None or (rank and rank.mark != "?")
    if is_placed or player.erased or player.sport == Sport.CHESS or count_games(player.id):
        return False
    today = the_club().today()
    rulebooks = (rulebook_on(each.id, today) for each in RatingList.objects.all())
    return any(rulebook and rulebook.engine == "igs" for rulebook in rulebooks)


def declare_rank(actor: Actor, player: PlayerId, rank: Rank) -> None:
    """The rank is provisional, however it was written. `BC` takes an estimate back."""
    with operation(actor):
        if not may_declare(find_player(player)):
            raise Refusal(Reason("book.rank_settled"))
        if rank.grade is Grade.PRO:
            raise Refusal(Reason("book.professional_declared"))
        edit_player(actor, player, rank=None if rank.grade is Grade.BEGINNER else replace(rank, mark="?"))
