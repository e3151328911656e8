"""The first run, and the club's own settings."""
