"""Rounding as rule books mean it."""

HALF = 0.5 + 1e-9


def round_half_away(value: float) -> int:
    """2.5 is 3 and -2.5 is -3. A half that floating point left a hair short still counts as a half."""
    return int(value + HALF) if value >= 0 else int(value - HALF)


def money(currency: str, amount: float) -> str:
    """$10, $12.50, −$10."""
    return ("−" if amount < 0 else "") + currency + f"{abs(amount):.2f}".removesuffix(".00")
