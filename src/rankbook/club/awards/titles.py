"""Chess titles, which follow the club's lists, and the holders of the highest awards."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from rankbook.club.awards.models import Certificate
from rankbook.club.book.club import the_club
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import RatingList
from rankbook.club.book.ratings import listings
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Grade, Rank
from rankbook.rules.sca.performance import earning_norm
from rankbook.rules.sca.settings import ScaSettings, Title
from rankbook.rules.system import Norm


class EarnedTitle(NamedTuple):
    player: PlayerId
    title: Title
    norm: Norm
    """The one that completed it."""


def title_lists() -> Iterator[tuple[RatingList, ScaSettings]]:
    today = the_club().today()
    for rating_list in RatingList.objects.all():
        if (rulebook := rulebook_on(rating_list.id, today)) and isinstance(rulebook.settings, ScaSettings):
            yield rating_list, rulebook.settings


def earned_titles(players: Collection[PlayerId] | None) -> list[EarnedTitle]:
    """Those earned here by these players, or with None by anybody. Where two lists give one, the first list's."""
    found: dict[tuple[PlayerId, str], EarnedTitle] = {}
    for rating_list, rules in title_lists():
        for player, listing in listings(rating_list, None if players is None else list(players)).items():
            for title in rules.titles:
                if norm := earning_norm(title, listing.norms or ()):
                    found.setdefault((player, title.code), EarnedTitle(player, title, norm))
    return list(found.values())


def highest_titles() -> dict[PlayerId, tuple[int, str]]:
    """With the performance that it takes, by which titles of different lists compare."""
    best: dict[PlayerId, tuple[int, str]] = {}
    for rating_list, rules in title_lists():
        for player, listing in listings(rating_list).items():
            if held := [(it.performance, it.name) for it in rules.titles if it.code in (listing.titles or ())]:
                best[player] = max(*held, best.get(player, held[0]))
    return best


def highest_dans() -> dict[PlayerId, Rank]:
    """By the certificates that were issued here, and stand."""
    best: dict[PlayerId, Rank] = {}
    for player, rank in Certificate.objects.filter(revoked=None).values_list("player", "rank"):
        if rank and rank.grade is Grade.DAN:
            best[player] = max(rank, best.get(player, rank), key=lambda it: it.level)
    return best
