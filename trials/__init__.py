"""Kills Rankbook and takes its disk and database away, to see that nothing confirmed is lost. For Linux."""
