"""What the Go formats share in how they list a player."""

from rankbook.model.players import Player
from rankbook.model.ranks import Rank

NO_GIVEN_NAME = "-"
"""Written where a format needs both names and the player has one."""
_PLACEHOLDERS = frozenset({"xx", "xxx", "xxxx", "none", "-", "--", "---", "----", "?", "??", "????"})


def unless_placeholder(text: str) -> str:
    """A club or a country; empty where the file only fills the field."""
    return "" if text.casefold() in _PLACEHOLDERS else text


def named(family: str, given: str) -> Player:
    given = "" if given == NO_GIVEN_NAME else given
    return Player(f"{family} {given}".strip(), family_name=family, given_name=given)


def nominal_rating(rank: Rank) -> int:
    """The middle of a rank on the EGF's scale."""
    return 2100 + 100 * rank.level
