"""Plain Elo: every game moves both players at once, with no rounding, floor or handicap."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from math import log, tanh
from typing import Annotated

from rankbook.model.games import WHITE_SCORE, Game, Games
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.system import POSITIVE, Adjustment, Change, Listing, RatingSystem, never_rated, outcome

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


def exchange_points(
    settings: EloSettings,
    ratings: list[float],
    games: Iterable[tuple[int, int, float]],
    working: list[tuple[float, float, float, float]] | None = None,
) -> None:
    """Elo's update, for games given as White, Black and White's score.

    `working` gathers for each game both ratings before it, White's expected score and White's gain.
    """
    k, slope = settings.k, _HALF_LOG_TEN / settings.scale
    for white, black, score in games:
        own, opponent = ratings[white], ratings[black]
        expected = 0.5 + 0.5 * tanh((own - opponent) * slope)  # `expected_score`, whose call would cost a third more
        gain = k * (score - expected)
        ratings[white], ratings[black] = own + gain, opponent - gain
        if working is not None:
            working.append((own, opponent, expected, gain))


class Elo(RatingSystem[EloSettings, EloStanding]):
    settings_type = EloSettings
    standing_type = EloStanding
    decimals = 1

    def enter(self, player: PlayerId, game: Game | None) -> EloStanding:
        row = self.players[player]
        return EloStanding(self.settings.start if row.rating is None else row.rating, 0, row.last_played)

    def expected(self, game: Game) -> float:
        return expected_score(self.peek(game.white).rating, self.peek(game.black).rating, self.settings.scale)

    def play(self, game: Game) -> None:
        if reason := never_rated(game):
            return self.skip(game, reason)
        white, black = self.standing(game.white), self.standing(game.black)
        score, working = WHITE_SCORE[game.result], list[tuple[float, float, float, float]]()
        exchange_points(self.settings, [white.rating, black.rating], [(0, 1, score)], working)
        *_, expected, gain = working[0]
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

    def play_bulk(self, games: Games) -> None:
        from rankbook.rules.bulk import GameArrays, rated_games

        arrays = GameArrays(rated_games(games))
        ratings = [self.peek(player).rating if player in self.players else 0 for player in arrays.players]
        exchange_points(
            self.settings, ratings, zip(arrays.white.data, arrays.black.data, arrays.score.data, strict=True)
        )
        for place, count, day in arrays.attendance():
            standing = self.standing(arrays.players[place])
            standing.rating, standing.games, standing.last_played = ratings[place], standing.games + count, day

    def describe(self, player: PlayerId, standing: EloStanding) -> Listing:
        return Listing(player, standing.rating, standing.games, last_played=standing.last_played)

    def adjusted(self, standing: EloStanding, adjustment: Adjustment) -> EloStanding:
        return replace(standing, rating=standing.rating if adjustment.rating is None else adjustment.rating)


def elo_reason(score: float, opponent: float, expected: float, k: float, change: float) -> Reason:
    return Reason(
        "rating.elo", outcome=outcome(score), opponent=opponent, score=score, expected=expected, k=k, change=change
    )
