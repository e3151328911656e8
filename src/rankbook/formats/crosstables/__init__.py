"""Cross tables, in a sheet or in plain text: a row for each player, and a column for each round or each opponent."""

from rankbook.formats.crosstables.reader import read, read_rows, recognises, recognises_rows

__all__ = ["read", "read_rows", "recognises", "recognises_rows"]
