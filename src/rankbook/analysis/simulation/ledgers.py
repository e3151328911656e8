"""What a rulebook makes of a made-up school, read as levels so that any two rulebooks can be compared."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rankbook.analysis.simulation.nature import LOG_ODDS_PER_RANK
from rankbook.model.events import Entry, Setup, Sport, System
from rankbook.model.games import Game
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.rulebooks import Rulebook
from rankbook.rules.cga.engine import Cga
from rankbook.rules.cga.settings import CgaSettings
from rankbook.rules.egf.settings import EgfSettings
from rankbook.rules.igs.settings import IgsSettings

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
    return Ratings(record, rulebook)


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


class Ratings(Ledger):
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
