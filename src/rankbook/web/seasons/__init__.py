"""A season's table and prizes."""
