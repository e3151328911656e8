"""Advice for teachers: how strong each child really is, and whose certificate has come apart from that."""
