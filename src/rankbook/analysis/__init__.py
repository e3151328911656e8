"""Backtests, advice and simulation, on top of the rule engines."""
