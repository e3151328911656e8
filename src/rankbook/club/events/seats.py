"""The tables and byes of a round, drafted or released."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rankbook.club.events.models import Round
from rankbook.club.events.state import EventState
from rankbook.model.events import Pairing
from rankbook.model.games import UNPAIRED, Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason
from rankbook.tournament.draw import Draw
from rankbook.tournament.pairing import by_hand


class Seat(NamedTuple):
    """A table, or with NOBODY as Black a bye."""

    white: PlayerId
    black: PlayerId
    reason: Reason | None
    table: int | None = None
    handicap: int = 0
    komi: float | None = None
    size: int | None = None
    result: Result = Result.UNFINISHED
    by_hand: bool = False
    game: int | None = None
    """Its game in the record book. A draft has one where it has been released before."""

    @property
    def fixed(self) -> Pairing:
        return Pairing(self.white, self.black)

    @property
    def is_bye(self) -> bool:
        return self.black == NOBODY

    @property
    def players(self) -> tuple[PlayerId, ...]:
        return (self.white,) if self.is_bye else (self.white, self.black)


def seats_of(draw: Draw) -> list[Seat]:
    return [Seat(*it.sides, it.reason, it.table, it.handicap, it.komi, it.size, it.result) for it in draw.pairings]


def draw_of(round: int, seats: Sequence[Seat]) -> Draw:
    return Draw.of(
        round, (Pairing(s.white, s.black, s.reason, s.table, s.handicap, s.komi, s.size, s.result) for s in seats)
    )


def seat_by_hand(progress: EventState, round: int, table: int | None, white: PlayerId, black: PlayerId) -> Seat:
    """With the proper handicap, in which the stronger player takes White."""
    it = by_hand(progress.tournament, round, white, black, table, progress.rules)
    return Seat(*it.sides, it.reason, it.table, it.handicap, it.komi, it.size, it.result, by_hand=True)


def as_stored(seats: Iterable[Seat]) -> list[dict[str, Any]]:
    unknown = Reason("pairing.by_hand")
    return [seat._asdict() | {"reason": (seat.reason or unknown).to_json()} for seat in seats]


def stored_seats(round: Round) -> list[Seat]:
    return [
        Seat(**cells | {"reason": Reason.from_json(cells["reason"]), "result": Result(cells["result"])})
        for cells in round.seats
    ]


def released_seats(progress: EventState, round: int) -> list[Seat]:
    """As the games now stand, by table, with the reasons that they were paired for."""
    row = progress.day.rounds.filter(number=round, released=True).first()
    made = {seat.game: seat for seat in stored_seats(row)} if row else {}

    def seat(game: Game) -> Seat:
        reason, by_hand = (made[game.id].reason, made[game.id].by_hand) if game.id in made else (None, False)
        terms = game.handicap or 0, game.komi, game.size
        return Seat(game.white, game.black, reason, game.table, *terms, game.result, by_hand, game.id)

    seats = sorted(map(seat, progress.tournament.rounds.get(round, ())), key=lambda it: (it.is_bye, it.table or 0))
    return [it if it.table or it.result in UNPAIRED else it._replace(table=n) for n, it in enumerate(seats, 1)]
