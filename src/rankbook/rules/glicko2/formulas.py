"""Glickman's steps, stated once for single numbers and for numpy arrays alike."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from rankbook.rules.glicko2.settings import Glicko2Settings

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
