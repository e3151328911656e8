"""Glickman's Glicko-2, one game at a time, with the Go handicaps and ranks of the Online Go Server."""
