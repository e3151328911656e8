"""Signing in and out, the pages behind one-time links, and a person's own password."""
