"""The conditions that make a Go game fair."""

from dataclasses import dataclass

from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason


@dataclass(frozen=True, slots=True)
class Handicap:
    black: Rank
    white: Rank
    stones: int
    """0 where none are placed."""
    komi: float
    even: bool
    """Either player may take Black."""
    reason: Reason
