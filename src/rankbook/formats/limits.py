"""The most that Rankbook reads. Input past one of these is refused quickly."""

MOST_BYTES = 200 * 1024 * 1024
"""Unpacked."""
MOST_GAMES = 5_000_000
LONGEST_CELL = 10_000
DEEPEST_NESTING = 10_000
"""Of XML elements or SGF variations."""
