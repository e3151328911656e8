"""A paired round."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rankbook.model.games import UNDATED, Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason
from rankbook.tournament.tournament import Tournament


class Fixed(NamedTuple):
    """A game set by hand. With NOBODY as Black it gives White the bye."""

    white: PlayerId
    black: PlayerId = NOBODY


@dataclass(frozen=True, slots=True)
class Table:
    number: int
    white: PlayerId
    black: PlayerId
    reason: Reason
    handicap: int = 0
    """Stones placed: 0, or 2 and more. A game without stones or komi shows in `komi`."""
    komi: float | None = None
    size: int | None = None


@dataclass(frozen=True, slots=True)
class Bye:
    player: PlayerId
    reason: Reason
    result: Result = Result.BYE
    """`absent` for a round robin's rest, which earns nothing."""


@dataclass(frozen=True, slots=True)
class Draw:
    round: int
    tables: tuple[Table, ...]
    byes: tuple[Bye, ...] = ()
    """At most one for each section, apart from those given by hand."""
    notes: tuple[Reason, ...] = ()

    def games(self, tournament: Tournament) -> list[Game]:
        """The round's games, without results yet, and its byes."""
        day = max((game.date for game in tournament.games), default=tournament.event.start or UNDATED)
        blank = Game(NOBODY, NOBODY, Result.UNFINISHED, day, event=tournament.event_id, round=self.round)
        games = [
            blank._replace(
                white=table.white,
                black=table.black,
                table=table.number,
                handicap=None if table.komi is None and not table.handicap else table.handicap,
                komi=table.komi,
                size=table.size,
                white_rank=tournament.rank(table.white),
                black_rank=tournament.rank(table.black),
            )
            for table in self.tables
        ]
        return games + [
            blank._replace(white=bye.player, result=bye.result, white_rank=tournament.rank(bye.player))
            for bye in self.byes
        ]


def with_fixed(draw: Draw, fixed: Sequence[Fixed]) -> Draw:
    """Games set by hand take the last tables, and byes given by hand come last."""
    games = enumerate((game for game in fixed if game.black != NOBODY), len(draw.tables) + 1)
    tables = (Table(number, *game, Reason("pairing.by_hand")) for number, game in games)
    byes = (Bye(game.white, Reason("pairing.bye_by_hand")) for game in fixed if game.black == NOBODY)
    return replace(draw, tables=(*draw.tables, *tables), byes=(*draw.byes, *byes))


def conditions(handicap: int, komi: float | None, size: int | None) -> list[Reason | str]:
    """What a table's players are told: the stones, the komi and a small board."""
    parts = (
        Reason("printout.stones", count=handicap) if handicap > 1 else "",
        "" if komi is None else Reason("printout.komi", komi=komi),
        f"{size}×{size}" if size not in (None, 19) else "",
    )
    return [part for part in parts if part]
