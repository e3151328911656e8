"""Stored ratings, which always equal a replay of the facts once their marks are worked off.

A fact that comes after all others is applied in its own transaction (`live`). Any other leaves a mark. Games since
the latest checkpoint are then rated again in place (`live` too), and for the rest `rebuild` replays from the checkpoint
before the mark, beside the values on show. `replay_worker` decides whether the caller waits.
"""
