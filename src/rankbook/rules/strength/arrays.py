"""Names for the kinds of array that the fit works on, and the curve that turns a lead into a chance."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Numbers: TypeAlias = Any
"""One number or an array of them. The model is stated once, in arithmetic that serves one game or a million."""

POINTS = 400 / math.log(10)
"""Elo points in one unit of log-odds."""


def logistic(lead: Numbers) -> Numbers:
    """The expected score of a player who is `lead` log-odds ahead. Unlike `exp`, `tanh` cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * lead)


def attenuation(variance: Numbers) -> Numbers:
    """What a lead is multiplied by when it is uncertain: MacKay's approximation to the mean of the logistic."""
    return (1 + math.pi / 8 * variance) ** -0.5
