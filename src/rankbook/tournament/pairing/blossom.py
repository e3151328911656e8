"""Edmonds' blossom algorithm for a large field in which nearly everybody can meet everybody.

rustworkx looks at one possible game at a time, and starts afresh from all unpaired players after each game that it
finds. Here one unpaired player is seated at a time, and numpy weighs all the opponents of a player at once.

Every player has a price (the dual), and no game costs less than the prices of its two players. What it costs beyond
them is its slack. Only games without slack are used, so a complete pairing is a cheapest one. To seat a player, a tree
of such games grows from them: its outer players' prices rise and its inner players' fall, until an unpaired player
comes within reach. An odd ring of games is shrunk into a blossom, which then stands for one player.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
import rustworkx
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.int64]
Pair: TypeAlias = tuple[int, int]

BARRED = 2**57
"""The cost of a game that may not be played. Sixteen times as much still fits into 64 bits."""
_OUTER, _OUTSIDE, _INNER = 1, 0, -1
"""A player's side of the tree, which is also the way that their price moves."""
_NEVER = 2**62


def cheapest_dense(costs: Matrix) -> list[Pair] | None:
    """The cheapest perfect matching, sorted. None if there is none that costs less than a quarter of `BARRED`."""
    search = _AugmentingSearch(costs)
    # Whoever needs a blossom waits until the others are seated, whose trees would keep breaking it up.
    for with_blossoms in (False, True):
        for player in range(len(costs)):
            if search.top(player).game is None and not search.seat(player, with_blossoms):
                return None
    return search.pairs()


@dataclass(eq=False, slots=True)
class _Blossom:
    """One player, or an odd ring of blossoms. Its own games are written with its own player first."""

    number: int
    players: NDArray[np.intp]
    mask: int
    """The players again, as bits."""
    ring: "list[_Blossom]" = field(default_factory=list)
    links: list[Pair] = field(default_factory=list)
    """The game from each part of the ring to the next."""
    price: int = 0
    """Its share in the price of each of its players."""
    game: Pair | None = None
    towards_root: Pair | None = None

    def part_with(self, player: int) -> int:
        return next(index for index, part in enumerate(self.ring) if part.mask >> player & 1)

    def open(self) -> None:
        """Turns the ring to start at the part that has the game outside, and pairs off the other parts."""
        assert self.game
        first = self.part_with(self.game[0])
        self.ring, self.links = self.ring[first:] + self.ring[:first], self.links[first:] + self.links[:first]
        self.ring[0].game = self.game
        for index in range(1, len(self.ring), 2):
            self.ring[index].game, self.ring[index + 1].game = self.links[index], self.links[index][::-1]


