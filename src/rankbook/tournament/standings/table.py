"""The standings as values, for the command line, the pages, print-outs and federation files."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from rankbook.model.games import FORFEITS, Game, Result
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.standings.criteria import POINTS, SCORES, Criterion

Values: TypeAlias = dict[PlayerId, dict[str, float | None]]
"""For each player, the value of each criterion by its code."""


@dataclass(frozen=True, slots=True)
class Cell:
    """One round of one player."""

    player: PlayerId
    game: Game | None
    """None where the player was not paired and the file says no more."""
    opponent_number: int | None
    """The opponent's `Row.number`."""
    points: float
    """What the round adds to the score, before any rounding."""

    @property
    def colour(self) -> str:
        """`w`, `b`, or nothing where there was no game or the file does not say."""
        if self.game is None or self.game.black == NOBODY or not self.game.colours_known:
            return ""
        return "w" if self.player == self.game.white else "b"

    def go_text(self) -> str:
        """As in an EGD table: `7+/b2`, `16+!w` by forfeit, `3?/w` unfinished, `0+` for a bye."""
        if self.game is None or self.game.black == NOBODY:
            return "0+" if self.points >= 1 else "0=" if self.points else "0-"
        unfinished = self.game.result is Result.UNFINISHED
        text = f"{self.opponent_number}{'?' if unfinished else '-=+'[int(2 * self.game.points(self.player))]}"
        mark = "!" if self.game.result in FORFEITS else "/" if self.colour else ""
        return f"{text}{mark}{self.colour}{self.colour and (self.game.handicap or '')}"

    def chess_text(self) -> str:
        """As in a chess cross table: `35b1`, `4w½`, `21w-` by forfeit, `9b*` unfinished, `-1` for a bye."""
        if self.game is None or self.game.black == NOBODY:
            return f"-{with_halves(self.points)}"
        signs = "- +" if self.game.result in FORFEITS else "***" if self.game.result is Result.UNFINISHED else "0½1"
        return f"{self.opponent_number}{self.colour or ':'}{signs[int(2 * self.game.points(self.player))]}"


@dataclass(frozen=True, slots=True)
class Row:
    player: PlayerId
    number: int
    """The line in the whole standings, from 1 and never shared. Cells name opponents by it."""
    place: int
    """Within the division: 1, 2, 2, 4."""
    shared: bool
    score: float
    wins: float
    """The score without McMahon's head start."""
    tiebreaks: Mapping[str, float | None]
    cells: tuple[Cell, ...]
    reason: Reason
    """What decided the place."""
    decided_by: str | None
    """The code of the last tie-break that it took to part the player from those on the same score."""


@dataclass(frozen=True, slots=True)
class Division:
    """Players who are placed against one another: the whole field, a section, a rank group or an age group."""

    name: str
    rows: tuple[Row, ...]
    section: str = ""
    champions: bool = False
    """The rank group that plays for trophies instead of certificates."""

    @property
    def trophies(self) -> tuple[Row, ...]:
        """The champions' first three places."""
        return tuple(row for row in self.rows if self.champions and row.cells and row.place <= 3)


@dataclass(frozen=True, slots=True)
class Standings:
    round: int
    """The last round counted; 0 before the first."""
    criteria: tuple[Criterion, ...]
    divisions: tuple[Division, ...]
    notes: tuple[Reason, ...]
    is_chess: bool = False
    """Where the score does not tell."""
    shows_idle_rounds: bool = True
    """False where a round without a game is nothing that a player missed."""

    @property
    def rows(self) -> tuple[Row, ...]:
        return tuple(row for division in self.divisions for row in division.rows)

    @property
    def score(self) -> Criterion:
        return score_of(self.criteria)

    @property
    def tiebreaks(self) -> tuple[Criterion, ...]:
        return tuple(criterion for criterion in self.criteria if criterion != self.score)

    @property
    def by_fide(self) -> bool:
        return self.score == POINTS or self.is_chess

    @property
    def editions(self) -> tuple[int, ...]:
        """The years of FIDE's tie-break rules that were used."""
        return tuple(sorted({criterion.edition for criterion in self.criteria if criterion.edition}))

    @property
    def legend(self) -> tuple[Reason, ...]:
        """What each code means, and whose rules it follows."""
        named: list[tuple[Reason | str, Criterion]] = [
            (Reason("printout.score"), self.score),
            *((c.code, c) for c in self.tiebreaks),
        ]
        lines = [Reason("standings.legend", code=code, meaning=criterion.meaning) for code, criterion in named]
        return (*lines, *([Reason("standings.edition", years=self.editions)] if self.editions else []))

    def only(self, name: str) -> "Standings":
        """One section or rank group. Its cells still name opponents by their numbers in the whole."""

        def key(text: str) -> str:
            return name_key(text).replace("–", "-")

        if found := tuple(it for it in self.divisions if key(name) in (key(it.name), key(it.section))):
            return replace(self, divisions=found)
        if names := tuple(division.name for division in self.divisions if division.name):
            raise Refusal(Reason("standings.unknown_division", name=name, names=names))
        raise Refusal(Reason("standings.no_divisions"))

    def title(self, division: Division) -> Reason:
        title = Reason("standings.after_round", round=self.round) if self.round else Reason("standings.start_list")
        return Reason("standings.of_division", title=title, division=division.name) if division.name else title

    def cell_text(self, cell: Cell) -> str:
        if cell.game is None and not self.shows_idle_rounds:
            return ""
        return cell.chess_text() if self.by_fide else cell.go_text()


def score_of(criteria: tuple[Criterion, ...]) -> Criterion:
    return next(criterion for criterion in criteria if criterion.code in SCORES)


def with_halves(value: float) -> str:
    """`2½`, `½`, `3`, `9.25`."""
    text = f"{value:.10g}"
    return text.removesuffix(".5").removeprefix("0") + "½" if text.endswith(".5") and value > 0 else text
