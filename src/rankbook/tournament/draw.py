"""A paired round."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rankbook.model.events import Competitor, Pairing
from rankbook.model.games import UNDATED, Game, Result
from rankbook.model.reasons import Reason
from rankbook.tournament.tournament import Tournament


@dataclass(frozen=True, slots=True)
class Draw:
    round: int
    tables: tuple[Pairing, ...]
    byes: tuple[Pairing, ...] = ()
    notes: tuple[Reason, ...] = ()
    matches: tuple[Pairing, ...] = ()
    """In a team event, who meets whom and which team has the bye. The tables are then the boards."""

    @staticmethod
    def of(round: int, pairings: Iterable[Pairing], notes: Iterable[Reason] = ()) -> "Draw":
        """A table without a number gets that of its place in the list."""
        listed = list(pairings)
        tables = (replace(it, table=it.table or n) for n, it in enumerate((p for p in listed if not p.is_bye), 1))
        return Draw(round, tuple(tables), tuple(it for it in listed if it.is_bye), tuple(notes))

    @property
    def pairings(self) -> tuple[Pairing, ...]:
        return self.tables + self.byes

    def games(self, tournament: Tournament) -> list[Game]:
        """The round's games, without results yet, and its byes."""
        latest = max((game.date for game in tournament.games), default=tournament.event.start or UNDATED)
        day = tournament.event.day_of(self.round) or latest
        return [
            Game(
                *it.sides,
                it.result,
                day,
                event=tournament.event_id,
                round=self.round,
                table=it.table,
                handicap=None if it.komi is None and not it.handicap else it.handicap,
                komi=it.komi,
                size=it.size,
                time_control=it.time_control,
                white_rank=tournament.rank(it.white),
                black_rank=None if it.is_bye else tournament.rank(it.black),
            )
            for it in self.pairings
        ]


def bye(player: Competitor, reason: Reason) -> Pairing:
    return Pairing(player, reason=reason, result=Result.BYE)


def rest(player: Competitor, reason: Reason) -> Pairing:
    """A round off that earns nothing."""
    return Pairing(player, reason=reason, result=Result.ABSENT)


def set_by_hand(fixed: Sequence[Pairing]) -> list[Pairing]:
    """With the reason that says so."""
    return [
        bye(it.white, Reason("pairing.bye_by_hand")) if it.is_bye else Pairing(*it.sides, Reason("pairing.by_hand"))
        for it in fixed
    ]


def conditions(handicap: int, komi: float | None, size: int | None) -> list[Reason | str]:
    """What a table's players are told: the stones, the komi and a small board."""
    parts = (
        Reason("printout.stones", count=handicap) if handicap > 1 else "",
        "" if komi is None else Reason("printout.komi", komi=komi),
        f"{size}×{size}" if size not in (None, 19) else "",
    )
    return [part for part in parts if part]
