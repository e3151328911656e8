"""Stored ratings, which always equal a replay of the facts once their marks are worked off.

A fact that comes after all others is applied in its own transaction (`live`). Any other leaves a mark, and `rebuild`
replays from the checkpoint before it, beside the values on show. `replay_worker` decides whether the caller waits.
"""
