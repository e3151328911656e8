"""Playing out a made-up school's seasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from rankbook.analysis.simulation.ledgers import ROUNDS, ledger_of
from rankbook.analysis.simulation.nature import MONTHS, Nature, head_start
from rankbook.model.events import Entry, Event
from rankbook.model.games import Game, Result
from rankbook.model.players import PlayerId
from rankbook.model.record import Record
from rankbook.rulebooks import Rulebook
from rankbook.tournament.pairing import pair
from rankbook.tournament.tournament import Tournament

_FIRST_YEAR = 2030
_ADULT_LEVELS = range(-26, 4)
_ADULTS_MISJUDGED = 0.5
_NEAREST_ADULTS = 8


@dataclass(frozen=True)
class Scenario:
    events_a_year: int
    outside: float
    """The share of the children's games that are against adults, whose ranks are right and stand still."""
    years: int = 3
    children: int = 30


class Snapshot(NamedTuple):
    """Each child's levels just after an event."""

    month: int
    true: Sequence[float]
    shown: Sequence[float]
    awarded: frozenset[PlayerId]
    """Those who gained a certificate, rank or title since the last snapshot."""


class School:
    """The children are the players from 0 up. With one seed, they are the same children under every rulebook."""

    def __init__(self, rulebook: Rulebook, scenario: Scenario, seed: int, nature: Nature | None = None) -> None:
        self.scenario, self._nature = scenario, nature or Nature()
        self._random = random = Random(seed)
        self.record = Record(has_players_sheet=True)
        self.ledger = ledger_of(rulebook, self.record)
        self.children, self._month = range(scenario.children), 0
        months = MONTHS * scenario.years
        self._truth = [self._nature.growth(random, months) for _ in self.children]
        for child, levels in enumerate(self._truth):
            guess = random.gauss(levels[0] - self._nature.caution, self._nature.misjudged)
            self.record.players[child] = self.ledger.row(f"Child {child + 1}", guess)
        for number, level in enumerate(_ADULT_LEVELS if scenario.outside else (), 1):
            adult = replace(self.ledger.row(f"Adult {number}", level), anchor=True)
            self.record.players[len(self._truth)] = adult
            self._truth.append([random.gauss(level, _ADULTS_MISJUDGED)] * (months + 1))
        self._adults = range(scenario.children, len(self._truth))
        self.snapshots = [self._snapshot()]

    def play(self) -> "School":
        for number in range(1, self.scenario.years * self.scenario.events_a_year + 1):
            self._month = round(number * MONTHS / self.scenario.events_a_year)
            if visits := self._visit_adults(f"Open {number}", self._day - timedelta(weeks=1)):
                self.ledger.take(visits, outside=True)
            entries = {child: self.ledger.entry(child) for child in self.children}
            self.ledger.take(self.hold(f"Rating event {number}", self._day, entries), outside=False)
            self.snapshots.append(self._snapshot())
        return self

    def hold(self, name: str, day: date, entries: Mapping[PlayerId, Entry]) -> Sequence[Game]:
        """Pairs and plays every round."""
        number, setup = len(self.record.events), self.ledger.setup
        self.record.events[number] = Event(name, self.ledger.sport, day, day, setup=setup, entries=dict(entries))
        tournament = Tournament.of(self.record, number)
        for _ in range(setup.rounds or ROUNDS):
            games = pair(tournament, rules=self.ledger.rules).games(tournament)
            tournament = tournament.with_games(map(self._decided, games))
        self.record.games.extend(tournament.games)
        return tournament.games

    @property
    def _day(self) -> date:
        return date(_FIRST_YEAR + self._month // MONTHS, self._month % MONTHS + 1, 14)

    def _visit_adults(self, name: str, day: date) -> list[Game]:
        """Each child meets adults near the rank that the rulebook gives the child, in even games."""
        share, number = self.scenario.outside, len(self.record.events)
        due = (self.ledger.setup.rounds or ROUNDS) * share / (1 - share)
        games = []
        for child in self.children:
            level = self.ledger.level(child)
            near = sorted(self._adults, key=lambda adult: abs(self.ledger.level(adult) - level))[:_NEAREST_ADULTS]
            for adult in self._random.choices(near, k=int(due + self._random.random())) if near else ():
                white, black = self._random.sample((child, adult), 2)
                ranks = self.ledger.entry(white).rank, self.ledger.entry(black).rank
                game = Game(white, black, Result.UNFINISHED, day, event=number)
                games.append(self._decided(game._replace(white_rank=ranks[0], black_rank=ranks[1])))
        if games:
            self.record.events[number] = Event(name, self.ledger.sport, day, day)
            self.record.games.extend(games)
        return games

    def _decided(self, game: Game) -> Game:
        if game.result is not Result.UNFINISHED:
            return game
        white, black = (self._truth[player][self._month] for player in game.players)
        won = self._random.random() < self._nature.odds(white, black + head_start(game))
        return game._replace(result=Result.WHITE_WINS if won else Result.BLACK_WINS)

    def _snapshot(self) -> Snapshot:
        awarded, self.ledger.awards = frozenset(self.ledger.awards), []
        true = [self._truth[child][self._month] for child in self.children]
        return Snapshot(self._month, true, [self.ledger.level(child) for child in self.children], awarded)
