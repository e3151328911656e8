"""Advice on the club's Go players, their progress, and trials of a rulebook. Nothing here writes to the book."""
