"""The cheapest way to put everybody into pairs. A large field is solved in blocks where that loses nothing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import rustworkx
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.int64]
Pair: TypeAlias = tuple[int, int]

_BARRED = 2**60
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


def cheapest(costs: Costs, cuts: Iterable[int] = (), smallest_block: int = 40) -> list[Pair]:
    """The best perfect matching, as sorted pairs. `cuts`, positions that few games cross, only affect the speed."""
    count = len(costs.flaws)
    usable = [cut for cut in sorted(cuts) if cut % 2 == 0 and 0 < cut <= count - smallest_block]
    pairs = _in_blocks(np.where(costs.faults > 0, _BARRED, costs.flaws), usable, smallest_block)
    if not costs.total(pairs)[0]:
        return pairs
    worst = int(costs.flaws.max()) * count // 2 + 1
    return _blossom(costs.faults.astype(object) * worst + costs.flaws)


def _in_blocks(costs: Matrix, cuts: list[int], smallest: int) -> list[Pair]:
    """Peels off one block after another, and joins two blocks wherever the cut between them cannot be proved harmless.

    Both sides of a cut are even, so in any matching an even number of players leave each side. Give every player a
    toll, such that no game across the cut costs less than its two tolls. If two players of one side may also pair off
    for the sum of their tolls, the best matchings of the two sides together cost no more than any matching of the
    whole. So if those use only real games, they are a best matching of the whole.
    """
    count = len(costs)
    solved: list[tuple[int, Matrix, list[Pair]]] = []
    start, rest, least_end = 0, costs, smallest
    while start < count:
        end = next((cut for cut in cuts if cut >= least_end), count)
        block, after = _split(rest, end - start)
        pairs = _blossom(block)
        unreal = [(a, b) for a, b in pairs if block[a, b] < costs[start + a, start + b]]
        if not unreal:
            solved.append((start, rest, pairs))
            start, rest, least_end = end, after, end + smallest
        elif any(rest[a, b] < costs[start + a, start + b] for a, b in unreal):
            cuts = [cut for cut in cuts if cut != start]
            start, rest, _ = solved.pop()
            least_end = end
        else:
            least_end = end + 1 + (end - start) // 4
    return [(start + a, start + b) for start, _, pairs in solved for a, b in pairs]


def _split(costs: Matrix, size: int) -> tuple[Matrix, Matrix]:
    """The first `size` players and the others, each side with its tolls worked in."""
    across = costs[:size, size:]
    if not across.size:
        return costs, costs[size:, size:]
    near = across.min(axis=1) - across.min() // 2
    far = (across - near[:, None]).min(axis=0)
    return np.minimum(costs[:size, :size], near[:, None] + near), np.minimum(costs[size:, size:], far[:, None] + far)


def _blossom(costs: NDArray[np.generic]) -> list[Pair]:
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
