"""A child who is raised after being entered plays at the new rank, unless the event has begun."""

from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from rankbook.club.book.models import EntryRow, FigureRow
from rankbook.club.book.operation import Operation
from rankbook.club.book.raising import rank_raised
from rankbook.club.events.entries import edit_entry
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.state import state_of
from rankbook.club.events.strengths import strengths
from rankbook.model.events import Sport
from rankbook.model.ranks import Rank


@receiver(rank_raised)
def _follow(operation: Operation, figure: FigureRow, undone: bool, entries: dict[str, str], **_: Any) -> None:
    """A federation's rank stays, and so does one that a teacher has typed since."""
    if (given := figure.rank or figure.certificate) is None:
        return
    rank, coming = given.plain, Q(event__first_day=None) | Q(event__first_day__gte=figure.date)
    rows = EntryRow.objects.filter(coming, player=figure.player, event__closed=False, event__sport=Sport.GO)
    for row in rows.filter(event__in=ManagedEvent.objects.values("pk")):
        if (state := state_of(row.event_id)).released:
            continue
        usual, key = strengths(state, [figure.player])[figure.player_id], str(row.event_id)
        if undone and key in entries and row.rank == rank:
            back = Rank.parse(entries[key]) if entries[key] else usual.rank
            is_outgrown = back and usual.held and back.level < usual.held.level
            edit_entry(operation.actor, row.event_id, figure.player_id, rank=usual.held if is_outgrown else back)
        elif not (undone or usual.is_official) and (row.rank is None or row.rank.level < rank.level):
            entries[key] = str(row.rank or "")
            edit_entry(operation.actor, row.event_id, figure.player_id, rank=rank)
