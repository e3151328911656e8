"""The proper handicap, and the points at stake."""
