"""Events and their entries."""

from datetime import date, timedelta
from typing import Any

from django.db.models import F, QuerySet

from rankbook.club.book.aliases import all_ids
from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.models import AuditEntry, EntryRow, EventRow
from rankbook.club.book.models.events import setup_json
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import find_player
from rankbook.club.book.sections import add_sections
from rankbook.club.book.terms import LOOSE_GAMES as LOOSE_GAMES
from rankbook.club.lookups import rows_where
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal

LONGEST_PAUSE = timedelta(days=180)
"""After this long without a game, a name stands for next year's event."""


def latest_events() -> QuerySet[EventRow]:
    """Those with no day yet come first."""
    return EventRow.objects.order_by(F("last_day").desc(nulls_first=True), "-id")


def create_event(actor: Actor, name: str, **details: Any) -> EventRow:
    """`details` are columns of `EventRow`, and `setup`, a `Setup`."""
    with operation(actor) as op:
        row = EventRow(sport=op.club.only_sport)
        _revise(row, {"name": name, **details})
        row.save()
        op.log(Reason("audit.event_created", event=row.id), row.id)
        return row


def edit_event(actor: Actor, event: EventId, **changes: Any) -> AuditEntry | None:
    """Returns the entry to undo it by, or None if nothing changed."""
    with operation(actor) as op:
        row = find(EventRow, event)
        if not (revision := _revise(row, changes)).after:
            return None
        row.save()
        op.stale.event(row.id)
        return op.log(Reason("audit.event_edited", event=row.id), row.id, revision)


def delete_event(actor: Actor, event: EventId) -> None:
    """Only one without games."""
    with operation(actor) as op:
        row = find(EventRow, event)
        if row.games.exists():
            raise Refusal(Reason("book.event_has_games", name=row.name))
        op.log(Reason("audit.event_deleted", name=row.name), row.id)
        row.delete()


def enter(actor: Actor, event: EventId, player: PlayerId, **details: Any) -> EntryRow:
    """Enters a player, or changes their entry. `details` are columns of `EntryRow`."""
    with operation(actor) as op:
        held, entrant = find(EventRow, event), find_player(player)
        entries = held.entries.filter(player__in=all_ids(entrant.id))
        row = entries.filter(player=entrant).first() or entries.first() or EntryRow(event=held, player=entrant)
        if (revision := revise(row, details)).after or row.pk is None:
            row.save()
            if row.section and "section" in revision.after:
                add_sections(held, [row.section])
            op.stale.event(held.id)
            op.log(Reason("audit.entered", player=entrant.id, event=held.id), held.id, revision)
        return row


def remove_entry(actor: Actor, event: EventId, player: PlayerId) -> None:
    """Any games that they played in the event stay."""
    with operation(actor) as op:
        if find(EventRow, event).entries.filter(player__in=all_ids(player)).delete()[0]:
            op.stale.event(event)
            op.log(Reason("audit.entry_removed", player=player, event=event), event)


def named_event(op: Operation, name: str, day: date, sport: str) -> EventRow:
    """The event that a result names, which is added on first mention."""
    revise(wanted := EventRow(), {"name": name.strip() or LOOSE_GAMES, "sport": sport})
    for event in reversed(rows_where(EventRow, "key", name_key(wanted.name))):
        fits = event.sport == sport or (name.strip() and not (sport and event.sport))
        if fits and (wanted.name == LOOSE_GAMES or is_near(event, day, day)):
            return event
    return create_event(op.actor, wanted.name, sport=sport)


def is_near(event: EventRow, first: date, last: date) -> bool:
    """Whether games on these days could be more of the event's."""
    if not (event.first_day and event.last_day):
        return True
    return max(first - event.last_day, event.first_day - last) <= LONGEST_PAUSE


def note_day(event: EventRow, day: date) -> None:
    """Widens the event's span to a game's day."""
    span = event.first_day, event.last_day
    event.index(day)
    if span != (event.first_day, event.last_day):
        event.save()


def _revise(row: EventRow, changes: dict[str, Any]) -> Revision:
    if "setup" in changes:
        changes["stored_setup"] = setup_json(changes.pop("setup"))
    revision = revise(row, changes)
    if row.start and row.end and row.end < row.start:
        raise Refusal(Reason("book.event_backwards", start=row.start, end=row.end))
    return revision
