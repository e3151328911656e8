"""What a system has to say in order to be paired by weighted matching."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.tournament.pairing.history import History
from rankbook.tournament.pairing.matching import Matrix, Pair


class Method(ABC):
    """Players are numbered by their place in `players`. A band is a score group or a rank group."""

    history: History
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
