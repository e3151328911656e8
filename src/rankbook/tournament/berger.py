"""Berger tables, and finding the players' numbers in them from the games already played."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count

from rankbook.model.games import Game
from rankbook.model.players import NOBODY, PlayerId

_MOST_TRIES = 20_000


@cache
def berger_round(seats: int, round: int) -> tuple[tuple[int, int], ...]:
    """White's and Black's numbers at each table, for an even number of seats. Each new cycle reverses the colours."""
    cycle, within = divmod(round - 1, seats - 1)

    def number(step: int) -> int:
        return (within * seats // 2 + step) % (seats - 1) + 1

    first = (seats, number(0)) if within % 2 else (number(0), seats)
    tables = (first, *((number(step), number(-step)) for step in range(1, seats // 2)))
    return tuple((black, white) for white, black in tables) if cycle % 2 else tables


def find_numbers(field: Sequence[PlayerId], games: Iterable[Game]) -> dict[PlayerId, int] | None:
    """Numbers under which every game so far is the tables' own: the order of `field` where that fits.

    A spreadsheet keeps no start numbers, and its rows get sorted, so the games themselves are the only record of
    the draw. None where no numbers fit. In an odd field the last seat stays empty.
    """
    real = [game for game in games if game.black != NOBODY]
    in_order = {player: number for number, player in enumerate(field, 1)}
    for colours in (True, False):
        search = _Search(field, real, colours=colours)
        if all(search.partner(game, game.white, in_order[game.white]) == in_order[game.black] for game in real):
            return in_order
        if found := search.complete({}):
            return found
    return None


class _Search:
    """One player's number settles that of everybody who is linked to them by games."""

    def __init__(self, field: Sequence[PlayerId], games: Sequence[Game], *, colours: bool) -> None:
        self._games = {player: [game for game in games if player in game.players] for player in field}
        # Those without a game yet fit anywhere, so they come last.
        self._field = sorted(field, key=lambda player: not self._games[player])
        self._seats = len(field) + len(field) % 2
        self._colours = colours
        self._tries = count()

    def partner(self, game: Game, player: PlayerId, number: int) -> int | None:
        """The number that the opponent must have, if `player` can have played this game with this number."""
        white, black = next(table for table in berger_round(self._seats, game.round or 1) if number in table)
        if self._colours and game.colours_known and (number == white) != (player == game.white):
            return None
        other = white + black - number
        return other if other <= len(self._field) else None

    def complete(self, numbers: dict[PlayerId, int]) -> dict[PlayerId, int] | None:
        player = next((player for player in self._field if player not in numbers), None)
        if player is None:
            return numbers
        return next(filter(None, map(self.complete, self._choices(numbers, player))), None)

    def _choices(self, numbers: dict[PlayerId, int], player: PlayerId) -> Iterator[dict[PlayerId, int]]:
        for number in sorted(set(range(1, len(self._field) + 1)) - set(numbers.values())):
            if next(self._tries) > _MOST_TRIES:
                return
            if extended := self._spread({**numbers, player: number}, player):
                yield extended

    def _spread(self, numbers: dict[PlayerId, int], first: PlayerId) -> dict[PlayerId, int] | None:
        taken, waiting = set(numbers.values()), [first]
        for player in waiting:
            for game in self._games[player]:
                opponent, number = game.opponent(player), self.partner(game, player, numbers[player])
                if number is None or (numbers[opponent] != number if opponent in numbers else number in taken):
                    return None
                if opponent not in numbers:
                    numbers[opponent] = number
                    taken.add(number)
                    waiting.append(opponent)
        return numbers
