"""Moved: import these from where they are defined."""

from rankbook.tournament.sections import in_sections
from rankbook.tournament.systems.groups import champions_record

__all__ = ["champions_record", "in_sections"]
