"""Keeping the list of players: finding, adding, editing, adjusting, merging, exporting and erasing."""
