"""Several events added up to one table."""
