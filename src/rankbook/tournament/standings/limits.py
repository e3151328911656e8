"""Moved: import these from where they are defined."""

from rankbook.tournament.sections import outside_limits

__all__ = ["outside_limits"]