class _AugmentingSearch:
    def __init__(self, costs: Matrix) -> None:
        count = len(costs)
        self.costs = 2 * np.minimum(costs, BARRED)  # so that half the slack between two outer players is whole
        np.fill_diagonal(self.costs, 2 * BARRED)
        self.prices = np.minimum(self.costs.min(axis=1), BARRED // 2) // 2
        self.least_total = sum(self.prices.tolist())
        """No pairing costs less."""
        self.blossoms = [_Blossom(player, np.array([player]), 1 << player) for player in range(count)]
        self.outermost = np.arange(count)
        self.side = np.zeros(count, dtype=np.int64)
        self.slack, self.nearest = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=np.intp)
        """For each player, the least slack to an outer player of another blossom, and who that is."""
        self.pace, self.turn = np.zeros((2, count), dtype=np.int64)
        """`slack * pace + turn` is least for whom the tree reaches next. On a tie that is an unpaired player."""
        self.paired = np.zeros(count, dtype=np.int64)
        self.rings: dict[_Blossom, int] = {}
        """The tree's blossoms of several players, with their sides."""

    def top(self, player: int) -> _Blossom:
        return self.blossoms[self.outermost.item(player)]

    def seat(self, root: int, with_blossoms: bool) -> bool:
        """Pairs one more player, unless that takes a blossom that is not allowed. False if no pairing exists."""
        self.side[:], self.slack[:], self.pace[:], self.turn[:] = _OUTSIDE, 4 * BARRED, 8, self.paired
        self.rings.clear()
        self._add_outer(self.top(root))
        while True:
            player = int((self.slack * self.pace + self.turn).argmin())
            side = self.side.item(player)
            step = self.slack.item(player) // (2 if side == _OUTER else 1)
            inner = (ring for ring, its_side in self.rings.items() if its_side == _INNER and ring.price < step)
            spent = min(inner, key=lambda ring: ring.price, default=None)
            if not self._move_prices(spent.price if spent else step):
                return False
            reached, outer = self.top(player), self.nearest.item(player)
            if spent:
                self._expand(spent)
            elif side == _OUTER and not with_blossoms:
                return True
            elif side == _OUTER:
                self._shrink(outer, player)
            elif reached.game:
                self._add_inner(reached, (player, outer))
                self._add_outer(self.top(reached.game[1]))
            else:
                self._augment(outer, player)
                self.paired[[root, player]] = 1
                return True

    def pairs(self) -> list[Pair]:
        waiting, found = [self.blossoms[number] for number in set(self.outermost.tolist())], []
        for blossom in waiting:
            if blossom.ring:
                blossom.open()
                waiting += blossom.ring
            elif blossom.game and blossom.game[0] < blossom.game[1]:
                found.append(blossom.game)
        return sorted(found)

    def _move_prices(self, step: int) -> bool:
        self.least_total += step
        if self.least_total >= BARRED // 2:
            return False
        if step:
            change = self.side * step
            self.prices += change
            self.slack -= change + step
            for ring, side in self.rings.items():
                ring.price += side * step
        return True

    def _place(self, blossom: _Blossom, side: int, pace: int, turn: int) -> None:
        players = blossom.players if blossom.ring else blossom.number
        self.side[players], self.pace[players], self.turn[players] = side, pace, turn
        if blossom.ring and side != _OUTSIDE:
            self.rings[blossom] = side

    def _add_inner(self, blossom: _Blossom, towards_root: Pair | None) -> None:
        blossom.towards_root = towards_root
        self._place(blossom, _INNER, 0, _NEVER)

    def _add_outer(self, blossom: _Blossom, newly_outer: list[_Blossom] | None = None) -> None:
        blossom.towards_root = blossom.game
        self._place(blossom, _OUTER, 4, 2)
        for part in newly_outer or [blossom]:
            for player in part.players.tolist():
                self._weigh_opponents(player, blossom)

    def _weigh_opponents(self, player: int, own: _Blossom) -> None:
        slack = self.costs[player] - self.prices
        slack -= self.prices[player]
        closer = slack < self.slack
        closer[own.players] = False
        np.putmask(self.slack, closer, slack)
        np.putmask(self.nearest, closer, player)

    def _path_to_root(self, player: int) -> list[_Blossom]:
        path = [self.top(player)]
        while link := path[-1].towards_root:
            path.append(self.top(link[1]))
        return path

    def _augment(self, outer: int, unpaired: int) -> None:
        """Swaps the games that are played for those that are not, all the way to the root."""
        inner = self._path_to_root(outer)[1::2]
        for one, other in [(outer, unpaired), *(it.towards_root for it in inner if it.towards_root)]:
            self.top(one).game, self.top(other).game = (one, other), (other, one)

    def _shrink(self, one: int, other: int) -> None:
        """Two outer players have closed a ring."""
        down, up = self._path_to_root(one), self._path_to_root(other)
        while down and up and down[-1] is up[-1]:
            base, _ = down.pop(), up.pop()
        down.reverse()
        ring = [base, *down, *up]
        links = [it.towards_root[::-1] for it in down if it.towards_root]
        links += [(one, other), *(it.towards_root for it in up if it.towards_root)]
        players = np.concatenate([part.players for part in ring])
        blossom = _Blossom(len(self.blossoms), players, sum(part.mask for part in ring), ring, links, game=base.game)
        self.blossoms.append(blossom)
        self.outermost[players] = blossom.number
        for part in ring:
            self.rings.pop(part, None)
        self._add_outer(blossom, [part for part in ring if self.side[part.players[0]] == _INNER])

        stale = players[self.outermost[self.nearest[players]] == blossom.number]
        others = np.flatnonzero((self.side == _OUTER) & (self.outermost != blossom.number))
        if others.size:
            slack = self.costs[stale[:, None], others] - self.prices[others]
            self.slack[stale] = slack.min(axis=1) - self.prices[stale]
            self.nearest[stale] = others[slack.argmin(axis=1)]
        else:
            self.slack[stale] = 4 * BARRED

    def _expand(self, blossom: _Blossom) -> None:
        """An inner blossom's price is used up. The even way round its ring stays in the tree."""
        assert blossom.towards_root
        del self.rings[blossom]
        blossom.open()
        ring, links, entry = blossom.ring, blossom.links, blossom.part_with(blossom.towards_root[0])
        if entry % 2:
            ring, links, entry = [ring[0], *ring[:0:-1]], [link[::-1] for link in reversed(links)], len(ring) - entry
        for part in ring:
            self.outermost[part.players] = part.number
            self._place(part, _OUTSIDE, 8, 1)
        for index in range(0, entry, 2):
            self._add_inner(ring[index], links[index])
            self._add_outer(ring[index + 1])
        self._add_inner(ring[entry], blossom.towards_root)


