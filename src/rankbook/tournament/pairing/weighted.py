"""Pairs one section by weighted matching. The bye is one more player, so that it is chosen together with the games."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.tournament.draw import Bye, Draw, Fixed, Table, with_fixed
from rankbook.tournament.pairing.history import History
from rankbook.tournament.pairing.lookahead import Outlook, far_sighted, mask_of
from rankbook.tournament.pairing.matching import Costs, Pair, cheapest
from rankbook.tournament.pairing.method import Method, Seating

_RECENT = 10**7
_MOST_COUNTED = 10


def pair_by_weight(
    method: Method,
    fixed: Sequence[Fixed],
    later: Sequence[Sequence[PlayerId]],
    acquainted: Mapping[frozenset[PlayerId], int],
) -> Draw:
    """`method` holds the players who are left after `fixed`, and `later` those expected in each round still planned."""
    history, count = method.history, len(method.players)
    nodes = [*method.players, *[NOBODY] * (count % 2)]
    best = pairs = list[Pair]()
    if nodes:
        costs = _costs(method, nodes, acquainted)
        best = cheapest(costs, [i for i in range(1, count) if method.bands[i] != method.bands[i - 1]])
        outlook = Outlook.of(history, nodes, fixed, later)
        if method.bands_keep_to_themselves:
            blocks = _blocks(method, best)
            pairs = [pair for block in blocks for pair in far_sighted(block, costs, outlook.within(mask_of(block)))]
        if not pairs or costs.total(pairs)[0] > costs.total(best)[0]:
            pairs = best
        pairs = sorted(far_sighted(pairs, costs, outlook))

    seating = Seating(method.bands, [pair for pair in pairs if pair[1] < count])
    tables, byes = [], []
    for a, b in pairs:
        ahead = None if (a, b) in best else Reason("pairing.looked_ahead")
        if b == count:
            why = Reason("pairing.bye_needed", name=method.name(a)) if history.meetings(nodes[a], NOBODY) else None
            byes.append(Bye(nodes[a], sentences(Reason("pairing.odd_field"), why or method.why_bye(a), ahead)))
        else:
            white, black = _colours(history, nodes[a], nodes[b])
            tables.append(Table(0, white, black, sentences(method.why_game(a, b, seating), ahead)))
    return with_fixed(Draw(history.round, tuple(tables), tuple(byes)), fixed)


def _costs(method: Method, nodes: list[PlayerId], acquainted: Mapping[frozenset[PlayerId], int]) -> Costs:
    """A rematch or second bye outweighs every broken wish to be kept apart, and one of those outweighs all else."""
    history, count, size = method.history, len(method.players), len(nodes)
    index = {player: node for node, player in enumerate(nodes)}
    faults, flaws = np.zeros((2, size, size), dtype=np.int64)
    flaws[:count, :count] = method.game_costs()
    if size > count:
        flaws[count, :count] = flaws[:count, count] = method.bye_costs()
    for players in history.apart:
        kept = [index[player] for player in players if player in index]
        faults[np.ix_(kept, kept)] = 1
    for player, node in index.items():
        for other, rounds in history.met[player].items():
            if other in index:
                faults[node, index[other]] += size * min(len(rounds), _MOST_COUNTED)
                flaws[node, index[other]] += _RECENT * rounds[-1]
    for two, games in acquainted.items():
        if two <= index.keys():
            both = [index[player] for player in two]
            flaws[both, both[::-1]] += method.acquaintance_cost * min(games, _MOST_COUNTED)
    return Costs(faults, flaws)


def _blocks(method: Method, pairs: list[Pair]) -> list[list[Pair]]:
    """The games by runs of bands that no game leaves."""
    bands = method.bands
    joined = {band for a, b in pairs if b < len(bands) for band in range(bands[a], bands[b])}
    return [list(block) for _, block in groupby(pairs, key=lambda pair: len(set(range(bands[pair[0]])) - joined))]


def _colours(history: History, one: PlayerId, other: PlayerId) -> tuple[PlayerId, PlayerId]:
    white, black = sorted((one, other), key=lambda player: (-history.colour_due(player), history.lot(player)))
    return white, black
