"""Games, and a compact table of many."""

import datetime as dt
import gc
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from functools import cache, partial
from itertools import repeat
from operator import eq
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.ranks import Rank

# Work that makes millions of small objects.


_YOUNG_OBJECTS = 2_000_000


@contextmanager
def in_bulk() -> Iterator[None]:
    """Has Python look for reference cycles seldom. These objects form none, and looking took half of a replay."""
    usual = gc.get_threshold()
    gc.set_threshold(_YOUNG_OBJECTS, *usual[1:])
    try:
        yield
    finally:
        if usual[0] != _YOUNG_OBJECTS:  # else it is for an outer call, or another thread, to put back
            gc.set_threshold(*usual)


# Games, and a compact table of many.


T = TypeVar("T")
EventId: TypeAlias = int
UNDATED = dt.date.min
"""The one day on which games with no date at all fall. It is never shown or written."""


class Result(StrEnum):
    WHITE_WINS = "1-0"
    BLACK_WINS = "0-1"
    DRAW = "1/2-1/2"
    WHITE_BY_FORFEIT = "+/-"
    BLACK_BY_FORFEIT = "-/+"
    BOTH_LOSE = "-/-"
    BOTH_WIN = "+/+"
    UNFINISHED = "*"
    BYE = "bye"
    HALF_BYE = "half-bye"
    ABSENT = "absent"


WHITE_SCORE: Mapping[Result, float] = {Result.WHITE_WINS: 1.0, Result.DRAW: 0.5, Result.BLACK_WINS: 0.0}
"""White's score in the results that were played out on the board, which alone are ever rated."""
FORFEITS = frozenset({Result.WHITE_BY_FORFEIT, Result.BLACK_BY_FORFEIT, Result.BOTH_LOSE, Result.BOTH_WIN})
UNPAIRED = frozenset({Result.BYE, Result.HALF_BYE, Result.ABSENT})
POINTS: Mapping[Result, tuple[float, float]] = {
    Result.WHITE_WINS: (1, 0),
    Result.BLACK_WINS: (0, 1),
    Result.DRAW: (0.5, 0.5),
    Result.WHITE_BY_FORFEIT: (1, 0),
    Result.BLACK_BY_FORFEIT: (0, 1),
    Result.BOTH_LOSE: (0, 0),
    Result.BOTH_WIN: (1, 1),
    Result.UNFINISHED: (0, 0),
    Result.BYE: (1, 0),
    Result.HALF_BYE: (0.5, 0),
    Result.ABSENT: (0, 0),
}
"""The usual tournament points of White and Black."""


class Kind(StrEnum):
    NORMAL = ""
    FREE = "free"
    """Played, but not to be rated."""
    PAIR = "pair"
    LADDER = "ladder"


class Game(NamedTuple):
    """One row of the games sheet. A bye or an absence has its player as White, and NOBODY as Black."""

    white: PlayerId
    black: PlayerId
    result: Result
    date: dt.date = UNDATED
    time: dt.time | None = None
    """On the club's own clock."""
    event: EventId = 0
    round: int | None = None
    table: int | None = None
    handicap: int | None = None
    """Stones; 0 and 1 place none."""
    komi: float | None = None
    size: int | None = None
    moves: int | None = None
    time_control: str = ""
    """Minutes + seconds a move (`8+2`) where the reader could tell, else as it was written."""
    kind: Kind = Kind.NORMAL
    white_rank: Rank | None = None
    black_rank: Rank | None = None
    colours_known: bool = True
    requested: bool = False
    """A full bye that the player asked for, rather than one given by the pairing."""
    id: int | None = None
    """The game's key in a record book."""

    @property
    def players(self) -> tuple[PlayerId, ...]:
        return (self.white,) if self.black == NOBODY else (self.white, self.black)

    @property
    def was_played(self) -> bool:
        return self.result in WHITE_SCORE

    def opponent(self, player: PlayerId) -> PlayerId:
        return self.black if player == self.white else self.white

    def points(self, player: PlayerId) -> float:
        return POINTS[self.result][player != self.white]

    def rank(self, player: PlayerId) -> Rank | None:
        return self.white_rank if player == self.white else self.black_rank


