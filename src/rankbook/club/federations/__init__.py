"""Federations: their lists of players, the ratings that they give, and the files that they are sent."""
