"""Why a message did not arrive. Any other refusal is of that message alone, which is tried again."""

from rankbook.model.reasons import Refusal


class Unreachable(Refusal):
    """Other messages for the same receiver would fare no better just now."""


class Gone(Refusal):
    """The receiver wants no more attempts."""


def cause_of(error: object) -> str:
    """Fit to store and show, though a stranger's server may have worded it."""
    text = str(error) or type(error).__name__
    return "".join(letter if letter.isprintable() else " " for letter in text[:200]).strip()
