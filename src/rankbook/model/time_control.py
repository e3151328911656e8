"""Time controls of the form `8+2`."""

import re
import unicodedata
from typing import NamedTuple

_NUMBER = r"(\d{1,4}(?:[.,]\d+)?)"
_WRITTEN = re.compile(
    rf"(?:g/?)?{_NUMBER}(?:m|mn|mins?|minutes?|'|′|分钟?)?\.?"
    rf"(?:[+|]{_NUMBER}(?:s|secs?|seconde?s?|''|′′|\"|秒)?\.?(?:(?:/|per|a)move)?)?"
)


class TimeControl(NamedTuple):
    minutes: float
    increment: float
    """Seconds a move."""

    def minutes_over(self, moves: int) -> float:
        """One player's time in a game of so many moves."""
        return round(self.minutes + moves * self.increment / 60, 6)


def parse_time_control(text: str) -> TimeControl | None:
    """`8+2`, `10`, `8 min + 2 sec` and the like. None for anything else."""
    match = _WRITTEN.fullmatch("".join(unicodedata.normalize("NFKC", text).lower().split()))
    return match and TimeControl(*(float((number or "0").replace(",", ".")) for number in match.groups()))
