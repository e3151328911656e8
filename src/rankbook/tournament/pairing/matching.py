"""The cheapest way to put everybody into pairs."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import rustworkx
from numpy.typing import NDArray

from rankbook.tournament.pairing.blossom import BARRED, cheapest_dense

Matrix: TypeAlias = NDArray[np.int64]
Pair: TypeAlias = tuple[int, int]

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
