"""The files of Go programs and federations."""
