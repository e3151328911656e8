"""The most that Rankbook reads. Input past one of these is refused quickly."""

from rankbook.model.reasons import Reason

MOST_BYTES = 200 * 1024 * 1024
"""Unpacked."""
MOST_GAMES = 5_000_000
LONGEST_CELL = 10_000
DEEPEST_NESTING = 10_000
"""Of XML elements or SGF variations."""
MOST_PLAYERS = 500_000
MOST_FILES = 100_000
MOST_LINES = 2 * MOST_GAMES + 100
"""Of a sheet, which may have an empty row after every game."""
MOST_CROSS_TABLE_ROWS = 50_000
MOST_CROSS_TABLE_CELLS = 2_000_000
MOST_WORKBOOK_SECONDS = 120
MOST_COLUMNS = 16_384
LONGEST_LINE = 2_000_000
DEEPEST_PACKING = 4
"""Of zips within zips."""
MOST_PROBLEMS = 10_000
"""Reading stops once it has this many to list."""


def too_large() -> Reason:
    return Reason("file.too_large", megabytes=MOST_BYTES >> 20)
