"""Seasons of made-up children, whose true strength is known, put through the real pairing and rule engines."""
