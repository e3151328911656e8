"""Each game is its own rating period. Glickman's steps are stated once, for single numbers and arrays alike."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain
from typing import Any, NamedTuple

from rankbook.model.games import WHITE_SCORE, Game, Games
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.glicko2.settings import Glicko2Settings
from rankbook.rules.system import Adjustment, Change, Listing, RatingSystem, never_rated, outcome, rateable

SCALE = 173.7178
_G = 3 / (math.pi * SCALE) ** 2


class Maths(NamedTuple):
    """The functions that differ between a float and an array."""

    exp: Callable[[Any], Any]
    tanh: Callable[[Any], Any]
    sqrt: Callable[[Any], Any]
    larger: Callable[[Any, Any], Any]
    smaller: Callable[[Any, Any], Any]


FLOATS = Maths(math.exp, math.tanh, math.sqrt, max, min)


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
_BATCH = 65_536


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

    def play_all(self, games: Games) -> None:
        if len(games) < self.fewest_for_numpy or self.settings.ageing_days or not self.can_hurry():
            return super().play_all(games)
        for start in range(0, len(games), _BATCH):
            self._play_in_waves(rateable(games.take(slice(start, start + _BATCH))))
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

    def _play_in_waves(self, games: Games) -> None:
        import numpy as np

        from rankbook.rules.glicko2.waves import rate_waves, wave_numbers

        sides = games.column("white"), games.column("black")
        counts = Counter(chain(*sides))
        index = {player: number for number, player in enumerate(counts)}
        white, black = (list(map(index.__getitem__, side)) for side in sides)
        waves = wave_numbers(white, black, len(index))
        if not games or len(games) < _NARROWEST_WAVE * max(waves):
            return super().play_all(games)
        states, terms = list(map(self.standing, index)), ("handicap", "komi", "size")
        state = np.array([(own.rating, own.deviation, own.volatility) for own in states]).T.copy()
        scores = list(map(WHITE_SCORE.__getitem__, games.column("result")))
        head_starts = list(games.distinct(terms, self.settings.head_start)) if any(map(games.has, terms)) else None
        rate_waves(self.settings, state, waves, white, black, scores, head_starts)
        last_days = games.last_days(len(counts))
        for (player, count), own, values in zip(counts.items(), states, state.T.tolist(), strict=True):
            own.rating, own.deviation, own.volatility = values
            own.games += count
            own.last_played = last_days[player]
        return None
