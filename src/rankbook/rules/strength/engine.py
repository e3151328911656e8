"""The `strength` rating system: live updates between fits of the whole history."""

import math
from bisect import bisect_left
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from rankbook.model.events import Event
from rankbook.model.games import UNDATED, WHITE_SCORE, EventId, Game, Games
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import STRONGEST_DAN, Rank
from rankbook.model.reasons import Note, Reason, sentences
from rankbook.rules.bulk import GameArrays, rated_games
from rankbook.rules.strength.model import (
    CareerStart,
    Meeting,
    Model,
    RatingStep,
    StrengthSettings,
    StrengthStanding,
    expected_score,
    learn,
    mean_rank,
    rating_of,
    variance_beliefs,
    variance_on,
    weight_beliefs,
)
from rankbook.rules.strength.problem import POINTS
from rankbook.rules.strength.refit import GameLog, Refit, refit, refresh
from rankbook.rules.system import Adjustment, Change, Listing, RatingSystem, never_rated, outcome

# `advance` refits the strengths once this share of the history has been applied only live.
STALE_SHARE = 0.004
_LEVELS = range(-30, STRONGEST_DAN)


class Estimate(NamedTuple):
    """A point on a player's graph."""

    date: date
    rating: float
    deviation: float


class WholeHistory(RatingSystem[StrengthSettings, StrengthStanding]):
    """`play` moves two players, approximately; `settle` refits everybody and the constants.

    A checkpoint holds the states and the constants (as `period`), and not the games. So an engine restored from
    one can predict and `play` but cannot refit: for that, give every game to a new engine.
    """

    settings_type = StrengthSettings
    standing_type = StrengthStanding
    period_type = Model
    exact = False

    def __init__(
        self,
        settings: StrengthSettings,
        players: Mapping[PlayerId, Player],
        events: Mapping[EventId, Event],
        watched: Container[PlayerId] = (),
    ) -> None:
        super().__init__(settings, players, events, watched)
        self._log = GameLog()
        self._fit: Refit | None = None
        self._settled_games = 0
        self._told: list[Told] = []

    @property
    def model(self) -> Model:
        """The constants in use."""
        model: Model = self.period or self._first_guess
        return model

    @cached_property
    def _first_guess(self) -> Model:
        return Model(
            weights={name: belief.guess for name, belief in weight_beliefs(self.settings).items()},
            variances=[belief.guess for belief in variance_beliefs(self.settings)],
            game_weight=1,
            unrated=self.settings.start,
            middle_rank=mean_rank(_level(row.rank or row.certificate) for row in self.players.values()),
        )

    def enter(self, player: PlayerId, game: Game | None) -> StrengthStanding:
        row = self.players[player]
        rank = _level((game and game.rank(player)) or row.rank or row.certificate)
        start = CareerStart(row.rating, row.deviation, rank, max(row.games or 0, 0), row.last_played)
        return StrengthStanding(start, rank=rank)

    def expected(self, game: Game) -> float:
        return self._meet(game).expected

    def play(self, game: Game) -> None:
        meeting = None if never_rated(game) else self._meet(game)
        moving = self._record(game)
        if meeting is None or not moving:
            return
        self.period = replace(meeting.model, today=max(self.model.today, meeting.day), games=self.model.games + 1)
        for player in moving:
            standing, move = meeting.after(WHITE_SCORE[game.result], as_white=player == game.white)
            if player in self.watched:
                previous = rating_of(self.model, self.states[player])
                self.changes.append(_change(player, game, move, previous))
            self.states[player] = standing

    def play_all(self, games: Games) -> None:
        """A batch as large as the history before it is fitted, and a smaller one is applied live.

        Only the first fit sets the constants: after that, they change at `settle` alone.
        """
        if not games or len(games) < len(self._log) or not self._has_history():
            return self.play_each(games)
        self._record_all(games)
        today = max(self.model.today, games[-1].date.toordinal())
        self.period = replace(self.model, today=today, games=len(self._log))
        if self._fit is None:
            return self.settle()
        self._refresh()
        return self._retell()

    def advance(self, day: date) -> None:
        self.period = replace(self.model, today=max(self.model.today, day.toordinal()))
        fitted = len(self._fit.lead) if self._fit else 0
        if self._has_history() and len(self._log) - fitted > STALE_SHARE * fitted:
            self._refresh()

    def settle(self) -> None:
        if not self._has_history():
            return
        if len(self._log) > self._settled_games:
            self._fit = None
            self._take(refit(self._log, self.settings, self.model))
            self._settled_games = len(self._log)
        self._retell()

    def adjust(self, adjustment: Adjustment) -> None:
        """The player starts afresh from the teacher's figure. Their earlier games still tell about their opponents."""
        super().adjust(adjustment)
        if adjustment.rating is not None or adjustment.rank is not None:
            self._log.career.pop(adjustment.player, None)

    def adjusted(self, standing: StrengthStanding, adjustment: Adjustment) -> StrengthStanding:
        if adjustment.rating is None and adjustment.rank is None:
            return replace(standing)
        rank = standing.rank if adjustment.rank is None else adjustment.rank.level
        experience = standing.start.experience + standing.games
        start = CareerStart(adjustment.rating, None, rank, experience, standing.last_played, standing.all_games)
        return StrengthStanding(start, rank=rank)

    def describe(self, player: PlayerId, standing: StrengthStanding) -> Listing:
        deviation = POINTS * math.sqrt(variance_on(self.model, standing, self.model.today))
        return Listing(
            player,
            rating_of(self.model, standing),
            standing.all_games,
            provisional=deviation > self.settings.provisional_above,
            deviation=deviation,
            last_played=standing.last_played,
        )

    def rank_at(self, standing: StrengthStanding, rating: float) -> Rank | None:
        """A player's rating as the Go rank whose newcomers start nearest to it. None where ranks give no scale.

        A starting rating may be on any scale, so such a player is measured from their own declared rank, in stones.
        """
        if (start := standing.start).rating is not None:
            per_rank = POINTS * self.model.weights["stone"]
            if start.rank is None or per_rank <= 0:
                return None
            level = round(start.rank + (rating - rating_of(self.model, StrengthStanding(start))) / per_rank)
            return Rank.at(min(max(level, _LEVELS[0]), _LEVELS[-1]))
        if self.model.middle_rank is None:
            return None
        starts = (rating_of(self.model, StrengthStanding(CareerStart(rank=level), rank=level)) for level in _LEVELS)
        rising = list(accumulate(starts, max))
        return Rank.at(_LEVELS[bisect_left([(low + high) / 2 for low, high in pairwise(rising)], rating)])

    def graph(self, player: PlayerId) -> list[Estimate]:
        """The player's rating on each day played, as the latest fit sees it with hindsight."""
        if (fit := self._fit) is None:
            return []
        return [
            Estimate(date.fromordinal(fit.days.day[at]), float(fit.rating[at]), POINTS * math.sqrt(fit.variance[at]))
            for career in self._log.careers.get(player, ())
            for at in fit.span(career)
        ]

    def notes(self) -> list[Note]:
        return [] if self._fit is None or self._fit.settled else [Note(Reason("strength.unsettled"))]

    def _has_history(self) -> bool:
        return self.model.games == len(self._log)

    def _meet(self, game: Game) -> Meeting:
        return Meeting.of(self.model, game, self.peek(game.white, game), self.peek(game.black, game))

    def _record(self, game: Game) -> list[PlayerId]:
        """Logs a game without applying it, and returns the players whom it moves."""
        unrated = never_rated(game)
        moving = [] if unrated else [player for player in game.players if not self.is_history(player, game)]
        if moving:
            white, black = (self._career(player, game, player in moving) for player in (game.white, game.black))
            self._log.append(game, white, black)
        for player in game.players:
            if player not in self.watched:
                continue
            outcome: int | Reason = len(self._log) - 1
            if player not in moving:
                outcome = unrated or Reason("rating.history", as_of=self.players[player].as_of or UNDATED)
                self.skip(game, outcome, (player,))
            start = self.peek(player, game).start
            self._told.append(Told(player, self._log.career.get(player), start, game, outcome))
        return moving

    def _record_all(self, games: Games) -> None:
        """`_record` for each game; by whole columns where nobody is watched and no game is an exception."""
        if self.watched or any(row.as_of for row in self.players.values()):
            for game in games:
                self._record(game)
            return
        arrays = GameArrays(rated_games(games))
        for place, row in arrays.first_seats():
            self._career(arrays.players[place], arrays.games[row], True)
        self._log.extend(arrays)

    def _career(self, player: PlayerId, game: Game, moves: bool) -> int:
        if not moves:
            return self._log.stand_in(player, self.enter(player, game).start)
        return self._log.present(player, self.standing(player, game).start)

    def _refresh(self) -> None:
        if len(self._log):
            self._take(refresh(self._log, self.settings, self.model, self._fit))

    def _take(self, fit: Refit) -> None:
        self._fit, self.period = fit, fit.model
        fitted = fit.states(self._log.starts)
        self.states.update({player: fitted[career] for player, career in self._log.career.items()})

    def _retell(self) -> None:
        if self._fit and self._told:
            retold = _retold(self._fit, self._told)
            replaced = {(change.player, id(change.game)) for change in retold}
            kept = [change for change in self.changes if (change.player, id(change.game)) not in replaced]
            self.changes[:] = sorted([*kept, *retold], key=lambda change: change.date)


