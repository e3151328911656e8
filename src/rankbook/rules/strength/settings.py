"""The rulebook's numbers, in Elo points. All but `start` and `provisional_above` are first guesses for the fit."""

from dataclasses import dataclass
from typing import Annotated

from rankbook.rules.settings import POSITIVE, Bounds

Deviation = Annotated[float, Bounds(least=1, most=2000)]


@dataclass(frozen=True)
class StrengthSettings:
    start: float
    provisional_above: Annotated[float, POSITIVE]
    newcomer_deviation: Deviation
    ranked_deviation: Deviation
    rated_deviation: Deviation
    drift: Annotated[float, Bounds(least=0.001, most=10_000)]
    fit_variances: bool
    points_per_rank: Annotated[float, Bounds(least=0, most=400)]
