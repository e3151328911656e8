"""Issuing certificates and diplomas, and their design."""
