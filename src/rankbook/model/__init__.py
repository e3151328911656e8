"""Players, ranks, games, events and reasons: the values that every other package speaks in."""
