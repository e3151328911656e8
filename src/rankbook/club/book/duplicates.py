"""Players who may be one person entered twice."""

from collections import defaultdict
from itertools import pairwise

from rankbook.club.book.models import PlayerRow
from rankbook.club.book.players import present_players
from rankbook.club.book.records import counted_games, read_players
from rankbook.formats.near_names import near_pairs
from rankbook.formats.roster import differ
from rankbook.model.players import PlayerId, name_key


def likely_duplicates(of: PlayerId | None = None, most: int = 100) -> list[tuple[PlayerRow, PlayerRow]]:
    """Pairs with nearly the same name, the older row first. Two who have met, or whose numbers differ, are two."""
    bearers = defaultdict(list)
    for number, name in present_players().order_by("id").values_list("id", "name"):
        bearers[name_key(name)].append(number)
    alike = {pair for namesakes in bearers.values() for pair in pairwise(namesakes)}
    alike |= {
        (min(a, b), max(a, b)) for one, other in near_pairs(bearers) for a in bearers[one] for b in bearers[other]
    }
    alike = {pair for pair in alike if of in (None, *pair)}
    players = read_players(PlayerRow.objects.filter(id__in={player for pair in alike for player in pair}))
    pairs = sorted(pair for pair in alike if not differ(players[pair[0]], players[pair[1]]))
    named = {player for pair in pairs[: 10 * most] for player in pair}
    games = counted_games().filter(white__in=named, black__in=named).order_by().values_list("white", "black").distinct()
    met = set(map(frozenset, games))
    rows = PlayerRow.objects.in_bulk(named)
    return [(rows[a], rows[b]) for a, b in pairs[: 10 * most] if frozenset((a, b)) not in met][:most]
