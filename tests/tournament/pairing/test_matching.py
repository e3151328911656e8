import networkx
import numpy as np
import pytest

from rankbook.tournament.pairing import matching
from rankbook.tournament.pairing.lookahead import Outlook, _by_cost, far_sighted, mask
from rankbook.tournament.pairing.matching import Costs, cheapest
from tests.tournament.pairing.oracles import every_pairing


def symmetric(cells):
    upper = np.triu(cells, 1).astype(np.int64)
    return upper + upper.T


def field(seed, count, *, barred, scale=1):
    """Players on a line of scores, with clubmates and rematches, and the places where the score changes."""
    chance = np.random.default_rng(seed)
    scores = np.sort(chance.integers(0, max(count // 5, 2), count))
    gap, clubs = abs(scores[:, None] - scores), chance.integers(0, 2 + seed % 5, count)
    flaws = 1000 * gap + 10 * gap**2 + 3100 * (clubs[:, None] == clubs) + chance.integers(0, 9, (count, count))
    faults = (chance.random((count, count)) < barred) * chance.integers(1, 4, (count, count))
    return Costs(symmetric(faults), symmetric(flaws * scale)), np.flatnonzero(np.diff(scores)) + 1


def by_networkx(costs):
    graph, count = networkx.Graph(), len(costs.flaws)
    for a in range(count):
        for b in range(a):
            graph.add_edge(a, b, weight=-(int(costs.faults[a, b]) * 10**30 + int(costs.flaws[a, b])))
    return list(networkx.max_weight_matching(graph, maxcardinality=True))


@pytest.mark.parametrize("barred", [0.1, 0.8])
def test_small_fields_equal_brute_force_even_when_cut_anywhere(barred):
    for seed in range(60):
        count = 2 + 2 * (seed % 5)
        costs, _ = field(seed, count, barred=barred)
        best = min(map(costs.total, every_pairing(list(range(count)))))
        assert costs.total(cheapest(costs, range(count), smallest_block=2)) == best


@pytest.mark.parametrize("seed", range(12))
def test_blocks_equal_networkx_on_the_whole_field(seed):
    costs, cuts = field(seed, 50, barred=0.9 if seed == 0 else 0.08, scale=10**11)
    pairs = cheapest(costs, cuts, smallest_block=4)
    assert sorted(player for pair in pairs for player in pair) == list(range(50))
    assert costs.total(pairs) == costs.total(by_networkx(costs))


def test_blocks_are_used_and_lose_nothing(monkeypatch):
    sizes, blossom = [], matching._blossom
    monkeypatch.setattr(matching, "_blossom", lambda costs: sizes.append(len(costs)) or blossom(costs))
    costs, cuts = field(4, 200, barred=0.02)
    pairs = cheapest(costs, cuts, smallest_block=10)
    assert max(sizes) < 100
    assert costs.total(pairs) == costs.total(cheapest(costs))


def test_equal_costs_are_always_settled_the_same_way():
    level = Costs(*np.zeros((2, 8, 8), dtype=np.int64))
    assert len({tuple(cheapest(level)) for _ in range(20)}) == 1


def test_weights_that_would_overflow_are_an_error():
    huge = symmetric(np.full((4, 4), 2**59))
    with pytest.raises(OverflowError):
        cheapest(Costs(huge, huge))


def test_alternatives_come_once_each_and_cheapest_first():
    costs, _ = field(3, 8, barred=0.2)
    assert [costs.total(pairs) for pairs in _by_cost(costs)] == sorted(map(costs.total, every_pairing(list(range(8)))))


def test_six_players_are_steered_away_from_two_triangles():
    met = {frozenset(pair) for pair in [(0, 3), (1, 4), (2, 5), (0, 4), (1, 5), (2, 3)]}
    unmet = [mask([b for b in range(6) if a != b and {a, b} not in met]) for a in range(6)]
    outlook, trap = Outlook(unmet, [0b111111] * 2), [(0, 5), (1, 3), (2, 4)]
    faults = np.array([[{a, b} in met for a in range(6)] for b in range(6)], dtype=np.int64)
    chosen = far_sighted(trap, Costs(faults, np.zeros((6, 6), dtype=np.int64)), outlook)
    assert outlook.cornered_by(trap)
    assert len(set(chosen) & set(trap)) == 1
