"""Made-up schools: how strong their children truly are, and their seasons played out under a rulebook."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random
from typing import NamedTuple, TypeAlias

from rankbook.model.events import Entry, Event, Setup, Sport, System
from rankbook.model.games import Game, Result
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.rulebooks import Rulebook
from rankbook.rules.cga.engine import Cga
from rankbook.rules.cga.settings import CgaSettings
from rankbook.rules.egf.settings import EgfSettings
from rankbook.rules.igs.settings import IgsSettings
from rankbook.tournament.pairing import pair
from rankbook.tournament.tournament import Tournament

# The truth of a made-up school: how strong its children are, how they grow, and who wins. Levels are in ranks.


LOG_ODDS_PER_RANK = 0.35
MONTHS = 12
_HIGHEST_CEILING = 2

Growth: TypeAlias = Callable[[Random, int], list[float]]
"""One child's level at the start, and after each of so many months."""
Odds: TypeAlias = Callable[[float, float], float]
"""The chance that the first of two levels wins an even game."""


def towards_a_ceiling(random: Random, months: int) -> list[float]:
    """Quick at first and then slower, each child at their own pace towards their own limit."""
    start = random.gauss(-21, 3)
    room, pace = min(max(random.gauss(19, 6), 2), _HIGHEST_CEILING - start), random.lognormvariate(math.log(0.35), 0.5)
    return [start - room * math.expm1(-pace * month / MONTHS) for month in range(months + 1)]


def logistic_odds(own: float, other: float) -> float:
    return 1 / (1 + math.exp(LOG_ODDS_PER_RANK * (other - own)))


class Nature(NamedTuple):
    growth: Growth = towards_a_ceiling
    odds: Odds = logistic_odds
    misjudged: float = 2
    """The deviation of a teacher's first guess at a child's rank."""
    caution: float = 1
    """How far below the truth that guess is, on average."""


def head_start(game: Game) -> float:
    """Black's, in ranks: half for moving first without komi, and one for each further stone."""
    return max(game.handicap or 0, 1) - 0.5 if game.komi is not None and game.komi < 1 else 0


# What a rulebook makes of a made-up school, read as levels so that any two rulebooks can be compared.


ROUNDS = 5
_BEGINNER, _BEGINNERS_RATING = -30, 1000


class Gauge(NamedTuple):
    """The rating that a level deserves."""

    at_first_dan: float
    per_rank: float
    has_ranks: bool

    def rating(self, level: float) -> float:
        return self.at_first_dan + self.per_rank * level

    def level(self, rating: float) -> float:
        return (rating - self.at_first_dan) / self.per_rank


def gauge_of(rulebook: Rulebook) -> Gauge:
    """Where a system knows no ranks, a rank is the points that give the same odds, and a beginner is at its floor."""
    settings = rulebook.settings
    if isinstance(settings, CgaSettings):
        return Gauge(0, 1, True)
    if isinstance(settings, EgfSettings):
        return Gauge(settings.ranks.first_dan, settings.ranks.per_rank, True)
    if isinstance(settings, IgsSettings):
        scale = settings.scale
        return Gauge(scale.entry - scale.weakest.level * scale.per_rank, scale.per_rank, True)
    per_rank = LOG_ODDS_PER_RANK * getattr(settings, "scale", 400) / math.log(10)
    return Gauge(getattr(settings, "floor", _BEGINNERS_RATING) - _BEGINNER * per_rank, per_rank, False)


class Ledger(ABC):
    sport = Sport.GO
    setup: Setup
    rules: CgaSettings | None = None

    def __init__(self, record: Record) -> None:
        self.record = record
        self.awards: list[PlayerId] = []
        """A player for each certificate, rank or title gained so far."""

    @abstractmethod
    def row(self, name: str, level: float) -> Player:
        """The players sheet's line for somebody who is declared at a level."""

    @abstractmethod
    def level(self, player: PlayerId) -> float:
        """As the rulebook has it now."""

    @abstractmethod
    def take(self, games: Sequence[Game], *, outside: bool) -> None:
        """One event's games."""

    def entry(self, player: PlayerId) -> Entry:
        return Entry(rank=Rank.at(round(self.level(player))))


def ledger_of(rulebook: Rulebook, record: Record) -> Ledger:
    if isinstance(rulebook.settings, CgaSettings):
        return Certificates(record, rulebook.settings)
    return RatingLedger(record, rulebook)


