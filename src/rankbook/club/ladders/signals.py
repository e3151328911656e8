"""What happens on ladders. Each is sent inside the operation's transaction, with `operation`, and never in a replay.

Players may since have been merged: `find_player` gives who they are now.
"""

from django.dispatch import Signal

challenge_issued = Signal()
"""`challenge` (a `ChallengeRow`)."""

result_reported = Signal()
"""`challenge`, whose `reporter` waits for the other player to confirm its `report`."""

result_disputed = Signal()
"""`challenge`, whose `reply` has begun to differ from its `report`."""

answer_changed = Signal()
"""`challenge`: a player has taken their answer back, or changed it within a dispute."""

challenge_released = Signal()
"""`challenge`, which has become a standard game, and `leaver`: the id of its player who left the ladder."""

challenge_ended = Signal()
"""`challenge`, which has ended: `outcome` says how. However it ends, it sends this.

`agreed` is True where the two players ended it. `erased` has the ids of a player whose erasure calls it off.
"""

absence_warned = Signal()
"""`ladder` (a `LadderRow`), `player` (an id), `removal` (when they will be removed unless they come online)."""

player_removed = Signal()
"""`ladder`, `player`, `absent` (False where an organiser removed them). Not sent for a withdrawal or an erasure."""
