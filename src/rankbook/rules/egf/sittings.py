"""The engine's open events as arrays, so that the formula takes all of an event's games of one day at once."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np

from rankbook.model.games import EventId, Game
from rankbook.rules.bulk import ARRAYS, Array, GameArrays, both, numbers
from rankbook.rules.egf.settings import EgfSettings

_NO_RANK = -100


@dataclass(slots=True)
class OpenSeats:
    end: date
    last_day: date
    seats: Array
    """A column for each player: their place, frozen rating, change, last game's change, and last game's row."""

    @property
    def places(self) -> Array:
        return np.array(self.seats[0], np.intp)


class Sittings:
    def __init__(self, settings: EgfSettings, arrays: GameArrays, weights: Array) -> None:
        games, size = arrays.games, len(arrays.players)
        self.settings, self.arrays, self.weights = settings, arrays, weights
        self.rating, self.declared = np.zeros(size), np.full(size, _NO_RANK, np.int8)
        self.open: dict[EventId, OpenSeats] = {}
        self._lifts = numbers(games, ["handicap", "komi"], settings.formula.lift, float)
        self._levels = [numbers(games, [side], _level, np.int8) for side in ("white_rank", "black_rank")]
        self._seat_of = np.full(size, -1)
        """All -1, except while `_seats` uses it."""

    def enter(self, place: int, rating: float | None, declared: int | None) -> None:
        self.rating[place], self.declared[place] = rating, _NO_RANK if declared is None else declared

    def play(self, rows: slice, event: EventId, day: date, end: date, declare: Callable[[int, int], None]) -> None:
        """`declare` is given the place and row of each who enters the event at a higher rank than ever before."""
        players = both(self.arrays.white[rows], self.arrays.black[rows]).astype(np.intp)
        self._close_those_over(event, day, players)
        table = self.open.setdefault(event, OpenSeats(end, day, np.zeros((5, 0))))
        table.end, table.last_day = end, day
        firsts = np.sort(np.unique(players, return_index=True)[1])
        firsts = firsts[self._seats(table, players[firsts]) < 0]
        levels, new = both(*(side[rows] for side in self._levels))[firsts], np.zeros((5, len(firsts)))
        for seat in firsts[levels > self.declared[players[firsts]]].tolist():
            declare(int(players[seat]), rows.start + seat // 2)
        new[0], new[1] = players[firsts], self.rating[players[firsts]]
        table.seats = np.hstack((table.seats, new))
        _, frozen, changes, last_changes, last_rows = table.seats
        seats, formula, score = self._seats(table, players), self.settings.formula, self.arrays.score[rows]
        ratings = frozen[seats]
        expected = formula.expected(ARRAYS, ratings[::2], ratings[1::2] + self._lifts[rows])
        surplus = both(score - expected, (1 - score) - (1 - expected))
        change = formula.change(ARRAYS, ratings, surplus, self.weights[rows].repeat(2))[0]
        np.add.at(changes, seats, change)
        last_changes[seats], last_rows[seats] = change, np.arange(rows.start, rows.stop).repeat(2)

    def _close_those_over(self, playing: EventId, day: date, players: Array) -> None:
        """As `OpenEvents.is_over` would, and in its order. Closing sooner alters nobody who has played meanwhile."""
        over = {}
        for event, table in self.open.items():
            if table.end < day:
                over[event] = 0
            elif table.end == table.last_day == day and event != playing:
                elsewhere = np.flatnonzero(self._seats(table, players) >= 0)
                over |= {event: elsewhere[0] // 2} if len(elsewhere) else {}
        for event in sorted(over, key=over.__getitem__):
            table = self.open.pop(event)
            self.rating[table.places] = np.maximum(self.rating[table.places] + table.seats[2], self.settings.floor)

    def _seats(self, table: OpenSeats, players: Array) -> Array:
        """Each one's column of the event's seats, or -1."""
        places = table.places
        self._seat_of[places] = np.arange(len(places))
        seats: Array = self._seat_of[players]
        self._seat_of[places] = -1
        return seats


def _level(game: Game) -> int:
    rank = game.white_rank or game.black_rank
    return rank.level if rank else _NO_RANK
