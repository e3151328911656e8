"""Tables that show each game twice, once in each player's row."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from rankbook.formats.entrants import Entrants
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason


class Outcome(Enum):
    WON = auto()
    DREW = auto()
    LOST = auto()
    WON_BY_FORFEIT = auto()
    LOST_BY_FORFEIT = auto()
    OPEN = auto()


OUTCOMES: Mapping[Result, tuple[Outcome, Outcome]] = {
    Result.WHITE_WINS: (Outcome.WON, Outcome.LOST),
    Result.BLACK_WINS: (Outcome.LOST, Outcome.WON),
    Result.DRAW: (Outcome.DREW, Outcome.DREW),
    Result.WHITE_BY_FORFEIT: (Outcome.WON_BY_FORFEIT, Outcome.LOST_BY_FORFEIT),
    Result.BLACK_BY_FORFEIT: (Outcome.LOST_BY_FORFEIT, Outcome.WON_BY_FORFEIT),
    Result.BOTH_LOSE: (Outcome.LOST_BY_FORFEIT, Outcome.LOST_BY_FORFEIT),
    Result.BOTH_WIN: (Outcome.WON_BY_FORFEIT, Outcome.WON_BY_FORFEIT),
    Result.UNFINISHED: (Outcome.OPEN, Outcome.OPEN),
}
"""White's and Black's."""
RESULTS = {outcomes: result for result, outcomes in OUTCOMES.items()} | {(Outcome.LOST, Outcome.LOST): Result.BOTH_LOSE}
_AGAINST_DUMMY = {
    Outcome.DREW: Result.HALF_BYE,
    Outcome.LOST: Result.ABSENT,
    Outcome.LOST_BY_FORFEIT: Result.ABSENT,
}


class Half(NamedTuple):
    """One player's cell for a round in which they had an opponent."""

    opponent: int
    colour: str
    """`w`, `b`, or empty."""
    outcome: Outcome
    written: str
    line: int
    handicap: int | None = None
    kind: Kind = Kind.NORMAL


def join_halves(
    entrants: Entrants,
    round: int,
    halves: Mapping[int, Half],
    results: Mapping[tuple[Outcome, Outcome], Result] = RESULTS,
) -> None:
    """Adds one round's games from its cells, by row. Where no cell gives a colour, the lower number takes White."""
    for row, half in halves.items():
        player, opponent = entrants.ids.get(row, NOBODY), entrants.find(half.opponent, half.line)
        if player == NOBODY or opponent is None:
            continue
        other = halves.get(half.opponent)
        if opponent == NOBODY:
            entrants.add_game(Game(player, NOBODY, _AGAINST_DUMMY.get(half.outcome, Result.BYE), round=round))
        elif other is None or other.opponent != row:
            names = {"name": entrants.name(row), "opponent": entrants.name(half.opponent)}
            entrants.builder.problem(Reason("entrants.one_sided", round=round, **names), half.line)
        elif row <= half.opponent:
            _join(entrants, round, half, other, results)


def _join(
    entrants: Entrants, round: int, first: Half, second: Half, results: Mapping[tuple[Outcome, Outcome], Result]
) -> None:
    white, black = (second, first) if first.colour == "b" or second.colour == "w" else (first, second)
    result = results.get((white.outcome, black.outcome))
    handicaps = {white.handicap, black.handicap} - {None}
    same_colour = white.colour == black.colour != "" and white.outcome in (Outcome.WON, Outcome.DREW, Outcome.LOST)
    if result is None or len(handicaps) > 1 or same_colour:
        names = {"name": entrants.name(second.opponent), "opponent": entrants.name(first.opponent)}
        cells = {"cell": first.written, "other_cell": second.written}
        entrants.builder.problem(Reason("entrants.disagree", round=round, **names, **cells), first.line)
        return
    game = Game(
        entrants.ids[black.opponent],
        entrants.ids[white.opponent],
        result,
        round=round,
        handicap=handicaps.pop() if handicaps else None,
        kind=white.kind or black.kind,
        colours_known=white.colour != black.colour,
    )
    entrants.add_game(game, first.line)
