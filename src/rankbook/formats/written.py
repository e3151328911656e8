"""What every writer gives back."""

from typing import NamedTuple

from rankbook.model.reasons import Reason


class Written(NamedTuple):
    data: bytes
    notes: tuple[Reason, ...] = ()
    """What the format could not hold."""
