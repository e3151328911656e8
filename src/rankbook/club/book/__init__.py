"""The facts of a club (players, events, games, rating lists), the operations on them, and what is derived."""
