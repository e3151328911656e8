"""Every player's tridiagonal system, solved at once.

Laid end to end, the players' systems are one long tridiagonal matrix, with a zero where one player ends and the next
begins. Cyclic reduction eliminates every second unknown, then every second of the rest, and so on: linear time in
about twenty array operations a level, whether there are two players or a million.

The matrix is given as `ground` (what each unknown is tied to by itself) and `link` (what ties it to the next), so that
the diagonal is ground + both links. In that form the elimination never subtracts, and stays accurate when the links
are millions of times stronger than the ground, as they are when strength barely drifts.
"""

from typing import NamedTuple

import numpy as np

from rankbook.rules.strength.arrays import Floats


class _Level(NamedTuple):
    """The unknowns eliminated at one level: each is `own` × its load, plus shares of its two neighbours."""

    own: Floats
    left: Floats
    right: Floats


def multiply(ground: Floats, link: Floats, values: Floats) -> Floats:
    """The matrix times a vector."""
    pull = np.diff(values)
    pull *= link[:-1]
    product = ground * values
    product[:-1] -= pull
    product[1:] += pull
    return product


class Chain:
    """The factorised matrix. `link[i]` joins i and i + 1, so the last link is 0. It works in its arrays' precision."""

    def __init__(self, ground: Floats, link: Floats) -> None:
        self._levels: list[_Level] = []
        while len(ground) > 1:
            gone = len(ground) // 2
            gone_ground, left_link, right_link = ground[1::2], link[: 2 * gone : 2], link[1::2]
            own = 1 / (gone_ground + left_link + right_link)
            level = _Level(own, left_link * own, right_link * own)
            self._levels.append(level)
            ground = _hand_over(level, ground)
            link = np.zeros_like(ground)
            link[:gone] = level.left * right_link
        self._last: Floats = 1 / ground

    def solve(self, load: Floats) -> Floats:
        eliminated = []
        for level in self._levels:
            eliminated.append(load[1::2])
            load = _hand_over(level, load)
        kept: Floats = load * self._last
        for level in reversed(self._levels):
            between = level.own * eliminated.pop()
            between += level.left * kept[: len(between)]
            between[: len(kept) - 1] += level.right[: len(kept) - 1] * kept[1:]
            kept = _interleave(kept, between)
        return kept

    def variances(self) -> Floats:
        """The diagonal of the inverse."""
        variance = self._last
        with_next: Floats = np.zeros_like(variance)
        # Past the end, `right` and `with_next` are 0, so it does not matter what is rolled round.
        for own, left, right in reversed(self._levels):
            gone = len(own)
            with_left = left * variance[:gone] + right * with_next[:gone]
            with_right = left * with_next[:gone] + right * np.roll(variance, -1)[:gone]
            with_next = _interleave(np.append(with_left, with_next[gone:]), with_right)
            variance = _interleave(variance, own + left * with_left + right * with_right)
        return variance

    def log_determinant(self) -> float:
        return -float(np.log(self._last).sum() + sum(np.log(level.own).sum() for level in self._levels))


def _hand_over(level: _Level, values: Floats) -> Floats:
    """The even entries, each with its shares of the odd entries beside it."""
    kept, gone = values[::2].copy(), values[1::2]
    kept[: len(gone)] += level.left * gone
    kept[1:] += (level.right * gone)[: len(kept) - 1]
    return kept


def _interleave(even: Floats, odd: Floats) -> Floats:
    both = np.empty(len(even) + len(odd), even.dtype)
    both[::2], both[1::2] = even, odd
    return both
