"""Each player's highest chess title and dan certificate."""

from rankbook.club.awards.entitlements import title_lists
from rankbook.club.awards.holders import holders
from rankbook.club.awards.models import Certificate
from rankbook.club.book.ratings import listings
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Grade, Rank


def highest_titles() -> dict[PlayerId, tuple[int, str]]:
    """With the performance that it takes, by which titles of different lists compare."""
    best: dict[PlayerId, tuple[int, str]] = {}
    for rating_list, rules in title_lists():
        for player, listing in listings(rating_list).items():
            if held := [(it.performance, it.name) for it in rules.titles if it.code in (listing.titles or ())]:
                best[player] = max(*held, best.get(player, held[0]))
    return best


def highest_dans() -> dict[PlayerId, Rank]:
    """By the certificates that were issued, and stand."""
    best: dict[PlayerId, Rank] = {}
    for certificate, player, _ in holders(Certificate.objects.filter(revoked=None, rank__isnull=False)):
        if (rank := certificate.rank) and rank.grade is Grade.DAN:
            best[player.id] = max(rank, best.get(player.id, rank), key=lambda it: it.level)
    return best
