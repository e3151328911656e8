"""Many games at once with numpy. A wave holds games that share no player, and follows all that they depend on."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rankbook.rules.glicko2.engine import Maths, rate_game
from rankbook.rules.glicko2.settings import Glicko2Settings

_ARRAYS = Maths(np.exp, np.tanh, np.sqrt, np.maximum, np.minimum)
Floats = NDArray[np.float64]


def wave_numbers(white: Sequence[int], black: Sequence[int], players: int) -> list[int]:
    """For each game, one more than the latest wave that either player was in."""
    latest, numbers = [0] * players, []
    for one, other in zip(white, black, strict=True):
        a, b = latest[one], latest[other]
        latest[one] = latest[other] = wave = (a if a > b else b) + 1
        numbers.append(wave)
    return numbers


def rate_waves(
    settings: Glicko2Settings,
    state: Floats,
    waves: Sequence[int],
    white: Sequence[int],
    black: Sequence[int],
    scores: Sequence[float],
    head_starts: Sequence[float] | None,
) -> None:
    """Updates `state`, whose rows are the ratings, deviations and volatilities, with a column for each player."""
    wave = np.array(waves).repeat(2)
    order = np.argsort(wave, kind="stable")

    def by_seat(of_white: object, of_black: object) -> Floats:
        both: Floats = np.column_stack((of_white, of_black)).ravel()[order]  # type: ignore[arg-type]
        return both

    one, other, score = np.array(white), np.array(black), np.array(scores)
    players, opponents, own_scores = by_seat(one, other), by_seat(other, one), by_seat(score, 1 - score)
    factors = None if head_starts is None else by_seat(head_starts, 1 / np.array(head_starts))
    ratings, deviations, volatilities = state
    for start, end in pairwise(np.bincount(wave).cumsum().tolist()):
        own, against = players[start:end], opponents[start:end]
        opponent = ratings[against] if factors is None else ratings[against] * factors[start:end]
        before = ratings[own], deviations[own], volatilities[own]
        after = rate_game(_ARRAYS, settings, before, opponent, deviations[against], own_scores[start:end])
        ratings[own], deviations[own], volatilities[own] = after
