"""Hooks for the other subjects. Each is sent inside the operation's transaction: a receiver may write, or refuse."""

from django.dispatch import Signal

ratings_moved = Signal()
"""A new result moved a list: one that was recorded, however late, or given to a game that had none. Never for an
import, a correction or other changes to old facts. The sender is the `RatingList`.

`moves`: a `Move` for each player whose line changed. Where the result takes a replay, this is sent in the
transaction that shows the new values, perhaps by another thread or process, and a receiver's failure is only logged.
"""

game_recorded = Signal()
"""`operation`, `game` (a `GameRow`). Not sent for imported games."""

game_corrected = Signal()
"""`operation`, `game` (a `GameRow`), `before` (the changed fields as they were). Voiding and undoing send it too."""

games_corrected = Signal()
"""`games`: the same rows together, by id, for a receiver that would ask the book about each."""

event_moved = Signal()
"""`operation`, `event` (an `EventRow` with new declared days), `span` (its start and end as they were), `to` (on an
undo, each round's day), and `moved`: a dict to which a receiver adds the former day of each round that it moves.
"""

round_beginning = Signal()
"""`event` (an `EventRow` that is paired here), `round`: a game that was not paired would be the first of this round."""

import_undone = Signal()
"""`operation`, `source` (the `Import`), and `traces`: a list to which a receiver adds models whose rows go with a
player and keep none in the book. Sent before its games are deleted.
"""

sheet_compared = Signal()
"""`added`, `changed`: the details that an import or a merge would take, by player. A receiver removes those that only
repeat what it works out itself, and adds to `notes` a `Reason` for any other that it removes. It is sent while
planning, so a receiver writes nothing.
"""

player_merged = Signal()
"""`operation`, `duplicate`, `kept` (both `PlayerRow`s), `undone`."""

player_erased = Signal()
"""`operation`, `ids`: the player's, and those of the duplicates merged into them. Sent while the names still stand."""

player_exported = Signal()
"""`ids` as above, and `data`: a dict to which a receiver adds what it holds, as JSON values."""

chores_due = Signal()
"""Sent every few seconds by each serving process's background thread, outside any transaction."""

verifying = Signal()
"""`problems`: a list to which a receiver adds a `Reason` for each thing in its cache that a replay does not give."""

repairing = Signal()
"""A receiver throws its cache away, and replays it."""
