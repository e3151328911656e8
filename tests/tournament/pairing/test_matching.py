import random

import networkx
import numpy as np
import pytest

from benchmarks.pairing import Case, entered, played
from rankbook.model.events import System
from rankbook.tournament.pairing import blossom, pair, weighted
from rankbook.tournament.pairing.blossom import Costs, cheapest
from rankbook.tournament.pairing.lookahead import Outlook, _by_cost, far_sighted, mask
from tests.tournament.pairing.oracles import every_pairing


def symmetric(cells):
    upper = np.triu(cells, 1).astype(np.int64)
    return upper + upper.T


def field(seed, count, *, barred, scale=1):
    """Players on a line of scores, with clubmates and rematches."""
    chance = np.random.default_rng(seed)
    scores = np.sort(chance.integers(0, max(count // 5, 2), count))
    gap, clubs = abs(scores[:, None] - scores), chance.integers(0, 2 + seed % 5, count)
    flaws = 1000 * gap + 10 * gap**2 + 3100 * (clubs[:, None] == clubs) + chance.integers(0, 9, (count, count))
    faults = (chance.random((count, count)) < barred) * chance.integers(1, 4, (count, count))
    return Costs(symmetric(faults), symmetric(flaws * scale))


def by_networkx(costs):
    graph, count = networkx.Graph(), len(costs.flaws)
    for a in range(count):
        for b in range(a):
            graph.add_edge(a, b, weight=-(int(costs.faults[a, b]) * 10**30 + int(costs.flaws[a, b])))
    return list(networkx.max_weight_matching(graph, maxcardinality=True))


@pytest.mark.parametrize("barred", [0.1, 0.8])
def test_small_fields_equal_brute_force(barred):
    for seed in range(60):
        count = 2 + 2 * (seed % 5)
        costs = field(seed, count, barred=barred)
        best = min(map(costs.total, every_pairing(list(range(count)))))
        assert costs.total(cheapest(costs)) == best
        dense = blossom.cheapest_dense(np.where(costs.faults > 0, blossom.BARRED, costs.flaws))
        assert (dense and costs.total(dense)) == (None if best[0] else best)


@pytest.mark.parametrize("seed", range(12))
def test_the_way_for_large_fields_equals_networkx(seed, monkeypatch):
    monkeypatch.setattr(blossom, "_LARGE_FIELD", 0)
    costs = field(seed, 50, barred=0.95 if seed == 0 else 0.08, scale=10**11)
    pairs = cheapest(costs)
    assert sorted(player for pair in pairs for player in pair) == list(range(50))
    assert costs.total(pairs) == costs.total(by_networkx(costs))


def test_blossoms_within_blossoms_are_shrunk_and_expanded_without_loss(monkeypatch):
    """Clusters of points in a plane are mostly odd, and make such blossoms."""
    expanded, expand = [], blossom._AugmentingSearch._expand
    monkeypatch.setattr(blossom._AugmentingSearch, "_expand", lambda self, it: expanded.append(it) or expand(self, it))
    for seed in range(100):
        chance = np.random.default_rng(seed)
        points = chance.integers(0, 100, (40, 2)) + 300 * chance.integers(0, 3, (40, 2))
        costs = Costs(np.zeros((40, 40), dtype=np.int64), symmetric(np.linalg.norm(points[:, None] - points, axis=2)))
        pairs = blossom.cheapest_dense(costs.flaws)
        assert sorted(player for pair in pairs for player in pair) == list(range(40))
        assert costs.total(pairs) == costs.total(cheapest(costs))
    assert any(part.ring for it in expanded for part in it.ring)


@pytest.mark.parametrize("system", [System.SWISS, System.GROUPS, System.MCMAHON])
def test_a_large_round_is_the_cheapest_and_weighs_each_player_only_a_few_times(system, monkeypatch):
    weighed, weigh, totals = [], blossom._AugmentingSearch._weigh_opponents, []
    monkeypatch.setattr(
        blossom._AugmentingSearch, "_weigh_opponents", lambda *given: weighed.append(1) or weigh(*given)
    )
    chance = random.Random(1)
    tournament = entered(Case(system, 121, 3), chance)
    for _ in range(2):
        tournament = tournament.with_games(played(game, chance) for game in pair(tournament).games(tournament))

    def noting(costs):
        totals.append(costs.total(pairs := cheapest(costs)))
        return pairs

    monkeypatch.setattr(weighted, "cheapest", noting)
    pair(tournament)
    assert 3 * 60 <= len(weighed) < 3 * 121 * 15
    monkeypatch.setattr(blossom, "_LARGE_FIELD", 200)
    pair(tournament)
    assert totals[0] == totals[1]


def test_a_large_field_builds_no_graph_and_does_not_pair_neighbours_on_a_tie(monkeypatch):
    monkeypatch.setattr(blossom, "rustworkx", None)
    pairs = cheapest(Costs(*np.zeros((2, 200, 200), dtype=np.int64)))
    assert len(pairs) == 100
    assert sum(b - a == 1 for a, b in pairs) < 10


def test_equal_costs_are_always_settled_the_same_way():
    level = Costs(*np.zeros((2, 8, 8), dtype=np.int64))
    assert len({tuple(cheapest(level)) for _ in range(20)}) == 1


def test_weights_that_would_overflow_are_an_error():
    huge = symmetric(np.full((4, 4), 2**59))
    with pytest.raises(OverflowError):
        cheapest(Costs(huge, huge))


def test_alternatives_come_once_each_and_cheapest_first():
    costs = field(3, 8, barred=0.2)
    assert [costs.total(pairs) for pairs in _by_cost(costs)] == sorted(map(costs.total, every_pairing(list(range(8)))))


def test_six_players_are_steered_away_from_two_triangles():
    met = {frozenset(pair) for pair in [(0, 3), (1, 4), (2, 5), (0, 4), (1, 5), (2, 3)]}
    unmet = [mask([b for b in range(6) if a != b and {a, b} not in met]) for a in range(6)]
    outlook, trap = Outlook(unmet, [0b111111] * 2), [(0, 5), (1, 3), (2, 4)]
    faults = np.array([[{a, b} in met for a in range(6)] for b in range(6)], dtype=np.int64)
    chosen = far_sighted(trap, Costs(faults, np.zeros((6, 6), dtype=np.int64)), outlook)
    assert outlook.cornered_by(trap)
    assert len(set(chosen) & set(trap)) == 1
