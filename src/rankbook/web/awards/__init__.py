"""Issuing certificates and diplomas, their design, and their fees."""
