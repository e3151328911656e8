"""What the games and the certificates say of each player, before any advice is drawn from it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import cached_property, partial
from typing import NamedTuple

from rankbook.model.games import UNDATED, Game, Games
from rankbook.model.players import PlayerId, name_key
from rankbook.model.ranks import Grade, Rank
from rankbook.model.record import Record
from rankbook.rules.cga.engine import Verdict
from rankbook.rules.strength.ranks import USUAL, RankEstimate, RankFit, fit_ranks, ranks_given
from rankbook.rules.system import rateable

ENTERED_LOG_ODDS = 0.22
"""The worth of a rank on an entry list. Less than a true one's: entries are often off, and winners meet winners."""
_SMALLEST_GROUP, _MOST_GROUPS = 4, 16


class Tally(NamedTuple):
    games: int
    wins: float
    expected: float
    """The wins of somebody whose rank is true."""


class Earned(NamedTuple):
    player: PlayerId
    date: date
    certificate: Rank


class Evidence:
    def __init__(
        self,
        record: Record,
        verdicts: Iterable[Verdict | Earned],
        today: date,
        classes: Mapping[PlayerId, str],
        fit: Callable[..., RankFit] = fit_ranks,
        raised: Mapping[PlayerId, Rank] | None = None,
    ) -> None:
        """`classes` says who is taught together. `fit` may be one that remembers its last answer.

        `raised` has the ranks above their certificates to which a teacher has raised children.
        """
        self.raised = raised or {}
        self.players, self.events, self.today = record.players, record.events, today
        rated = _dated(rateable(record.games), today)
        self.games: dict[PlayerId, list[Game]] = {player: [] for player in record.players}
        """Those that were played out, in order."""
        for game in rated:
            for player in game.players:
                self.games[player].append(game)
        self.earned: dict[PlayerId, list[tuple[date, Rank]]] = defaultdict(list)
        for verdict in verdicts:
            if verdict.certificate:
                self.earned[verdict.player].append((verdict.date, verdict.certificate))
        self._written = {player: _written_ranks(record, player, games) for player, games in self.games.items()}
        self.declared = {player: rank for player in record.players if (rank := self._declared(player))}
        self.anchors = {player for player in self.declared if record.players[player].anchor}
        self.anchored = self._linked_to(self.anchors)
        """Those whom a chain of games joins to an anchor."""
        levels = {player: rank.level for player, rank in self.declared.items()}
        self._fit = partial(fit, rated, levels, self.anchors, today, self._taught_together(classes))

    @cached_property
    def fit(self) -> RankFit:
        return self._fit()

    def estimate(self, player: PlayerId) -> RankEstimate:
        """Without games, it is what the teacher declared, and as doubtful as that."""
        if found := self.fit.today.get(player):
            return found
        if rank := self.rank(player):
            doubt = USUAL.anchor_deviation if player in self.anchors else USUAL.declared_deviation.guess
            return RankEstimate(rank.level, doubt)
        return RankEstimate(*USUAL.undeclared_level)

    def held(self, player: PlayerId, before: date = date.max) -> Rank | None:
        earned = [rank for day, rank in self.earned[player] if day < before]
        ranks = filter(None, (self.players[player].certificate, *earned))
        return max(ranks, key=lambda rank: rank.level, default=None)

    def rank(self, player: PlayerId) -> Rank | None:
        """The rank that they go by: a raise, the certificate held, the one last entered at, or the players sheet's."""
        written = next(reversed(self._written[player]), None)
        return self.raised.get(player) or self.held(player) or written or self.declared.get(player)

    def entered(self, player: PlayerId, game: Game) -> Rank | None:
        """The rank that they played this game at."""
        entry = self.events[game.event].entries.get(player)
        rank = game.rank(player) or (entry and entry.rank) or self.held(player, game.date) or self.declared.get(player)
        return rank.plain if rank and rank.grade is not Grade.BEGINNER else None

    def entered_lead(self, player: PlayerId, game: Game) -> float | None:
        """In ranks as entered, after the handicap. None if either player had no rank."""
        own, other = self.entered(player, game), self.entered(game.opponent(player), game)
        if own is None or other is None:
            return None
        return own.level - other.level + ranks_given(game) * (1 if player == game.black else -1)

    def tally(self, games: Iterable[tuple[PlayerId, Game, Rank]]) -> Tally:
        """Each game with the player whose side is taken, and the rank to hold them to."""
        count, wins, expected = 0, 0.0, 0.0
        for player, game, rank in games:
            opponent = self.fit.history[game.opponent(player)][game.date]
            lead = rank.level - opponent.level + ranks_given(game) * (1 if player == game.black else -1)
            count, wins, expected = count + 1, wins + game.points(player), expected + self.chance(lead)
        return Tally(count, wins, expected)

    def chance(self, lead: float) -> float:
        """Of winning a game with a lead of so many ranks."""
        return (1 + math.tanh(self.fit.log_odds_per_rank * lead / 2)) / 2

    def _declared(self, player: PlayerId) -> Rank | None:
        """A child's rank at their first game. A players sheet is often kept up to date, so the games come first."""
        row, written = self.players[player], self._written[player][:1]
        ranks = (row.rank, *written, row.certificate) if row.anchor else (*written, row.rank, row.certificate)
        return next((rank.plain for rank in ranks if rank and rank.grade is not Grade.BEGINNER), None)

    def _taught_together(self, classes: Mapping[PlayerId, str]) -> list[set[PlayerId]]:
        """The largest groups, each of which slows the fit. One group alone has nothing to differ from."""
        groups = defaultdict(set)
        for player, name in classes.items():
            if self.games[player] and player not in self.anchors:
                groups[name_key(name)].add(player)
        largest = sorted((group for group in groups.values() if len(group) >= _SMALLEST_GROUP), key=len, reverse=True)
        return largest[:_MOST_GROUPS] if len(groups) > 1 else []

    def _linked_to(self, players: set[PlayerId]) -> set[PlayerId]:
        linked, waiting = set(players), list(players)
        while waiting:
            player = waiting.pop()
            met = {game.opponent(player) for game in self.games[player]} - linked
            linked |= met
            waiting += met
        return linked


def entered_chance(lead: float) -> float:
    """Of winning a game with a lead of so many ranks as entered."""
    return (1 + math.tanh(ENTERED_LOG_ODDS * lead / 2)) / 2


def _dated(games: Games, today: date) -> Games:
    """Games with no date fall on the first day that there is, so that no years of growth are read into them."""
    days = games.column("date")
    if UNDATED not in days:
        return games
    first, dated = next((day for day in days if day != UNDATED), today), Games(games)
    dated.set_column("date", [max(day, first) for day in days])
    return dated


def _written_ranks(record: Record, player: PlayerId, games: Sequence[Game]) -> list[Rank]:
    """On their games, or on the entry lists of those games' events."""
    entries = (record.events[game.event].entries.get(player) for game in games)
    ranks = (game.rank(player) or (entry.rank if entry else None) for game, entry in zip(games, entries, strict=True))
    return [rank.plain for rank in ranks if rank]
