"""Moved: import these from where they are defined."""

from rankbook.tournament.systems.groups import usual_rules

__all__ = ["usual_rules"]
