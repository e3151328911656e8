"""Plain Elo: every game moves both players at once, with no rounding, floor or handicap."""

from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain
from math import log, tanh
from typing import Annotated

from rankbook.model.games import WHITE_SCORE, Game, Games
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.system import POSITIVE, Adjustment, Change, Listing, RatingSystem, never_rated, outcome, rateable

_HALF_LOG_TEN = log(10) / 2


@dataclass(frozen=True)
class EloSettings:
    start: float
    k: Annotated[float, POSITIVE]
    scale: Annotated[float, POSITIVE]


@dataclass(slots=True)
class EloStanding:
    rating: float
    games: int = 0
    last_played: date | None = None


def expected_score(own: float, opponent: float, scale: float = 400) -> float:
    """1 / (1 + 10^((opponent − own) / scale)), in a form that is quicker and cannot overflow."""
    return 0.5 + 0.5 * tanh((own - opponent) * (_HALF_LOG_TEN / scale))


class Elo(RatingSystem[EloSettings, EloStanding]):
    settings_type = EloSettings
    standing_type = EloStanding
    decimals = 1
    fewest_for_numpy = 400_000

    def enter(self, player: PlayerId, game: Game | None) -> EloStanding:
        row = self.players[player]
        return EloStanding(self.settings.start if row.rating is None else row.rating, 0, row.last_played)

    def expected(self, game: Game) -> float:
        return expected_score(self.peek(game.white).rating, self.peek(game.black).rating, self.settings.scale)

    def play(self, game: Game) -> None:
        if reason := never_rated(game):
            return self.skip(game, reason)
        white, black = self.standing(game.white), self.standing(game.black)
        score, expected = WHITE_SCORE[game.result], self.expected(game)
        gain = self.settings.k * (score - expected)
        sides = (
            (game.white, white, black.rating, score, expected, gain),
            (game.black, black, white.rating, 1 - score, 1 - expected, -gain),
        )
        for player, own, opponent, score, expected, change in sides:
            if self.is_history(player, game):
                self.skip_history(player, game)
                continue
            if player in self.watched:
                reason = elo_reason(score, opponent, expected, self.settings.k, change)
                self.changes.append(Change(player, game.date, game, own.rating, own.rating + change, reason))
            own.rating += change
            own.games += 1
            own.last_played = game.date
        return None

    def play_all(self, games: Games) -> None:
        """A bare loop for a bulk replay. A test holds it equal to `play`."""
        if not self.can_hurry():
            return super().play_all(games)
        games = rateable(games)
        k, scale = self.settings.k, self.settings.scale
        # A flat list stays in the processor's cache.
        ratings = [0.0] * (max(self.players, default=0) + 1)
        for player in self.players:
            ratings[player] = self.peek(player).rating
        scores, slope = map(WHITE_SCORE.__getitem__, games.column("result")), _HALF_LOG_TEN / scale
        for white, black, score in zip(games.column("white"), games.column("black"), scores, strict=True):
            own, opponent = ratings[white], ratings[black]
            gain = k * (score - (0.5 + 0.5 * tanh((own - opponent) * slope)))
            ratings[white], ratings[black] = own + gain, opponent - gain
        counts = self._counts(games)
        for player, day in games.last_days(len(counts)).items():
            standing = self.standing(player)
            standing.rating, standing.last_played = ratings[player], day
            standing.games += counts[player]
        return None

    def _counts(self, games: Games) -> Mapping[PlayerId, int]:
        seats = games.column("white"), games.column("black")
        if len(games) < self.fewest_for_numpy:
            return Counter(chain(*seats))
        import numpy as np

        white, black = (np.bincount(array("I", seat), minlength=max(self.players, default=0) + 1) for seat in seats)
        return {player: count for player, count in enumerate((white + black).tolist()) if count}

    def describe(self, player: PlayerId, standing: EloStanding) -> Listing:
        return Listing(player, standing.rating, standing.games, last_played=standing.last_played)

    def adjusted(self, standing: EloStanding, adjustment: Adjustment) -> EloStanding:
        return replace(standing, rating=standing.rating if adjustment.rating is None else adjustment.rating)


def elo_reason(score: float, opponent: float, expected: float, k: float, change: float) -> Reason:
    return Reason(
        "rating.elo", outcome=outcome(score), opponent=opponent, score=score, expected=expected, k=k, change=change
    )
