"""The rated games so far, packed for refitting."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rankbook.model.games import WHITE_SCORE, Game, Games
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.rules.strength.arrays import Numbers
from rankbook.rules.strength.live import Board
from rankbook.rules.strength.state import Start

NO_RANK = -128
_COLUMNS = {
    "white": "i",
    "black": "i",
    "day": "i",
    "score": "f",
    "handicap": "b",
    "komi": "f",
    "size": "b",
    "colours_known": "b",
    "white_rank": "b",
    "black_rank": "b",
}


class GameLog:
    """Games are between *careers*, numbered from 0. A career runs from one `Start`, so an adjustment opens another."""

    def __init__(self) -> None:
        self.starts: list[Start] = []
        self.career: dict[PlayerId, int] = {}
        """Each player's present one."""
        self.careers: dict[PlayerId, list[int]] = {}
        self._stand_ins: dict[PlayerId, int] = {}
        self._columns: dict[str, array[Any]] = {name: array(code) for name, code in _COLUMNS.items()}

    def __len__(self) -> int:
        return len(self._columns["day"])

    def present(self, player: PlayerId, start: Start) -> int:
        """The player's career, opened at `start` if they have none."""
        if player not in self.career:
            self.career[player] = self._open(start)
            self.careers.setdefault(player, []).append(self.career[player])
        return self.career[player]

    def stand_in(self, player: PlayerId, start: Start) -> int:
        """A career apart for the games that are already in a player's starting rating, and move only opponents."""
        if player not in self._stand_ins:
            self._stand_ins[player] = self._open(start)
        return self._stand_ins[player]

    def _open(self, start: Start) -> int:
        self.starts.append(start)
        return len(self.starts) - 1

    def append(self, game: Game, white: int, black: int) -> None:
        board = Board.of(game.handicap, game.komi, game.size)
        row = (white, black, game.date.toordinal(), WHITE_SCORE[game.result], *board, game.colours_known)
        ranks = (_packed(game.white_rank), _packed(game.black_rank))
        for column, cell in zip(self._columns.values(), (*row, *ranks), strict=True):
            column.append(cell)

    def extend(self, games: Games) -> None:
        """Rated games, all between players' present careers."""
        columns = self._columns
        for side in ("white", "black"):
            columns[side].extend(map(self.career.__getitem__, games.column(side)))
            ranks = games.column(f"{side}_rank")
            columns[f"{side}_rank"].extend(map(_packed, ranks) if games.has(f"{side}_rank") else _same(NO_RANK, games))
        columns["day"].extend(day.toordinal() for day in games.column("date"))
        columns["score"].extend(map(WHITE_SCORE.__getitem__, games.column("result")))
        columns["colours_known"].extend(games.column("colours_known"))
        if any(map(games.has, Board._fields)):
            written: list[Sequence[Any]] = [games.column(name) for name in Board._fields]
            boards = {cells: Board.of(*cells) for cells in set(zip(*written, strict=True))}
            for place, name in enumerate(Board._fields):
                columns[name].extend(boards[cells][place] for cells in zip(*written, strict=True))
        else:
            for name, cell in Board.of(None, None, None)._asdict().items():
                columns[name].extend(_same(cell, games))

    def column(self, name: str, kind: type = float) -> NDArray[Any]:
        return np.array(self._columns[name], dtype=kind)

    def varying(self, name: str) -> Numbers:
        """A column, or its one value if every game has the same."""
        column = self.column(name)
        return column if (column != column[0]).any() else float(column[0])


def _packed(rank: Rank | None) -> int:
    return NO_RANK if rank is None else rank.level


def _same(cell: float, games: Games) -> list[float]:
    return [cell] * len(games)
