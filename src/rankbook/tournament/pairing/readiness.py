"""Moved: import these from where they are defined."""

from rankbook.tournament.pairing.checks import MOST_PLAYERS, check_bar, check_field

__all__ = ["MOST_PLAYERS", "check_bar", "check_field"]
