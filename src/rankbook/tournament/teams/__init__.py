"""Team events: matches made of games, line-ups, and the teams' standings."""
