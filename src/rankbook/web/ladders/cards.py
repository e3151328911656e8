"""Each ladder in brief, for the home page and the list of ladders."""

from typing import NamedTuple

from django.http import HttpRequest

from rankbook.club.accounts.rights import Right
from rankbook.club.ladders.models import LadderRow
from rankbook.club.ladders.reading import ChallengeView, LadderPage, bouts, disputes, ladder_page, open_games
from rankbook.club.ladders.replay import ensure_caches
from rankbook.web.shell.access import own_player, rights_of

_LEADERS = 5


class Card(NamedTuple):
    ladder: LadderRow
    found: LadderPage
    games: int
    """The visitor's unfinished ones."""


def cards(request: HttpRequest) -> list[Card]:
    """The visitor's own come first."""
    ensure_caches()
    player = own_player(request)
    found = [
        Card(
            ladder,
            ladder_page(ladder, player, limit=_LEADERS),
            len(open_games(ladder, player)) if player else 0,
        )
        for ladder in LadderRow.objects.select_related("rating_list")
    ]
    return sorted(found, key=lambda card: not (card.found.own and card.found.own.position))


def disputes_to_settle(request: HttpRequest) -> list[ChallengeView]:
    """What `ladders/disputes.html` takes."""
    return bouts(disputes()) if Right.ORGANISE in rights_of(request) else []
