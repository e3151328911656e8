"""Go's direct confrontation: ordering level players by the games between them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from rankbook.model.games import WHITE_SCORE
from rankbook.model.players import PlayerId
from rankbook.tournament.standings.criteria import Criterion
from rankbook.tournament.standings.table import Values
from rankbook.tournament.tournament import Tournament

Beaten = Mapping[PlayerId, set[PlayerId]]


def beaten(tournament: Tournament) -> Beaten:
    """Whom each player beat on the board more often than they lost to them."""
    lead: Counter[tuple[PlayerId, PlayerId]] = Counter()
    for game in tournament.games:
        if game.was_played:
            margin = int(2 * WHITE_SCORE[game.result]) - 1
            lead[game.white, game.black] += margin
            lead[game.black, game.white] -= margin
    found: dict[PlayerId, set[PlayerId]] = {player: set() for player in tournament.entrants}
    for winner, loser in +lead:
        found[winner].add(loser)
    return found


def confront(
    tournament: Tournament, players: Sequence[PlayerId], criteria: Sequence[Criterion], values: Values
) -> None:
    """Fills in DC and SDC for the players of one division."""

    def merits(player: PlayerId, among: Sequence[Criterion]) -> tuple[float, ...]:
        return tuple(criterion.merit(values[player][criterion.code]) for criterion in among)

    for index, criterion in enumerate(criteria):
        if criterion.code not in ("DC", "SDC"):
            continue
        victims = beaten(tournament)
        ties: dict[tuple[float, ...], set[PlayerId]] = defaultdict(set)
        for player in players:
            ties[merits(player, criteria[:index])].add(player)
        for level in ties.values():
            within = {player: victims[player] & level for player in level}
            later = {player: merits(player, criteria[index + 1 :]) for player in level}
            for player, value in (_ordered(within, later) if criterion.code == "DC" else _counted(within)).items():
                values[player][criterion.code] = value


def _counted(victims: Beaten) -> dict[PlayerId, int]:
    """SDC: wins over the others, where every two of them have a winner."""
    complete = 2 * sum(map(len, victims.values())) == len(victims) * (len(victims) - 1)
    return {player: len(victims[player]) * complete for player in victims}


def _ordered(victims: Beaten, later: Mapping[PlayerId, tuple[float, ...]]) -> dict[PlayerId, int]:
    """DC: 0 for the last. Nobody is below someone they beat, except round a circle; `later` settles the rest."""
    reach = {player: _reachable(player, victims) for player in victims}
    above = {player: {other for other in reach[player] if player not in reach[other]} for player in victims}
    left, placed = set(victims), dict[PlayerId, int]()
    while left:
        free = [player for player in left if above[player].isdisjoint(left)]
        worst = min(later[player] for player in free)
        last = [player for player in free if later[player] == worst]
        placed |= dict.fromkeys(last, len(placed) + len(last))
        left.difference_update(last)
    lowest = min(placed.values())
    return {player: value - lowest for player, value in placed.items()}


def _reachable(start: PlayerId, victims: Beaten) -> set[PlayerId]:
    found, waiting = {start}, [start]
    for player in waiting:
        waiting.extend(victims[player] - found)
        found |= victims[player]
    return found