def _level(rank: Rank | None) -> int | None:
    return None if rank is None else rank.level


# Why a rating moved: a fitted history told one game at a time.
#
# A fit has no "before" and "after" of its own, since every game bears on every day. So the player's games are walked in
# order from their start, against opponents as the whole fit now knows them, and the steps are scaled to end exactly
# where the fit does. A win never counts down, nor a loss up.


class Told(NamedTuple):
    """One game of a watched player's."""

    player: PlayerId
    career: int | None
    start: CareerStart
    game: Game
    outcome: int | Reason
    """Its row in the log, or why it did not move the player."""


def _retold(refit: Refit, told: Sequence[Told]) -> list[Change]:
    """In the same order."""
    rated: dict[int | None, list[tuple[int, Told]]] = {}
    for one in told:
        if isinstance(one.outcome, int):
            rated.setdefault(one.career, []).append((one.outcome, one))
    moves = {career: iter(_walk(refit, games)) for career, games in rated.items()}
    latest: dict[int | None, float] = {}
    retold = []
    for player, career, start, game, what in told:
        previous = latest[career] if career in latest else rating_of(refit.model, StrengthStanding(start))
        if isinstance(what, Reason):
            retold.append(Change(player, game.date, game, previous, previous, what, rated=False))
        else:
            move = next(moves[career])
            retold.append(_change(player, game, move, previous))
            latest[career] = move.after
    return retold


