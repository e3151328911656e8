"""Games, and a compact table of many."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache, partial
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.ranks import Rank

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
_STRIDE = 32_768
_BLANK = Game(NOBODY, NOBODY, Result.UNFINISHED)
_POSITIONS = {name: position for position, name in enumerate(Game._fields)}
_as_game = partial(tuple.__new__, Game)


class Games:
    """Games kept as one list for each field of `Game`, so that a million of them fit in tens of megabytes.

    Cells share their values, and a field that has its default in every game takes no room. Iterating makes `Game`s
    one at a time; bulk work reads `column`.
    """

    def __init__(self, games: Iterable[Game] = ()) -> None:
        self._columns: dict[str, list[Any]] = {name: [] for name in Game._fields if name not in _DEFAULTS}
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

    def distinct(self, names: Iterable[str], work_out: Callable[[Game], T]) -> Iterator[T]:
        """A value for every game, worked out once for each combination of these fields from a game with only those."""
        present = [name for name in names if self.has(name)]
        once = cache(lambda *cells: work_out(_BLANK._replace(**dict(zip(present, cells, strict=True)))))
        return map(once, *map(self.column, present)) if present else repeat(once(), len(self))

    def last_days(self, players: int) -> dict[PlayerId, dt.date]:
        """When each of so many players last played, looking back only as far as it takes to find them all."""
        found: dict[PlayerId, dt.date] = {}
        for end in range(len(self), 0, -_STRIDE):
            white, black, days = (self.column(name)[max(end - _STRIDE, 0) : end] for name in ("white", "black", "date"))
            if not found.keys() >= {*white, *black}:
                as_white, as_black = (dict(zip(side, days, strict=True)) for side in (white, black))
                for player in (as_white.keys() | as_black.keys()) - found.keys():
                    found[player] = max(as_white.get(player, UNDATED), as_black.get(player, UNDATED))
            if len(found) >= players:
                break
        return found

    def set_column(self, name: str, cells: list[Any]) -> None:
        if name not in Game._fields or len(cells) != len(self):
            raise ValueError(f"{name} is no column of {len(self)} games")
        self._columns[name] = cells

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
            column.extend(columns[name] if name in columns else repeat(_DEFAULTS[name], added))

    def take(self, rows: slice | Sequence[int]) -> "Games":
        """The games at these positions, in this order."""
        taken = Games()
        for name, column in self._columns.items():
            taken._columns[name] = column[rows] if isinstance(rows, slice) else list(map(column.__getitem__, rows))
        return taken
