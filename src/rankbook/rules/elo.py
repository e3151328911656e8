"""Plain Elo: every game moves both players at once, with no rounding, floor or handicap."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain
from typing import Annotated

from rankbook.model.games import WHITE_SCORE, Game, Games
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.settings import POSITIVE
from rankbook.rules.system import Adjustment, Change, Listing, RatingSystem, never_rated, outcome, rateable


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
    lead = (opponent - own) / scale
    expected: float = 1.0 / (1.0 + 10.0 ** (lead if lead < 300.0 else 300.0))
    return expected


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
        k, scale, sides = self.settings.k, self.settings.scale, (games.column("white"), games.column("black"))
        counts = Counter(chain(*sides))
        ratings = [0.0] * (max(counts, default=0) + 1)  # a flat list stays in the processor's cache
        for player in counts:
            ratings[player] = self.standing(player).rating
        for white, black, score in zip(*sides, map(WHITE_SCORE.__getitem__, games.column("result")), strict=True):
            own, opponent = ratings[white], ratings[black]
            lead = (opponent - own) / scale
            gain = k * (score - 1.0 / (1.0 + 10.0 ** (lead if lead < 300.0 else 300.0)))
            ratings[white], ratings[black] = own + gain, opponent - gain
        for player, day in games.last_days(len(counts)).items():
            standing = self.standings[player]
            standing.rating, standing.games, standing.last_played = (
                ratings[player],
                standing.games + counts[player],
                day,
            )
        return None

    def describe(self, player: PlayerId, standing: EloStanding) -> Listing:
        return Listing(player, standing.rating, standing.games, last_played=standing.last_played)

    def adjusted(self, standing: EloStanding, adjustment: Adjustment) -> EloStanding:
        return replace(standing, rating=standing.rating if adjustment.rating is None else adjustment.rating)


def elo_reason(score: float, opponent: float, expected: float, k: float, change: float) -> Reason:
    return Reason(
        "rating.elo", outcome=outcome(score), opponent=opponent, score=score, expected=expected, k=k, change=change
    )
