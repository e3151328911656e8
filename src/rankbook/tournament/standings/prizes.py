"""Moved: import these from where they are defined."""

from rankbook.tournament.standings.report import age_groups, club_table

__all__ = ["age_groups", "club_table"]
