"""A player's page: ratings, reasons, awards and goals."""
