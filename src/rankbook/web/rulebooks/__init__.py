"""The rulebook editor: change a copy in forms, see what it would do, and adopt it from a day."""
