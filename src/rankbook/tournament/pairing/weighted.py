"""Pairs one section by weighted matching. The bye is one more player, so that it is chosen together with the games."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rankbook.model.events import Pairing
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.tournament.draw import Draw, bye, set_by_hand
from rankbook.tournament.pairing.blossom import Costs, Matrix, Pair, cheapest
from rankbook.tournament.pairing.history import EarlierRounds
from rankbook.tournament.pairing.lookahead import Outlook, far_sighted, later_fields, mask_of
from rankbook.tournament.systems import Field

_RECENT = 10**7
_MOST_COUNTED = 10


class Method(ABC):
    """What a system has to say in order to be paired by weight.

    Players are numbered by their place in `players`. A band is a score group or a rank group.
    """

    history: EarlierRounds
    players: list[PlayerId]
    """Best first."""
    bands: list[int]
    """Each player's band, counted from 0 at the top."""
    acquaintance_cost: int
    """For each game that two players have had at other events."""
    bands_keep_to_themselves = False
    """Whether a band is the same players in every round."""

    @abstractmethod
    def game_costs(self) -> Matrix: ...

    @abstractmethod
    def bye_costs(self) -> Matrix: ...

    @abstractmethod
    def why_game(self, upper: int, lower: int, seating: "Seating") -> Reason: ...

    @abstractmethod
    def why_bye(self, player: int) -> Reason: ...

    def name(self, player: int) -> str:
        return self.history.tournament.name(self.players[player])

    def column(self, value: Callable[[PlayerId], float]) -> Matrix:
        return np.array([value(player) for player in self.players], dtype=np.int64)

    def sharing(self, label: Callable[[PlayerId], str]) -> NDArray[np.bool_]:
        """Which two players have the same club, say. An empty label is shared with nobody."""
        codes = np.array(numbered(label(player) or player for player in self.players))
        same: NDArray[np.bool_] = codes[:, None] == codes
        return same

    def colour_clashes(self) -> Matrix:
        """0 where two players can both have the colour they are due, 1 to 3 by how hard it is on the other."""
        due = self.column(self.history.colour_due)
        need = np.digitize(abs(due), (1, 4, 8))
        return np.where(due[:, None] * due > 0, np.minimum(need[:, None], need), 0)


class Seating:
    """The games of a round, seen by band."""

    def __init__(self, bands: Sequence[int], pairs: Sequence[Pair]) -> None:
        self._bands, self.pairs = bands, pairs

    @cached_property
    def sizes(self) -> Counter[int]:
        """The number of each band's players who have a game."""
        return Counter(self._bands[player] for pair in self.pairs for player in pair)

    @cached_property
    def _leaving(self) -> Counter[int]:
        return Counter(band for a, b in self.pairs for band in range(self._bands[a], self._bands[b]))

    def only_way(self, upper: int, lower: int) -> bool:
        """Whether this game between bands is there only because an odd number of players stand above the lower."""
        top, bottom = self._bands[upper], self._bands[lower]
        return self._leaving[top] == 1 and not any(self.sizes[band] for band in range(top + 1, bottom))


def numbered(labels: Iterable[Hashable]) -> list[int]:
    """0 for the first label and its like, 1 for the next, and so on."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def gaps(values: ArrayLike) -> Matrix:
    column = np.asarray(values, dtype=np.int64)
    return abs(column[:, None] - column)


def pair_by_weight(method: Method, field: Field, planned: int | None) -> Draw:
    """`method` holds the players of the field who are not seated by hand. `planned` is the number of rounds."""
    history, count = method.history, len(method.players)
    nodes = [*method.players, *[NOBODY] * (count % 2)]
    best = pairs = list[Pair]()
    if nodes:
        costs = _costs(method, nodes, field.acquainted)
        best = cheapest(costs)
        later = later_fields(field.tournament, field.round, field.section, planned)
        outlook = Outlook.of(history, nodes, field.fixed, later)
        if method.bands_keep_to_themselves:
            blocks = _blocks(method, best)
            pairs = [pair for block in blocks for pair in far_sighted(block, costs, outlook.within(mask_of(block)))]
        if not pairs or costs.total(pairs)[0] > costs.total(best)[0]:
            pairs = best
        pairs = sorted(far_sighted(pairs, costs, outlook))

    seating = Seating(method.bands, [pair for pair in pairs if pair[1] < count])
    pairings = []
    for a, b in pairs:
        ahead = None if (a, b) in best else Reason("pairing.looked_ahead")
        if b == count:
            why = Reason("pairing.bye_needed", name=method.name(a)) if history.meetings(nodes[a], NOBODY) else None
            pairings.append(bye(nodes[a], sentences(Reason("pairing.odd_field"), why or method.why_bye(a), ahead)))
        else:
            white, black = history.in_colour_order(nodes[a], nodes[b])
            pairings.append(Pairing(white, black, sentences(method.why_game(a, b, seating), ahead)))
    return Draw.of(history.round, pairings + set_by_hand(field.fixed))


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
