"""A knock-out's bracket as data, and who wins each of its matches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from rankbook.model.events import Competitor, KnockoutRules, Sport
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason
from rankbook.tournament.tournament import Tournament

Side = Competitor | None
"""None while it is not known who comes through, and NOBODY where nobody does."""


class Part(StrEnum):
    MAIN = "main"
    THIRD = "third-place"
    PLATE = "plate"


@dataclass(frozen=True, slots=True)
class BracketMatch:
    """A part's matches are listed stage by stage from the top. The winners of each two neighbours meet."""

    section: str
    part: Part
    depth: int
    """The stage within its part, from 1."""
    left: int
    """How many places its stage has: 2 in a final."""
    sides: tuple[Side, Side]
    seeds: tuple[int | None, int | None] = (None, None)
    """In the first stage."""
    games: tuple[Game, ...] = ()
    winner: Side = None

    @property
    def is_bye(self) -> bool:
        return NOBODY in self.sides

    @property
    def was_played(self) -> bool:
        return any(game.was_played for game in self.games)

    @property
    def has_a_result(self) -> bool:
        return any(game.result is not Result.UNFINISHED for game in self.games)

    @property
    def loser(self) -> Side:
        """NOBODY after a bye, and where both forfeited."""
        if self.winner in (None, NOBODY):
            return self.winner
        return self.sides[self.winner == self.sides[0]]

    @property
    def points(self) -> tuple[float, float]:
        one, other = (sum(game.points(side) for game in self.games if side is not None) for side in self.sides)
        return one, other

    @property
    def title(self) -> Reason:
        if self.part is Part.THIRD:
            return Reason("knockout.third_place")
        named = {2: "knockout.final", 4: "knockout.semi_final", 8: "knockout.quarter_final"}
        stage = Reason(named.get(self.left, "knockout.last"), left=self.left)
        return Reason("knockout.of_plate", stage=stage) if self.part is Part.PLATE else stage


class Tree(NamedTuple):
    """One part of one section's bracket, as it is drawn."""

    title: Reason
    stages: Sequence[Sequence[BracketMatch]]

    @property
    def winner(self) -> Side:
        return self.stages[-1][0].winner


def trees(matches: Sequence[BracketMatch]) -> list[Tree]:
    """A match for third place that nobody can play is left out."""
    titles = {Part.MAIN: "knockout.bracket", Part.THIRD: "knockout.third_place", Part.PLATE: "cups.plate"}
    return [
        Tree(
            of_section(Reason(titles[part]), section),
            [list(stage) for _, stage in groupby(own, lambda match: match.depth)],
        )
        for (section, part), own in groupby(
            (it for it in matches if not (it.part is Part.THIRD and it.is_bye)), lambda it: (it.section, it.part)
        )
    ]


def of_section(title: Reason, section: str) -> Reason:
    return Reason("standings.of_division", title=title, division=section) if section else title


def bracket_order(count: int) -> list[int]:
    """The seeds from top to bottom, in the smallest bracket that holds so many: 1 8 4 5 2 7 3 6."""
    order = [1]
    while len(order) < count:
        order = [it for seed in order for it in (seed, 2 * len(order) + 1 - seed)]
    return order


class Draws:
    """Fills brackets from one section's games. Two competitors have at most one match."""

    def __init__(self, tournament: Tournament, section: str, games: Iterable[Game]) -> None:
        self._tournament, self._section = tournament, section
        self._rules = tournament.setup.knockout or KnockoutRules()
        self._games: dict[frozenset[Side], list[Game]] = defaultdict(list)
        for game in sorted(games, key=lambda game: game.round or 0):
            self._games[frozenset(game.players)].append(game)

    def bracket(self, part: Part, seeds: Sequence[Side]) -> list[BracketMatch]:
        numbers: list[int | None] = [seed if seed <= len(seeds) else None for seed in bracket_order(len(seeds))]
        sides = [NOBODY if seed is None else seeds[seed - 1] for seed in numbers]
        matches: list[BracketMatch] = []
        while len(sides) > 1:
            depth = matches[-1].depth + 1 if matches else 1
            stage = [
                self.match(part, depth, len(sides), (sides[i], sides[i + 1]), (numbers[i], numbers[i + 1]))
                for i in range(0, len(sides), 2)
            ]
            matches += stage
            sides, numbers = [match.winner for match in stage], [None] * len(stage)
        return matches

    def match(
        self,
        part: Part,
        depth: int,
        left: int,
        sides: tuple[Side, Side],
        seeds: tuple[int | None, int | None] = (None, None),
    ) -> BracketMatch:
        """Takes the two's games until their match is decided."""
        one, other = sides
        games: list[Game] = []
        winner = None
        if one is not None and other is not None:
            winner = max(one, other) if NOBODY in sides else None
            waiting = self._games[frozenset(sides)]
            while waiting and winner is None:
                games.append(waiting.pop(0))
                winner = self._winner(one, other, games)
        return BracketMatch(self._section, part, depth, left, sides, seeds, tuple(games), winner)

    def left_over(self) -> list[Game]:
        return sorted((game for games in self._games.values() for game in games), key=lambda game: game.round or 0)

    def _winner(self, one: Competitor, other: Competitor, games: Sequence[Game]) -> Side:
        """A match stops once the games left in it, or in its pair of play-off games, cannot change the result."""
        if any(game.result is Result.UNFINISHED for game in games):
            return None
        rules, last = self._rules, games[-1]
        extra = len(games) - rules.games
        sudden = extra > 2 * len(rules.playoffs)
        left = 0 if sudden else -extra if extra <= 0 else extra % 2
        lead = sum(game.points(one) - game.points(other) for game in games)
        if abs(lead) > left:
            return one if lead > 0 else other
        if left:
            return None
        if last.result is Result.BOTH_LOSE:
            return NOBODY
        if self._tournament.team_event:
            return self._by_boards(one, other, games)
        return last.black if sudden and self._tournament.sport is Sport.CHESS else None

    def _by_boards(self, one: Competitor, other: Competitor, games: Sequence[Game]) -> Side:
        """Between level teams: game points, then the board count (BC), then the top board that differs (TBR)."""
        event = self._tournament.team_event
        assert event
        leads: dict[int, float] = defaultdict(float)
        for match in (event.cards[one][game.round or 0] for game in games):
            for board in match.boards:
                leads[board.number] += board.points[match.side(one)] - board.points[match.side(other)]
        count = sum(board * lead for board, lead in leads.items())
        lead = next(filter(None, (sum(leads.values()), -count, *(leads[board] for board in sorted(leads)))), 0)
        return (one if lead > 0 else other) if lead else None
