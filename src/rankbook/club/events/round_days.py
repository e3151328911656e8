"""The day of each round: planned, chosen at its release, corrected, or moved with the event."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from math import ceil

from rankbook.club.book.events import YEAR
from rankbook.club.book.fields import Revision
from rankbook.club.book.games import change_games
from rankbook.club.book.models import AuditEntry, EventRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.events.models import ManagedEvent, RoundRow
from rankbook.club.events.state import EventState
from rankbook.model.games import UNDATED, WHITE_SCORE, EventId
from rankbook.model.reasons import Reason, Refusal

Span = tuple[date | None, date | None]


def playing_day(state: EventState, today: date, round: int | None = None) -> date:
    """A round's own day, by default the coming round's. If it has none yet, the likeliest.

    That is today, within the event's days. Rounds that are typed in afterwards are spread over those days, and an event
    that is said to start in over a year has the wrong year.
    """
    event, round = state.tournament.event, round or state.coming
    if own := event.day_of(round):
        return own
    day = today
    if event.start and today < event.start <= today + YEAR:
        day = event.start
    elif event.end and event.end < today:
        first = event.start or event.end
        share = min((round - 1) / max(state.planned - 1, 1), 1)
        day = first + timedelta(days=ceil(share * (event.end - first).days - 0.5))
    return max([day, *(it.date for it in event.rounds if it.date and it.number < round and it.date <= today + YEAR)])


def round_days(event: EventRow) -> dict[int, date | None]:
    """Of each round that has games or a day planned. One that was not paired here has the day of most of its games."""
    games = event.games.filter(void=False, round__isnull=False).values_list("round", "date")
    days = {round: None if day == UNDATED else day for (round, day), _ in reversed(Counter(games).most_common())}
    own = RoundRow.objects.filter(day=event.id, date__isnull=False).values_list("number", "date")
    return {round: day for round, day in sorted((days | dict(own)).items()) if round}


def set_round_days(actor: Actor, event: EventId, days: Mapping[int, date | None]) -> AuditEntry | None:
    """A round's games move with it, but for any that were played on another day. None takes a plan back."""
    with operation(actor) as op:
        if not (former := move_rounds(op, find(EventRow, event), days)):
            return None
        revision = Revision(as_stored(former), as_stored({round: days[round] for round in former}))
        return op.log(Reason("day.audit_dated", event=event, count=len(former)), event, revision)


def undo_round_days(op: Operation, entry: AuditEntry) -> None:
    event = find(EventRow, entry.subject)
    now = round_days(event)
    if any(now.get(round) != day for round, day in from_stored(entry.after).items()):
        raise Refusal(Reason("book.changed_since"))
    move_rounds(op, event, from_stored(entry.before))


def move_rounds(op: Operation, event: EventRow, days: Mapping[int, date | None]) -> dict[int, date | None]:
    """Returns the former days of those that moved."""
    now = round_days(event)
    former = {round: now.get(round) for round, day in days.items() if day != now.get(round)}
    if ManagedEvent.objects.filter(pk=event.id).exists():
        for round in former:
            RoundRow.objects.update_or_create(day_id=event.id, number=round, defaults={"date": days[round]})
    games = event.games.filter(round__in=former).select_related("white", "black")
    own = [game for game in games if game.date == (former[game.round or 0] or UNDATED)]
    own = [game for game in own if days[game.round or 0] or not game.void]
    change_games(op, [(game, {"date": days[game.round or 0] or UNDATED}) for game in own], corrects=False)
    return former


def days_after_move(event: EventRow, was: Span, today: date) -> dict[int, date | None]:
    """Where the rounds of an event that is run here go when its new days leave some of them outside.

    They keep their distance from its start. What has been played is not moved into the future: that is a postponement.
    """
    days = dict(RoundRow.objects.filter(day=event.id, date__isnull=False).values_list("number", "date"))
    span = event.start, event.end
    inside = {round: day for round, day in days.items() if day and _held(day, was) == day}
    concerned = inside or {round: day for round, day in days.items() if day}
    if all(_held(day, span) == day for day in concerned.values()):
        return {}
    shift = event.start - was[0] if inside and event.start and was[0] else timedelta()
    moved = {round: _held(day + shift, span) for round, day in concerned.items()}
    played = set(event.games.filter(void=False, result__in=WHITE_SCORE).values_list("round", flat=True).distinct())
    return {round: day for round, day in moved.items() if day <= today or round not in played}


def as_stored(days: Mapping[int, date | None]) -> dict[str, str | None]:
    return {str(round): day.isoformat() if day else None for round, day in days.items()}


def from_stored(days: Mapping[str, str | None]) -> dict[int, date | None]:
    return {int(round): date.fromisoformat(day) if day else None for round, day in days.items()}


def _held(day: date, span: Span) -> date:
    return min(max(day, span[0] or day), span[1] or date.max)
