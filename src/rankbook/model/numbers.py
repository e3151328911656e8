"""Rounding as rule books mean it."""

import math


def round_half_away(value: float) -> int:
    """2.5 is 3 and -2.5 is -3. A half that floating point left a hair short still counts as a half."""
    return int(math.copysign(math.floor(abs(value) + 0.5 + 1e-9), value))
