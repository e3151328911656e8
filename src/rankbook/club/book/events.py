"""An event as the book knows it, run here or not: its details, its entries, its days, and whether it is over."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date, timedelta
from typing import Any, TypedDict, Unpack

from django.db.models import Count, F, Max, Min, Q, QuerySet

from rankbook.club.book import signals
from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.models import AuditEntry, EntryRow, EventRow, GameRow, PlayerRow
from rankbook.club.book.models.events import setup_json
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import find_player
from rankbook.club.book.sections import add_sections
from rankbook.club.book.terms import LOOSE_GAMES as LOOSE_GAMES
from rankbook.club.database import add, update
from rankbook.club.prepared import rows_where
from rankbook.model.events import Setup
from rankbook.model.games import UNDATED, EventId, Result
from rankbook.model.players import PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal

LONGEST_PAUSE = timedelta(days=180)
"""After this long without a game, a name stands for next year's event."""
YEAR = timedelta(days=366)


class EventDetails(TypedDict, total=False):
    sport: str | None
    start: date | None
    end: date | None
    place: str | None
    country: str | None
    director: str | None
    size: int | None
    komi: float | None
    time_control: str | None
    rating_class: str | None
    setup: Setup


class EventChanges(EventDetails, total=False):
    name: str


class EntryDetails(TypedDict, total=False):
    number: int | None
    rank: Rank | str | None
    grade: Rank | str | None
    rating: float | None
    school: str | None
    section: str | None
    correction: int | None
    absent: Collection[int]
    confirmed: bool


def latest_events() -> QuerySet[EventRow]:
    """Those with no day yet come first."""
    return EventRow.objects.order_by(F("last_day").desc(nulls_first=True), "-id")


def create_event(actor: Actor, name: str, **details: Unpack[EventDetails]) -> EventRow:
    with operation(actor) as op:
        row = EventRow(sport=op.club.only_sport)
        _revise(row, {"name": name, **details})
        row.save()
        op.log(Reason("audit.event_created", event=row.id), row.id)
        return row


def edit_event(actor: Actor, event: EventId, **changes: Unpack[EventChanges]) -> AuditEntry | None:
    """Returns the entry to undo it by, or None if nothing changed. Rounds that were paired here follow its days."""
    with operation(actor) as op:
        row = find(EventRow, event)
        revision = change_event(op, row, changes)
        return op.log(Reason("audit.event_edited", event=row.id), row.id, revision) if revision.after else None


def change_event(op: Operation, row: EventRow, changes: Mapping[str, Any]) -> Revision:
    """For a caller who logs it. Where rounds move, `before` gains `round_days`, which moves them back."""
    span = row.start, row.end
    revision = _revise(row, {name: new for name, new in changes.items() if name != "round_days"})
    if not revision.after:
        return revision
    if "stored_setup" in revision.after:
        check_open(row)
    row.save()
    if span != (row.start, row.end):
        moved: dict[str, str | None] = {}
        signals.event_moved.send(None, operation=op, event=row, span=span, to=changes.get("round_days"), moved=moved)
        revision.before.update({"round_days": moved} if moved else {})
    refresh_events(op, [row.id])
    op.stale.event(row.id)
    return revision


def delete_event(actor: Actor, event: EventId) -> None:
    """Only one without games."""
    with operation(actor) as op:
        row = find(EventRow, event)
        if row.games.exists():
            raise Refusal(Reason("book.event_has_games", name=row.name))
        op.log(Reason("audit.event_deleted", name=row.name), row.id)
        row.delete()


def enter(actor: Actor, event: EventId, player: PlayerId, **details: Unpack[EntryDetails]) -> EntryRow:
    """Enters a player, or changes their entry."""
    (row,) = enter_all(actor, event, {player: details})
    return row


def enter_all(actor: Actor, event: EventId, players: Mapping[PlayerId, EntryDetails]) -> list[EntryRow]:
    """The same for many, in a few queries."""
    with operation(actor) as op:
        held = find(EventRow, event)
        kept = set(PlayerRow.objects.filter(id__in=list(players), merged_into=None).values_list("id", flat=True))
        entrants = {player: player if player in kept else find_player(player).id for player in players}
        rows = {row.player_id: row for row in held.entries.filter(player__in=list(entrants.values()))}
        changed: list[tuple[EntryRow, Revision]] = []
        for player, details in players.items():
            if is_new := (id := entrants[player]) not in rows:
                rows[id] = EntryRow(event=held, player_id=id)
            if (revision := revise(rows[id], details)).after or is_new:
                changed.append((rows[id], revision))
        if changed:
            check_open(held)
            update([row for row, _ in changed if row.pk], {name for _, it in changed for name in it.after})
            add([row for row in rows.values() if row.pk is None])
            if sections := [row.section for row, revision in changed if row.section and "section" in revision.after]:
                add_sections(held, dict.fromkeys(sections))
            op.stale.event(held.id)
            op.log_all(
                op.entry(Reason("audit.entered", player=row.player_id, event=held.id), held.id, revision)
                for row, revision in changed
            )
        return [rows[id] for id in entrants.values()]


