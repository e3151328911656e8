"""Each game is its own rating period. Glickman's steps are stated once, for single numbers and arrays alike."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from rankbook.model.games import WHITE_SCORE, Game, Games
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.glicko2.settings import Glicko2Settings
from rankbook.rules.system import (
    FLOATS,
    Adjustment,
    Change,
    Listing,
    Maths,
    RatingSystem,
    never_rated,
    outcome,
)

SCALE = 173.7178
_G = 3 / (math.pi * SCALE) ** 2


def forecast(maths: Maths, lead: Any, variance: Any) -> tuple[Any, Any]:
    """g, and the expected score E, for a lead in rating points that is uncertain by this squared deviation."""
    g = 1 / maths.sqrt(1 + _G * variance)
    return g, 0.5 + 0.5 * maths.tanh(g * lead * (0.5 / SCALE))  # the logistic curve, which this way cannot overflow


def rate_period(
    maths: Maths,
    settings: Glicko2Settings,
    rating: Any,
    deviation: Any,
    volatility: Any,
    information: Any,
    surprise: Any,
) -> tuple[Any, Any, Any]:
    """The three new values, given 1/v = Σ g²E(1 − E) and Δ/v = Σ g(S − E).

    The paper finds the volatility with the Illinois method. Its f(x) = 0 is also a fixed point that a known small
    number of steps reaches, which needs no branches and so serves arrays too.
    """
    phi2, sigma2, surprise2 = deviation * deviation * SCALE**-2, volatility * volatility, surprise * surprise
    new_sigma2 = sigma2
    for _ in range(settings.volatility_steps):
        spread = 1 + information * (phi2 + new_sigma2)
        slope = new_sigma2 * (surprise2 / spread - information) / spread
        new_sigma2 = sigma2 * maths.exp(settings.tau**2 / 2 * slope)
    new_phi2 = 1 / (1 / (phi2 + new_sigma2) + information)
    larger, smaller = maths.larger, maths.smaller
    return (
        smaller(larger(rating + SCALE * new_phi2 * surprise, settings.rating.least), settings.rating.most),
        smaller(larger(SCALE * maths.sqrt(new_phi2), settings.deviation.least), settings.deviation.most),
        smaller(larger(maths.sqrt(new_sigma2), settings.volatility.least), settings.volatility.most),
    )


def rate_game(
    maths: Maths,
    settings: Glicko2Settings,
    own: tuple[Any, Any, Any],
    opponent: Any,
    opponent_deviation: Any,
    score: Any,
) -> tuple[Any, Any, Any]:
    """A rating period of one game."""
    g, expected = forecast(maths, own[0] - opponent, opponent_deviation * opponent_deviation)
    return rate_period(maths, settings, *own, g * g * expected * (1 - expected), g * (score - expected))


# Narrower waves do not repay calling numpy.
_NARROWEST_WAVE = 6


@dataclass(slots=True)
class Glicko2Standing:
    rating: float
    deviation: float
    volatility: float
    games: int = 0
    last_played: date | None = None


class Glicko2(RatingSystem[Glicko2Settings, Glicko2Standing]):
    settings_type = Glicko2Settings
    standing_type = Glicko2Standing
    decimals = 1

    def enter(self, player: PlayerId, game: Game | None) -> Glicko2Standing:
        row, rules = self.players[player], self.settings
        values = (
            rules.rating.hold(row.rating),
            rules.deviation.hold(row.deviation),
            rules.volatility.hold(row.volatility),
        )
        return Glicko2Standing(*values, last_played=row.last_played)

    def expected(self, game: Game) -> float:
        white, black = self.peek(game.white), self.peek(game.black)
        lead = white.rating - black.rating * self.settings.head_start(game)
        chance: float = forecast(FLOATS, lead, self._aged(white, game) ** 2 + self._aged(black, game) ** 2)[1]
        return chance

    def play(self, game: Game) -> None:
        if reason := never_rated(game):
            return self.skip(game, reason)
        white, black = self.standing(game.white), self.standing(game.black)
        white_rating, white_deviation, score = white.rating, self._aged(white, game), WHITE_SCORE[game.result]
        factor = self.settings.head_start(game)
        self._move(game, game.white, white, score, black.rating, factor, self._aged(black, game))
        return self._move(game, game.black, black, 1 - score, white_rating, 1 / factor, white_deviation)

    def play_bulk(self, games: Games) -> None:
        """In waves. A wave holds games that share no player, and follows all those that they depend on."""
        if self.settings.ageing_days:
            return self.play_each(games)
        import numpy as np

        from rankbook.rules.bulk import ARRAYS, GameArrays, both, numbers, rated_games, runs, strides

        arrays, terms = GameArrays(games := rated_games(games)), ("handicap", "komi", "size")
        waves = np.fromiter(
            _wave_numbers(arrays.white.data, arrays.black.data, len(arrays.players)), np.intc, len(games)
        )
        if not games or len(games) < _NARROWEST_WAVE * waves.max():
            return self.play_each(games)
        attendance, state = list(arrays.attendance()), np.ones((3, len(arrays.players)))
        for place, _, _ in attendance:
            own = self.standing(arrays.players[place])
            state[:, place] = own.rating, own.deviation, own.volatility
        ratings, deviations, volatilities = state
        head_starts = numbers(games, terms, self.settings.head_start, float) if any(map(games.has, terms)) else None
        waves = waves.astype(np.min_scalar_type(waves.max()))  # up to 16 bits, numpy sorts in linear time
        order = np.argsort(waves, kind="stable")
        for rows in (order[part] for part in strides(len(order))):
            white, black = arrays.white[rows].astype(np.intp), arrays.black[rows].astype(np.intp)
            score = arrays.score[rows].astype(float)
            players, opponents, scores = both(white, black), both(black, white), both(score, 1 - score)
            factors = None if head_starts is None else both(head_starts[rows], 1 / head_starts[rows])
            for wave in runs(waves[rows].repeat(2)):
                seated, against = players[wave], opponents[wave]
                opponent = ratings[against] if factors is None else ratings[against] * factors[wave]
                before = ratings[seated], deviations[seated], volatilities[seated]
                after = rate_game(ARRAYS, self.settings, before, opponent, deviations[against], scores[wave])
                ratings[seated], deviations[seated], volatilities[seated] = after
        for place, count, day in attendance:
            own = self.states[arrays.players[place]]
            own.rating, own.deviation, own.volatility = state[:, place].tolist()
            own.games, own.last_played = own.games + count, day
        return None

    def describe(self, player: PlayerId, standing: Glicko2Standing) -> Listing:
        rules, provisional = self.settings, standing.deviation > self.settings.provisional_above
        rank = replace(rules.ranks.rank(standing.rating), mark="?" * provisional) if rules.ranks.show else None
        return Listing(
            player, standing.rating, standing.games, provisional, rank, standing.deviation, standing.last_played
        )

    def adjusted(self, standing: Glicko2Standing, adjustment: Adjustment) -> Glicko2Standing:
        by_rank = self.settings.ranks.rating(adjustment.rank) if adjustment.rank else standing.rating
        return replace(standing, rating=self.settings.rating.hold(adjustment.rating or by_rank))

    def _aged(self, standing: Glicko2Standing, game: Game) -> float:
        """The deviation, after each idle period has added its volatility."""
        if not self.settings.ageing_days or standing.last_played is None:
            return standing.deviation
        periods = max((game.date - standing.last_played).days // self.settings.ageing_days, 0)
        return self.settings.deviation.hold(
            math.sqrt(standing.deviation**2 + periods * (SCALE * standing.volatility) ** 2)
        )

    def _move(
        self,
        game: Game,
        player: PlayerId,
        own: Glicko2Standing,
        score: float,
        opponent: float,
        factor: float,
        doubt: float,
    ) -> None:
        """`factor` is what the handicap does to the opponent's rating, and `doubt` is the opponent's deviation."""
        if self.is_history(player, game):
            return self.skip_history(player, game)
        before = own.rating, self._aged(own, game), own.volatility
        own.rating, own.deviation, own.volatility = rate_game(
            FLOATS, self.settings, before, opponent * factor, doubt, score
        )
        own.games, own.last_played = own.games + 1, game.date
        if player in self.watched:
            expected = forecast(FLOATS, before[0] - opponent * factor, doubt**2)[1]
            reason = sentences(
                Reason("glicko2.game", outcome=outcome(score), opponent=opponent, doubt=doubt),
                Reason("glicko2.handicap", rating=opponent * factor) if factor != 1 else None,
                Reason(
                    "glicko2.moved", expected=expected, old=before[1], new=own.deviation, change=own.rating - before[0]
                ),
            )
            self.changes.append(Change(player, game.date, game, before[0], own.rating, reason, deviation=own.deviation))
        return None


def _wave_numbers(white: Iterable[int], black: Iterable[int], players: int) -> Iterator[int]:
    """For each game, one more than the latest wave that either player was in."""
    latest = [0] * players
    for one, other in zip(white, black, strict=True):
        a, b = latest[one], latest[other]
        latest[one] = latest[other] = wave = (a if a > b else b) + 1
        yield wave
