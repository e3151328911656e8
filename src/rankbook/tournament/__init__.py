"""Pairing, standings and tie-breaks. Pure: the same event always gives the same answer."""
