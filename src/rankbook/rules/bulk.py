"""Many games as numpy arrays, made from the codes that they have already. Import it only where they are many."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rankbook.model.games import WHITE_SCORE, Game, Games, Result
from rankbook.model.numbers import HALF
from rankbook.model.players import NOBODY, PlayerId
from rankbook.rules.system import Maths, never_rated

Array: TypeAlias = NDArray[Any]


def _rounded(values: Array) -> Array:
    return (values + np.copysign(HALF, values)).astype(np.int64)


ARRAYS = Maths(
    np.exp, np.tanh, np.sqrt, np.maximum, np.minimum, np.power, np.log1p, _rounded, np.where, np.take, np.searchsorted
)
_STRIDE = 65_536
"""Rows at a time, where numpy would otherwise make a wider copy of a whole column."""
_BLANK = Game(NOBODY, NOBODY, Result.UNFINISHED)


def numbers(games: Games, names: Iterable[str], work_out: Callable[[Game], Any], kind: DTypeLike) -> Array:
    """`Games.distinct` as an array, which takes no room where every game has the same number."""
    columns = {name: games.coded(name) for name in names if games.has(name)}
    if not columns:
        return np.broadcast_to(one := np.array(work_out(_BLANK)).astype(np.dtype(kind).base), (len(games), *one.shape))
    first, *others = (np.asarray(column.codes) for column in columns.values())
    for codes in others:
        first = np.unique(first.astype(np.int64) * (codes.max(initial=0) + 1) + codes, return_inverse=True)[1]
    example = last_rows(first)
    used = np.flatnonzero(example >= 0)
    table = np.zeros(len(example), kind)
    table[used] = [
        work_out(_BLANK._replace(**{name: column[row] for name, column in columns.items()}))
        for row in example[used].tolist()
    ]
    found: Array = table[first]
    return found


def last_rows(codes: Array, size: int = 0) -> Array:
    """For each code, the last row that has it, or -1."""
    rows = np.full(size or codes.max(initial=-1) + 1, -1)
    for part in strides(len(codes)):
        np.maximum.at(rows, codes[part], np.arange(part.start, part.stop))
    return rows


def strides(count: int) -> Iterator[slice]:
    return (slice(start, min(start + _STRIDE, count)) for start in range(0, count, _STRIDE))


def runs(*columns: Array) -> list[slice]:
    """The stretches of rows in which none of these columns changes."""
    changes = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    edges = [0, *(np.flatnonzero(changes) + 1).tolist(), len(columns[0])]
    return [slice(start, end) for start, end in pairwise(edges) if end]


def both(of_white: Array, of_black: Array) -> Array:
    """A figure for each seat: White's and then Black's, game by game."""
    seats = np.empty(2 * len(of_white), of_white.dtype)
    seats[::2], seats[1::2] = of_white, of_black
    return seats


def rated_games(games: Games) -> Games:
    """Those that `never_rated` lets through."""
    kept = numbers(games, ["result"], lambda game: not never_rated(game), bool)
    kept &= numbers(games, ["kind"], lambda game: not never_rated(game._replace(result=Result.DRAW)), bool)
    return games if kept.all() else games.take(np.flatnonzero(kept).tolist())


class GameArrays:
    """Rated games. `white` and `black` are places in `players`, which may also list some who have no game here."""

    def __init__(self, games: Games) -> None:
        self.games = games
        white, black = games.coded("white"), games.coded("black")
        self.white, self.black = np.asarray(white.codes), np.asarray(black.codes)
        if black.book is not white.book:
            self.black = np.array([white.book[player] for player in black.book.cells], np.intc)[self.black]
        self.players: list[PlayerId] = white.book.cells[:]

    def __len__(self) -> int:
        return len(self.white)

    @cached_property
    def score(self) -> Array:
        """White's."""
        return numbers(self.games, ["result"], lambda game: WHITE_SCORE[game.result], np.float32)

    @cached_property
    def day(self) -> Array:
        """As ordinals."""
        return numbers(self.games, ["date"], lambda game: game.date.toordinal(), np.intc)

    def first_seats(self) -> list[tuple[int, int]]:
        """The place of each who plays, and the row of their first game, in the order in which they sit down."""
        first = np.full(len(self.players), 2 * len(self))
        for part in strides(len(self)):
            np.minimum.at(first, both(self.white[part], self.black[part]), np.arange(2 * part.start, 2 * part.stop))
        order = np.argsort(first)[: np.count_nonzero(first < 2 * len(self))]
        return list(zip(order.tolist(), (first[order] // 2).tolist(), strict=True))

    def attendance(self) -> Iterator[tuple[int, int, date]]:
        """The place of each who plays, with their number of games and the day of their last."""
        size, days = len(self.players), self.games.column("date")
        counts = np.zeros(size, np.intp)
        for part in strides(len(self)):
            counts += np.bincount(self.white[part], minlength=size) + np.bincount(self.black[part], minlength=size)
        last = np.maximum(last_rows(self.white, size), last_rows(self.black, size)).tolist()
        return ((place, count, days[last[place]]) for place, count in enumerate(counts.tolist()) if count)
