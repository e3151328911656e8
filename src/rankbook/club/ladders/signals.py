"""What happens on ladders. Each is sent inside the operation's transaction, with `operation`, and never in a replay.

Players may since have been merged: `find_player` gives who they are now.
"""

from django.dispatch import Signal

challenge_issued = Signal()
"""`challenge` (a `ChallengeRow`)."""

result_reported = Signal()
"""`challenge`, whose `reporter` waits for the other player to confirm its `winner` (None for a draw)."""

challenge_ended = Signal()
"""`challenge`, which has ended: `outcome` says how. Forfeits and an organiser's rulings send it too."""

absence_warned = Signal()
"""`ladder` (a `LadderRow`), `player` (an id), `removal` (when they will be removed unless they come online)."""

player_removed = Signal()
"""`ladder`, `player`, `absent` (False where an organiser removed them). Not sent for a withdrawal or an erasure."""