_DEFAULTS: dict[str, Any] = Game._field_defaults
_BLANK = Game(NOBODY, NOBODY, Result.UNFINISHED)
_POSITIONS = {name: position for position, name in enumerate(Game._fields)}
_as_game = partial(tuple.__new__, Game)


class Codebook(dict[T, int]):
    """Numbers values from 0 as they are asked for. It only grows, so columns can share one."""

    def __init__(self) -> None:
        self.cells: list[T] = []

    def __missing__(self, cell: T) -> int:
        code = self[cell] = len(self.cells)
        self.cells.append(cell)
        return code


class CodedColumn(Sequence[T]):
    """Cells as an array of integers, which stand for the few distinct values in a codebook."""

    def __init__(self, book: Codebook[T], codes: "array[int] | None" = None) -> None:
        self.book = book
        self.codes = array("i") if codes is None else codes

    @staticmethod
    def of(cells: Iterable[T], book: Codebook[T] | None = None) -> "CodedColumn[T]":
        column = CodedColumn(Codebook[T]() if book is None else book)
        column.extend(cells)
        return column

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[T]:
        return map(self.book.cells.__getitem__, self.codes)

    def __reversed__(self) -> Iterator[T]:
        return map(self.book.cells.__getitem__, reversed(self.codes))

    def __getitem__(self, index: Any) -> Any:
        codes = self.codes[index]
        return CodedColumn(self.book, codes) if isinstance(index, slice) else self.book.cells[codes]

    def __contains__(self, cell: Any) -> bool:
        return cell in self.book and self.book[cell] in self.codes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CodedColumn | list) and list(self) == list(other)

    def count(self, cell: T) -> int:
        return self.codes.count(self.book[cell]) if cell in self.book else 0

    def append(self, cell: T) -> None:
        self.codes.append(self.book[cell])

    def extend(self, cells: Iterable[T]) -> None:
        if isinstance(cells, CodedColumn) and cells.book is self.book:
            self.codes.extend(cells.codes)
        else:
            self.codes.extend(map(self.book.__getitem__, cells))

    def take(self, rows: Sequence[int]) -> "CodedColumn[T]":
        import numpy as np

        return CodedColumn(self.book, array("i", np.asarray(self.codes)[np.asarray(rows, np.intp)].tobytes()))

    def translated(self, meanings: Mapping[T, T]) -> "CodedColumn[T]":
        """With these cells replaced, each distinct one once."""
        import numpy as np

        new = CodedColumn.of(meanings.get(cell, cell) for cell in self.book.cells)
        return CodedColumn(new.book, array("i", np.asarray(new.codes)[np.asarray(self.codes)].tobytes()))

    def runs(self) -> list[T]:
        """The cells without those that repeat the one before."""
        import numpy as np

        codes = np.asarray(self.codes)
        return [*self[:1], *map(self.book.cells.__getitem__, codes[1:][codes[1:] != codes[:-1]].tolist())]


def any_same(one: Sequence[T], other: Sequence[T]) -> bool:
    """Whether two columns agree in some row."""
    if isinstance(one, CodedColumn) and isinstance(other, CodedColumn) and one.book is other.book:
        import numpy as np

        return bool((np.asarray(one.codes) == np.asarray(other.codes)).any())
    return any(map(eq, one, other))