def _change(player: PlayerId, game: Game, move: RatingStep, previous: float) -> Change:
    """`previous` is the rating after the player's last game, which growth or a new rank may have moved since."""
    score = _score(player, game)
    moved, advantage = move.before - previous, move.advantage
    reason = sentences(
        Reason("strength.moved", moved=moved) if abs(moved) >= 1 else None,
        Reason("strength.game", outcome=outcome(score), opponent=move.opponent, expected=move.expected),
        Reason("strength.advantage", advantage=advantage) if abs(advantage) >= 1 else None,
        Reason("strength.change", change=move.after - move.before, deviation=move.deviation),
    )
    return Change(player, game.date, game, previous, move.after, reason, deviation=move.deviation)


def _walk(refit: Refit, games: Sequence[tuple[int, Told]]) -> list[RatingStep]:
    """Every game of one career, each with its row in the log."""
    model, days = refit.model, refit.days
    standing = StrengthStanding(games[0][1].start)
    moves, shifts = [], []
    for row, (player, _, _, game, _) in games:
        own, other, side = days.white[row], days.black[row], 1
        if player != game.white:
            own, other, side = other, own, -1
        standing.variance = variance_on(model, standing, day := game.date.toordinal())
        standing.last_day = day
        lead, doubt = side * float(refit.lead[row]), float(refit.variance[other])
        rating, opponent, fitted = float(refit.rating[own]), float(refit.rating[other]), float(refit.own[own])
        expected = expected_score(lead - fitted + standing.own, standing.variance + doubt)
        surprise = _score(player, game) - expected
        shift, standing.variance = learn(model, surprise, expected, standing.variance, doubt)
        standing.own += shift
        shifts.append(shift)
        shared, advantage = rating - POINTS * fitted, POINTS * lead - (rating - opponent)
        moves.append(RatingStep(shared, shared, opponent, advantage, expected, POINTS * math.sqrt(standing.variance)))
    so_far = 0.0
    for index, shift in enumerate(_adding_up_to(fitted, shifts)):
        shared = moves[index].before
        moves[index] = moves[index]._replace(before=shared + POINTS * so_far, after=shared + POINTS * (so_far + shift))
        so_far += shift
    moves[-1] = moves[-1]._replace(deviation=POINTS * math.sqrt(refit.variance[own]))
    return moves


def _adding_up_to(total: float, shifts: list[float]) -> list[float]:
    """Gains are multiplied by one factor and losses divided by it."""
    gains, losses = sum(max(shift, 0) for shift in shifts), sum(max(-shift, 0) for shift in shifts)
    root = math.sqrt(total**2 + 4 * gains * losses)
    up, down = (root + total) / 2, (root - total) / 2
    scaled = [shift * up / gains if shift > 0 else shift * down / losses if shift < 0 else 0 for shift in shifts]
    # Only draws, whose sign the walk may have had wrong, can leave anything over.
    scaled[-1] += total - sum(scaled)
    return scaled


def _score(player: PlayerId, game: Game) -> float:
    return WHITE_SCORE[game.result] if player == game.white else 1 - WHITE_SCORE[game.result]