def remove_entry(actor: Actor, event: EventId, player: PlayerId) -> None:
    """Any games that they played in the event stay."""
    with operation(actor) as op:
        if (entries := (held := find(EventRow, event)).entries.filter(player=find_player(player))).exists():
            check_open(held)
            entries.delete()
            op.stale.event(event)
            op.log(Reason("audit.entry_removed", player=player, event=event), event)


def close_event(op: Operation, event: EventId) -> None:
    """Says that it is over. The games of a club that name no event never are."""
    EventRow.objects.filter(id=event).exclude(name=LOOSE_GAMES).update(finished=True, closed=True)


def pair_here(event: EventRow) -> None:
    """From now on its games are held to its rounds, and only closing it finishes it."""
    if not event.paired_here:
        event.paired_here, event.finished = True, event.closed
        event.save(update_fields=("paired_here", "finished"))


def check_open(event: EventRow) -> None:
    if event.closed:
        raise Refusal(Reason("day.closed"))


def named_event(op: Operation, name: str, day: date | None, sport: str) -> EventRow:
    """The nearest event of the name that a result gives, which is added on first mention.

    A game that is dated outside the days of a closed event is of its next edition.
    """
    revise(wanted := EventRow(), {"name": name.strip() or LOOSE_GAMES, "sport": sport})
    when = day or op.club.today()

    def fits(event: EventRow) -> bool:
        if not (event.sport == sport or (name.strip() and not (sport and event.sport))):
            return False
        longest = timedelta() if event.closed and day else LONGEST_PAUSE
        return wanted.name == LOOSE_GAMES or _gap(event, when, when) <= longest

    namesakes = [event for event in reversed(rows_where(EventRow, "key", name_key(wanted.name))) if fits(event)]
    if not namesakes:
        return create_event(op.actor, wanted.name, sport=sport)
    return min(namesakes, key=lambda event: (event.closed and not day, _gap(event, when, when), event.closed))


def is_near(event: EventRow, first: date, last: date) -> bool:
    """Whether games on these days could be more of the event's."""
    return _gap(event, first, last) <= LONGEST_PAUSE


def _gap(event: EventRow, first: date, last: date) -> timedelta:
    if not (event.first_day and event.last_day):
        return timedelta()
    return max(first - event.last_day, event.first_day - last, timedelta())


def date_doubt(day: date, today: date) -> Reason | None:
    """What to ask of somebody who typed a day that may have the wrong year."""
    if day > today + YEAR:
        return Reason("book.date_far_ahead", day=day)
    return Reason("book.date_long_ago", day=day) if UNDATED < day < today - YEAR else None


def note_games(op: Operation, event: EventRow, games: Collection[GameRow]) -> None:
    """As `refresh_events` after these were added, without reading the games that it had."""
    if event.finished or (event.source_id and any(game.round for game in games)):
        refresh_events(op, [event.id])
        return
    span = event.first_day, event.last_day
    event.index(*(game.date for game in games))
    if span != (event.first_day, event.last_day):
        EventRow.objects.filter(id=event.id).update(first_day=event.first_day, last_day=event.last_day)


def refresh_events(op: Operation, events: Iterable[EventId]) -> None:
    """Derives afresh their first and last days, and whether those that came from a file are finished."""
    rows = EventRow.objects.in_bulk(set(events))
    games = GameRow.objects.filter(event__in=rows, void=False).order_by().values("event")
    dated = ~Q(date=UNDATED)
    for_each = games.annotate(
        first=Min("date", filter=dated),
        last=Max("date", filter=dated),
        rounds=Max("round"),
        loose=Count("id", filter=Q(round=None) | Q(result=Result.UNFINISHED)),
    )
    facts: dict[int, Mapping[str, Any]] = {found["event"]: found for found in for_each}
    for row in rows.values():
        found, was = facts.get(row.id, {}), (row.first_day, row.last_day, row.finished)
        row.first_day = row.last_day = None
        row.index(found.get("first"), found.get("last"))
        if not (row.closed or row.paired_here) and (row.source_id or row.finished):
            all_in = bool(found) and not found["loose"] and not row.is_loose
            row.finished = all_in and _has_ended(row, found["rounds"] or 0, op.club.today())
        if was != (row.first_day, row.last_day, row.finished):
            row.save(update_fields=("first_day", "last_day", "finished"))


def _has_ended(event: EventRow, rounds: int, today: date) -> bool:
    planned = event.stored_setup.get("rounds")
    return bool(rounds >= planned) if planned else not (event.end and event.end > today)


def _revise(row: EventRow, changes: dict[str, Any]) -> Revision:
    # An earlier version stored the same setup with fewer keys, and that is no change.
    if (setup := changes.pop("setup", row.setup)) != row.setup:
        changes["stored_setup"] = setup_json(setup)
    revision = revise(row, changes)
    if row.start and row.end and row.end < row.start:
        raise Refusal(Reason("book.event_backwards", start=row.start, end=row.end))
    return revision
