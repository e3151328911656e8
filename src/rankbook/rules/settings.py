"""What a settings dataclass can say about its values, for the rulebook reader to check.

A field's type may be bool, int, float, str, a Literal, a Rank, a date or time, another such dataclass, a tuple or
dict of those, or optional. `Annotated` adds bounds. A rule across fields goes in `__post_init__`, and raises
`BadSetting`.
"""

from dataclasses import dataclass

from rankbook.model.reasons import Reason


@dataclass(frozen=True)
class Bounds:
    least: float | None = None
    most: float | None = None
    above: float | None = None


POSITIVE = Bounds(above=0)
NOT_NEGATIVE = Bounds(least=0)
FRACTION = Bounds(least=0, most=1)


class BadSetting(Exception):
    """The value of `key`, within the dataclass being made, does not fit the others."""

    def __init__(self, key: str, reason: Reason) -> None:
        super().__init__(key, reason)
        self.key = key
        self.reason = reason
