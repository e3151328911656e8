"""FIDE's standard chess ratings, by its regulations of March 2024 as amended in October 2025."""