# The cheapest way to put everybody into pairs.


_LARGE_FIELD = 100
"""Below this, rustworkx is as quick. Its time grows with the cube of the field."""
_RATHER_NOT = 2**60
_LOT_BITS = 24
_WEIGHT_BITS = 124
"""Past this, rustworkx overflows without a word."""


class Costs(NamedTuple):
    """Two symmetric matrices, not negative, of even size. The least sum of `faults` wins; then that of `flaws`."""

    faults: Matrix
    flaws: Matrix

    def among(self, nodes: Sequence[int]) -> "Costs":
        cells = np.ix_(nodes, nodes)
        return Costs(self.faults[cells], self.flaws[cells])

    def total(self, pairs: Sequence[Pair]) -> tuple[int, int]:
        return sum(int(self.faults[pair]) for pair in pairs), sum(int(self.flaws[pair]) for pair in pairs)


def cheapest(costs: Costs) -> list[Pair]:
    """The best perfect matching, as sorted pairs."""
    count = len(costs.flaws)
    if count < _LARGE_FIELD:
        pairs = _by_rustworkx(np.where(costs.faults > 0, _RATHER_NOT, costs.flaws))
        if not costs.total(pairs)[0]:
            return pairs
    elif faultless := _faultless(costs):
        return faultless
    worst = int(costs.flaws.max()) * count // 2 + 1
    return _by_rustworkx(costs.faults.astype(object) * worst + costs.flaws)


def _faultless(costs: Costs) -> list[Pair] | None:
    """Players are seated in the order of a fixed lot, so that equal costs do not favour neighbours on the list."""
    order = np.random.RandomState(0).permutation(len(costs.flaws)).tolist()
    pairs = cheapest_dense(np.where(costs.faults > 0, BARRED, costs.flaws)[np.ix_(order, order)])
    return pairs and sorted((min(order[a], order[b]), max(order[a], order[b])) for a, b in pairs)


def _by_rustworkx(costs: NDArray[np.generic]) -> list[Pair]:
    """Equal costs are settled by a fixed lot, because rustworkx promises no order among them."""
    count = len(costs)
    if not count:
        return []
    first, second = np.triu_indices(count, 1)
    lots = np.random.RandomState(0).randint(2**_LOT_BITS, size=len(first), dtype=np.int32)
    drawn = costs[first, second].astype(object) * (count << _LOT_BITS) + lots.astype(object)
    top = drawn.max() + 1
    if top.bit_length() > _WEIGHT_BITS:
        raise OverflowError("the pairing weights are too large")
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(count))
    graph.add_edges_from(list(zip(first.tolist(), second.tolist(), (top - drawn).tolist(), strict=True)))
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matched)
