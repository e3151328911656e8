"""Keeps a small field from pairing itself into a corner.

Six players can play five rounds, but not after every choice of three: those may leave two triangles. Here players are
numbers, a set of them is a bit mask, and the bye is one more player, whom everybody can meet once.
"""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice

from rankbook.model.events import Pairing
from rankbook.model.players import NOBODY, PlayerId
from rankbook.tournament.pairing.blossom import Costs, Pair, cheapest
from rankbook.tournament.pairing.history import EarlierRounds
from rankbook.tournament.tournament import Tournament

_USUAL_ROUNDS = 5
"""How many rounds to leave room for, where the organiser has not said."""
_FURTHEST_LOOK = 40
_MOST_STEPS = 20_000
"""For one search. Limits are counted and never timed, so that every machine gives the same pairing."""
_MOST_ALTERNATIVES = 25
_MOST_SEATS = 1000
"""How far to look: 30 rounds for 30 players, and none for a field too large to be cornered."""


@dataclass(frozen=True)
class Outlook:
    unmet: Sequence[int]
    """Whom each player can still meet."""
    later: Sequence[int]
    """Who plays in each round after this one."""

    @staticmethod
    def of(
        history: EarlierRounds, nodes: Sequence[PlayerId], fixed: Sequence[Pairing], later: Sequence[Sequence[PlayerId]]
    ) -> "Outlook":
        """Numbers the players of this round as `nodes` does. `fixed` are its other games."""
        fields = [[*field, *[NOBODY] * (len(field) % 2)] for field in later]
        fields = fields[: _MOST_SEATS // max(map(len, [nodes, *fields]))]
        everybody = dict.fromkeys([*nodes, *(player for field in fields for player in field)])
        index = {player: node for node, player in enumerate(everybody)}
        unmet = []
        for player in everybody:
            met = {
                player,
                *history.met[player],
                *(other for game in fixed if player in game.sides for other in game.sides),
            }
            unmet.append((1 << len(index)) - 1 - mask([index[other] for other in met if other in index]))
        return Outlook(unmet, [mask([index[player] for player in field]) for field in fields])

    def cornered_by(self, pairs: Sequence[Pair]) -> bool:
        """Whether other games among the same players would leave more rounds to play without a repeat."""
        return not self.allows(pairs) and not self.attainable(mask_of(pairs))[0].allows(pairs)

    def allows(self, pairs: Sequence[Pair]) -> bool:
        """Whether the later rounds can all be played, without a repeat, after these games."""
        return _roomy(self.unmet, self.later, spent=1) or _schedule(_without(self.unmet, pairs), self.later) is not None

    def within(self, players: int) -> "Outlook":
        """For some players who are to keep to themselves."""
        return Outlook([others & players for others in self.unmet], [players] * len(self.later))

    def attainable(self, now: int) -> "tuple[Outlook, list[list[Pair]]]":
        """As many of the later rounds as can follow a round among `now`, and a schedule that starts with that round."""
        for kept in range(len(self.later), 0, -1):
            if schedule := _schedule(self.unmet, [now, *self.later[:kept]]):
                return Outlook(self.unmet, self.later[:kept]), schedule
        return Outlook(self.unmet, ()), []


def later_fields(tournament: Tournament, round: int, section: str, planned: int | None) -> list[list[PlayerId]]:
    """Who of a section is expected in each round that is still to come."""
    last = min(planned or _USUAL_ROUNDS, round + _FURTHEST_LOOK)
    fields = map(tournament.expected, range(round + 1, last + 1))
    return [[player for player in field if tournament.entries[player].section == section] for field in fields]


def mask(players: Sequence[int]) -> int:
    return sum(1 << player for player in players)


def mask_of(pairs: Sequence[Pair]) -> int:
    return mask([player for pair in pairs for player in pair])


def far_sighted(pairs: list[Pair], costs: Costs, outlook: Outlook) -> list[Pair]:
    """`pairs` if the later rounds allow it; otherwise the cheapest pairing found, of the same players, that they do."""
    if outlook.allows(pairs):
        return pairs
    players = sorted(player for pair in pairs for player in pair)
    now = mask(players)
    outlook, schedule = outlook.attainable(now)
    if not schedule or outlook.allows(pairs):
        return pairs
    for local in islice(_by_cost(costs.among(players)), _MOST_ALTERNATIVES):
        other = [(players[a], players[b]) for a, b in local]
        if all(outlook.unmet[a] >> b & 1 for a, b in other) and outlook.allows(other):
            return other
    # Rounds among the same players can be played in any order.
    rounds = zip(schedule, [now, *outlook.later], strict=True)
    return min((games for games, field in rounds if field == now), key=costs.total)


def _by_cost(costs: Costs) -> Iterator[list[Pair]]:
    """Every perfect matching, cheapest first, by Lawler's partition."""
    order, heap = count(), list[tuple[tuple[int, int], int, list[Pair], int, list[Pair]]]()
    bar = (int(costs.faults.max()) + 1) * len(costs.faults)

    def push(kept: list[Pair], banned: list[Pair]) -> None:
        faults = costs.faults.copy()
        for a, b in banned:
            faults[a, b] = faults[b, a] = bar
        free = sorted(set(range(len(faults))).difference(*kept))
        found = [(free[a], free[b]) for a, b in cheapest(Costs(faults, costs.flaws).among(free))]
        if set(found).isdisjoint(banned):
            heapq.heappush(heap, (costs.total(kept + found), next(order), kept + found, len(kept), banned))

    push([], [])
    while heap:
        _, _, pairs, settled, banned = heapq.heappop(heap)
        yield pairs
        for index in range(settled, len(pairs) - 1):
            push(pairs[:index], [*banned, pairs[index]])


def _members(players: int) -> Iterator[int]:
    while players:
        lowest = players & -players
        yield lowest.bit_length() - 1
        players ^= lowest


def _without(unmet: Sequence[int], pairs: Sequence[Pair]) -> list[int]:
    left = list(unmet)
    for a, b in pairs:
        left[a] &= ~(1 << b)
        left[b] &= ~(1 << a)
    return left


def _roomy(unmet: Sequence[int], rounds: Sequence[int], spent: int) -> bool:
    """Dirac's theorem: a round can be paired if each player can still meet half the field."""
    last_use = {field: index for index, field in enumerate(rounds, spent)}
    return all(
        2 * ((unmet[player] & field).bit_count() - used) >= field.bit_count()
        for field, used in last_use.items()
        for player in _members(field)
    )


def _schedule(unmet: Sequence[int], rounds: Sequence[int]) -> list[list[Pair]] | None:
    """Games for all these rounds without a repeat. None if there are none, or the search runs out of steps."""
    if any(others.bit_count() < sum(field >> p & 1 for field in rounds) for p, others in enumerate(unmet) if others):
        return None
    left, steps = list(unmet), iter(range(_MOST_STEPS))
    games: list[list[Pair]] = [[] for _ in rounds]

    def fill(index: int, waiting: int) -> bool:
        if not waiting:
            return index + 1 == len(rounds) or fill(index + 1, rounds[index + 1])
        next(steps)
        a = min(_members(waiting), key=lambda player: (left[player] & waiting).bit_count())
        for b in _members(left[a] & waiting):
            both = 1 << a | 1 << b
            left[a], left[b] = left[a] & ~both, left[b] & ~both
            games[index].append((min(a, b), max(a, b)))
            if fill(index, waiting & ~both):
                return True
            games[index].pop()
            left[a], left[b] = left[a] | 1 << b, left[b] | 1 << a
        return False

    with suppress(StopIteration):
        return games if fill(-1, 0) else None
    return None