class Certificates(Ledger):
    """No teacher steps in: each child enters at the rulebook's default rank."""

    def __init__(self, record: Record, settings: CgaSettings) -> None:
        super().__init__(record)
        self.rules, self.setup, self._cga = settings, Setup(System.GROUPS, settings.games), Cga(settings)
        self.held: dict[PlayerId, Rank | None] = {}

    def row(self, name: str, level: float) -> Player:
        return Player(name, rank=Rank.at(round(level)))

    def level(self, player: PlayerId) -> float:
        rank = self.held.get(player) or self.record.players[player].rank
        assert rank
        return rank.level

    def entry(self, player: PlayerId) -> Entry:
        return Entry(rank=self._cga.default_entry_rank(self.record.players[player], self.held.get(player)))

    def take(self, games: Sequence[Game], *, outside: bool) -> None:
        if not outside:
            verdicts = self._cga.judge(self.record, games[0].event, games, self.held).verdicts
            earned = {verdict.player: verdict.certificate for verdict in verdicts if verdict.certificate}
            self.held |= earned
            self.awards += earned


class RatingLedger(Ledger):
    def __init__(self, record: Record, rulebook: Rulebook) -> None:
        super().__init__(record)
        self._system, self._gauge = rulebook.rating_system(record), gauge_of(rulebook)
        self.sport = self._system.sport or Sport.GO
        self.setup = Setup(System.MCMAHON if self._gauge.has_ranks else System.SWISS, ROUNDS)
        self._ratings: dict[PlayerId, float] = {}

    def row(self, name: str, level: float) -> Player:
        if self._gauge.has_ranks:
            return Player(name, rank=Rank.at(round(level)))
        return Player(name, rating=round(self._gauge.rating(level)))

    def level(self, player: PlayerId) -> float:
        """Somebody who has lost their rating, or has none yet, stands where they last did."""
        row = self.record.players[player]
        if (rating := self._ratings.get(player, row.rating)) is None:
            return row.rank.level if row.rank else _BEGINNER
        return self._gauge.level(rating)

    def entry(self, player: PlayerId) -> Entry:
        entry = super().entry(player) if self._gauge.has_ranks else Entry()
        return replace(entry, rating=self._gauge.rating(self.level(player)))

    def take(self, games: Sequence[Game], *, outside: bool) -> None:
        before = self._system.listings(self.record.players)
        for game in games:
            self._system.play(game)
        self._system.settle()
        for old, new in zip(before, self._system.listings(self.record.players), strict=True):
            if new.rating is not None:
                self._ratings[new.player] = new.rating
            promoted = old.games and old.rank and new.rank and new.rank.level > old.rank.level
            if promoted or len(new.titles or ()) > len(old.titles or ()):
                self.awards.append(new.player)


# Playing out a made-up school's seasons.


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


class MadeUpSchool:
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

    def play(self) -> "MadeUpSchool":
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


# Several made-up schools that meet at shared events.


SCHOOLS = ("Alder", "Birch", "Cedar", "Damson")
_YEARS = 2
_SHARED_MONTHS, _OWN_MONTHS = (6, 0), (2, 4, 8, 10)


class Programme(MadeUpSchool):
    """Four schools of like children share two events a year. The `busy` one also holds four a year by itself.

    Nobody is an anchor. The snapshots are of the start and of each shared event.
    """

    def __init__(
        self, rulebook: Rulebook, seed: int, busy: str | None, children_each: int = 20, nature: Nature | None = None
    ) -> None:
        scenario = Scenario(len(_SHARED_MONTHS), outside=0, years=_YEARS, children=children_each * len(SCHOOLS))
        super().__init__(rulebook, scenario, seed, nature)
        self.busy = busy
        self.schools = {child: SCHOOLS[child % len(SCHOOLS)] for child in self.children}
        for child, school in self.schools.items():
            self.record.players[child] = replace(self.record.players[child], club=school)

    def play(self) -> "Programme":
        for self._month in range(1, _YEARS * MONTHS + 1):
            if self._month % MONTHS in _SHARED_MONTHS:
                self._meet("Shared event", self.children)
                self.snapshots.append(self._snapshot())
            elif self.busy and self._month % MONTHS in _OWN_MONTHS:
                self._meet(f"{self.busy} event", (child for child in self.children if self.schools[child] == self.busy))
        return self

    def _meet(self, name: str, children: Iterable[PlayerId]) -> None:
        entries = {child: replace(self.ledger.entry(child), club=self.schools[child]) for child in children}
        self.ledger.take(self.hold(f"{name} {self._day:%Y-%m}", self._day, entries), outside=False)