class Games:
    """Games kept as one column for each field of `Game`, so that a million of them fit in tens of megabytes.

    A column is a list, or the codes that the reader of a large file gave it. A field that has its default in every game
    takes no room. Iterating makes `Game`s one at a time; bulk work reads `column` or `coded`.
    """

    def __init__(self, games: Iterable[Game] = ()) -> None:
        self._columns: dict[str, list[Any] | CodedColumn[Any]] = {
            name: [] for name in Game._fields if name not in _DEFAULTS
        }
        self.extend(games)

    def __len__(self) -> int:
        return len(self._columns["white"])

    def __iter__(self) -> Iterator[Game]:
        columns = (self._columns[name] if self.has(name) else repeat(_DEFAULTS[name]) for name in Game._fields)
        games: Iterator[Any] = map(_as_game, zip(*columns, strict=False))
        return games

    def __getitem__(self, index: int) -> Game:
        cells = list(_BLANK)
        for name, column in self._columns.items():
            cells[_POSITIONS[name]] = column[index]
        return Game._make(cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Games) and len(self) == len(other) and all(map(tuple.__eq__, self, other))

    def __repr__(self) -> str:
        return f"Games({list(self)})" if len(self) < 100 else f"<{len(self)} games>"

    def has(self, name: str) -> bool:
        """False only where every game has this field's default."""
        return name in self._columns

    def column(self, name: str) -> Sequence[Any]:
        """One field of every game."""
        return self._columns[name] if self.has(name) else [_DEFAULTS[name]] * len(self)

    def coded(self, name: str) -> CodedColumn[Any]:
        """The same as integers: the reader's own, where it made any."""
        if not self.has(name):
            one = CodedColumn.of([_DEFAULTS[name]])
            return CodedColumn(one.book, one.codes * len(self))
        column = self._columns[name]
        return column if isinstance(column, CodedColumn) else CodedColumn.of(column)

    def distinct(self, names: Iterable[str], work_out: Callable[[Game], T]) -> Iterator[T]:
        """A value for every game, worked out once for each combination of these fields from a game with only those."""
        present = [name for name in names if self.has(name)]
        once = cache(lambda *cells: work_out(_BLANK._replace(**dict(zip(present, cells, strict=True)))))
        return map(once, *map(self.column, present)) if present else repeat(once(), len(self))

    def set_column(self, name: str, cells: Sequence[Any]) -> None:
        if name not in Game._fields or len(cells) != len(self):
            raise ValueError(f"{name} is no column of {len(self)} games")
        self._columns[name] = cells if isinstance(cells, list | CodedColumn) else list(cells)

    def append(self, game: Game) -> None:
        count = len(self)
        for name, cell in zip(Game._fields, game, strict=True):
            if name in self._columns:
                self._columns[name].append(cell)
            elif cell != _DEFAULTS[name]:
                self._columns[name] = [_DEFAULTS[name]] * count + [cell]

    def extend(self, games: Iterable[Game]) -> None:
        if isinstance(games, Games):
            self.extend_columns(games._columns)
        else:
            for game in games:
                self.append(game)

    def extend_columns(self, columns: Mapping[str, Sequence[Any]]) -> None:
        """Appends many games at once, given as equally long columns. Fields left out take their defaults."""
        count, added = len(self), len(columns["white"])
        if any(len(cells) != added for cells in columns.values()):
            raise ValueError("the columns differ in length")
        for name in columns.keys() - self._columns.keys():
            self._columns[name] = [_DEFAULTS[name]] * count
        for name, column in self._columns.items():
            cells = columns[name] if name in columns else repeat(_DEFAULTS[name], added)
            if isinstance(cells, CodedColumn) and isinstance(column, list):
                column = self._columns[name] = CodedColumn.of(column, cells.book)
            column.extend(cells)

    def take(self, rows: slice | Sequence[int]) -> "Games":
        """The games at these positions, in this order."""
        taken = Games()
        for name, column in self._columns.items():
            if isinstance(rows, slice):
                taken._columns[name] = column[rows]
            elif isinstance(column, CodedColumn):
                taken._columns[name] = column.take(rows)
            else:
                taken._columns[name] = list(map(column.__getitem__, rows))
        return taken
