"""The certificates of the whole book that wait for a teacher: those to issue, and those that are flagged.

Their counts are stored with the number of the last entry in the audit log. The entries since then say which events
to judge again, so no operation has to remember to say so. An entry that is not understood has them all judged again.
"""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from typing import NamedTuple, TypeAlias

from django.db import DatabaseError, transaction
from django.db.models import Max, Min

from rankbook import __version__
from rankbook.club.awards.judging import go_events, players_at
from rankbook.club.awards.models import Certificate, PendingCounts
from rankbook.club.awards.status import AwardLine, State, rank_awards, title_awards
from rankbook.club.book.aliases import played_by
from rankbook.club.book.models import AuditEntry, EventRow, GameRow
from rankbook.club.database import snapshot
from rankbook.model.games import UNDATED, EventId, in_bulk
from rankbook.model.players import PlayerId

_Counts: TypeAlias = dict[EventId, tuple[int, int]]
"""To issue, and flagged. An event with neither is left out."""

_BESIDE_THE_POINT = (
    *("accounts.", "fees.", "outbox.", "publishing."),
    *("audit.list_", "audit.adjusted", "audit.player_added", "audit.player_exported", "awards.stationery_edited"),
    *("awards.paid", "awards.receipt_cancelled", "awards.waived", "awards.charged"),
)
_MOVES = {"date", "start", "end", "event", "white", "black", "sport", "name"}
"""Changes to a game or an event after which the entry no longer names all that it touched."""
_MOST_ENTRIES = 5000


class Pending(NamedTuple):
    ready: Counter[EventId]
    flagged: list[AwardLine]


def pending() -> Pending:
    counts, titles = _counts(), title_awards(None)
    ready = Counter({event: count for event, (count, _) in counts.items() if count})
    ready.update(line.event.id for line in titles if line.state is State.READY)
    undermined = {event for event, (_, count) in counts.items() if count}
    lines = [*(rank_awards(undermined).lines if undermined else ()), *titles]
    return Pending(ready, [line for line in lines if line.state is State.FLAGGED])


def is_sound() -> bool:
    """Whether the stored counts are what judging every event gives."""
    with snapshot():
        return _brought_up_to_date()[0] == _judged(_every_event())


def _counts() -> _Counts:
    with snapshot(), in_bulk():
        counts, unsaved = _brought_up_to_date()
    if unsaved:
        with suppress(DatabaseError), transaction.atomic():  # a book that cannot be written can still be read
            unsaved.save()
    return counts


def _brought_up_to_date() -> tuple[_Counts, PendingCounts | None]:
    last = AuditEntry.objects.aggregate(last=Max("id"))["last"] or 0
    stored = PendingCounts.objects.filter(version=__version__, entry__lte=last).first()
    counts = {event: (ready, flagged) for event, ready, flagged in stored.counts} if stored else {}
    if stored and stored.entry == last:
        return counts, None
    if stored is None or (touched := _touched(stored.entry)) is None:
        counts, touched = {}, _every_event()
    counts = {event: each for event, each in counts.items() if event not in touched} | _judged(touched)
    rows = [[event, *each] for event, each in counts.items()]
    return counts, PendingCounts(id=1, version=__version__, entry=last, counts=rows)


def _every_event() -> set[EventId]:
    return set(EventRow.objects.values_list("id", flat=True))


def _judged(events: Collection[EventId]) -> _Counts:
    states = Counter((line.event.id, line.state) for line in (rank_awards(events).lines if events else ()))
    counts = {event: (states[event, State.READY], states[event, State.FLAGGED]) for event in events}
    return {event: each for event, each in counts.items() if any(each)}


def _touched(since: int) -> set[EventId] | None:
    """The events that these entries name, and the later ones of their children. None for all."""
    entries = list(AuditEntry.objects.filter(id__gt=since).only("action", "figures", "before")[:_MOST_ENTRIES])
    if len(entries) == _MOST_ENTRIES:
        return None
    events: set[EventId] = set()
    there: set[PlayerId] = set()
    anywhere: set[PlayerId] = set()
    for entry in entries:
        if entry.action.startswith(_BESIDE_THE_POINT):
            continue
        event = entry.figures.get("event")
        players = {entry.figures[key] for key in ("player", "opponent") if isinstance(entry.figures.get(key), int)}
        if isinstance(event, int) and not _MOVES & entry.before.keys():
            events.add(event)
            there |= players
        elif players and event is None:
            anywhere |= players
        else:
            return None
    touched = events | _events_of(anywhere, UNDATED)
    if events := set(go_events().filter(id__in=events).values_list("id", flat=True)):
        # Void games count here, since striking one out may have moved its event's first day.
        played = GameRow.objects.filter(event__in=events).aggregate(day=Min("date"))["day"]
        declared = EventRow.objects.filter(id__in=events).aggregate(day=Min("first_day"))["day"]
        touched |= _events_of(there | players_at(events), min(played or date.max, declared or UNDATED))
    return touched


def _events_of(players: Collection[PlayerId], since: date) -> set[EventId]:
    if not players:
        return set()
    games = GameRow.objects.filter(played_by(players), date__gte=since).values_list("event", flat=True)
    issued = EventRow.objects.filter(id__in=Certificate.objects.filter(player__in=players).values("event"))
    later = issued if since == UNDATED else issued.filter(first_day__gte=since)
    return {*games.distinct(), *later.values_list("id", flat=True)}
