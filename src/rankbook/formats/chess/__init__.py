"""The files of chess programs and federations."""
