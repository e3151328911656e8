"""The unknowns of the fit: one for each day on which a player played."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rankbook.rules.strength.arrays import Flags, Floats, Indices


@dataclass(frozen=True)
class PlayerDays:
    """Sorted by player and then by day, so that a player's history is one stretch.

    `white` and `black` have an entry for each game: the player-days on which it was played.
    """

    player: NDArray[np.int32]
    day: NDArray[np.int32]
    white: Indices
    black: Indices

    @classmethod
    def of(cls, white: Indices, black: Indices, day: Indices) -> Self:
        """From each game's two players, numbered from 0, and its day's number. At least one game, in any order."""
        origin = day.min()
        span = day.max() - origin + 1
        seats = np.concatenate([white, black]) * span + np.tile(day - origin, 2)
        order = np.argsort(seats)
        seats = seats[order]
        new = np.append(True, seats[1:] != seats[:-1])
        place = np.empty_like(order)
        place[order] = np.cumsum(new) - 1
        players, days = np.divmod(seats[new], span)
        return cls(players.astype(np.int32), (days + origin).astype(np.int32), place[: len(day)], place[len(day) :])

    def __len__(self) -> int:
        return len(self.player)

    def first(self) -> Flags:
        """Whether each is its player's first day."""
        return np.diff(self.player, prepend=-1).astype(bool)

    def last(self) -> Flags:
        return np.diff(self.player, append=-1).astype(bool)

    def gap(self) -> Floats:
        """Days since the player's previous day; 0 on their first."""
        return np.where(self.first(), 0.0, np.diff(self.day, prepend=0))

    def age(self) -> Floats:
        """Days since the player's first day."""
        return self._since_first(self.day)

    def games(self) -> Indices:
        return np.bincount(self.white, minlength=len(self)) + np.bincount(self.black, minlength=len(self))

    def experience(self) -> Floats:
        """The player's games on earlier days."""
        games = self.games()
        return self._since_first(np.cumsum(games) - games)

    def _since_first(self, values: NDArray[np.integer[Any]]) -> Floats:
        start = np.maximum.accumulate(np.where(self.first(), np.arange(len(self)), 0))
        return (values - values[start]).astype(np.float64)

    def total(self, as_white: Floats, as_black: Floats) -> Floats:
        """For each player-day, the sum over its games of a figure for each side."""
        total = np.bincount(self.white, as_white, len(self)).astype(np.float64, copy=False)
        total += np.bincount(self.black, as_black, len(self))
        return total

    def lead(self, values: Floats) -> Floats:
        """For each game, White's value less Black's."""
        lead = values.take(self.white)
        lead -= values.take(self.black)
        return lead
