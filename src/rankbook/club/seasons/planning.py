"""Seasons: starting, changing and removing one, and its table and prizes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict, Unpack

from django.db.models import QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from rankbook.club.book.fields import revise
from rankbook.club.book.models import AuditEntry, EventRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.undoing import UNDOERS
from rankbook.club.database import snapshot
from rankbook.club.events.closing import event_report
from rankbook.club.seasons.models import SeasonPlan, prize_lists
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.prizes import Prize, PrizeWinner, award_prizes
from rankbook.tournament.season import SeasonRow, season_table
from rankbook.tournament.standings.report import StandingsReport

# Starting, changing and removing a season. Each change can be undone.


MOST_EVENTS = 60
MOST_PRIZES = 50


class SeasonDetails(TypedDict, total=False):
    name: str
    event_ids: list[int]
    points: list[float]
    best: int | None
    one_prize: bool


def seasons() -> QuerySet[SeasonPlan]:
    """The latest first."""
    return SeasonPlan.objects.filter(removed=False).order_by("-id")


def create_season(actor: Actor, **details: Unpack[SeasonDetails]) -> SeasonPlan:
    with operation(actor) as op:
        revise(row := SeasonPlan(), details)
        _save(row)
        op.log(Reason("season.audit_created", name=row.name), row.id)
        return row


def edit_season(actor: Actor, season: int, **changes: Unpack[SeasonDetails]) -> None:
    _change(actor, season, changes)


def set_prizes(actor: Actor, season: int, prizes: Sequence[Prize]) -> None:
    """In the order in which they are given out."""
    _change(actor, season, {"stored_prizes": prize_lists().dump_python(list(prizes), mode="json")})


def remove_season(actor: Actor, season: int) -> None:
    """Its events stay."""
    _change(actor, season, {"removed": True})


def _change(actor: Actor, season: int, changes: Mapping[str, object]) -> None:
    with operation(actor) as op:
        if (revision := revise(row := find(SeasonPlan, season), changes)).after:
            _save(row)
            key = "season.audit_removed" if row.removed else "season.audit_edited"
            op.log(Reason(key, name=row.name), row.id, revision)


def _save(row: SeasonPlan) -> None:
    if len(row.event_ids) > MOST_EVENTS or len(row.stored_prizes) > MOST_PRIZES:
        raise Refusal(Reason("season.too_large", events=MOST_EVENTS, prizes=MOST_PRIZES))
    row.save()


def _undo(_op: Operation, entry: AuditEntry) -> None:
    row = find(SeasonPlan, entry.subject)
    if any(getattr(row, name) != value for name, value in entry.after.items()):
        raise Refusal(Reason("book.changed_since"))
    revise(row, entry.before)
    row.save()


@receiver(pre_delete, sender=EventRow)
def _leave_seasons(instance: EventRow, **_: object) -> None:
    """After a restore, its id may be given to another event."""
    for row in SeasonPlan.objects.all():
        if instance.id in row.event_ids:
            row.event_ids.remove(instance.id)
            row.save()


UNDOERS.update(dict.fromkeys(("season.audit_edited", "season.audit_removed"), _undo))


# A season's table and prizes, from its events' standings as they are now.


class SeasonStandings(NamedTuple):
    events: list[EventRow]
    """Those that count so far, as the rows' results number them."""
    rows: list[SeasonRow]
    winners: list[PrizeWinner]
    notes: list[Reason]
    prize_notes: list[Reason]
    """They say whose details are missing, so they are for organisers."""


def season_standings(season: SeasonPlan) -> SeasonStandings:
    reports, notes = dict[EventRow, StandingsReport](), list[Reason]()
    with snapshot():
        for event in season.events():
            try:
                report = event_report(event)
            except Refusal:
                notes.append(Reason("season.left_out", event=event.name))
                continue
            if not (report and any(game.was_played for game in report.tournament.games)):
                notes.append(Reason("season.not_begun", event=event.name))
                continue
            reports[event] = report
            if report.tournament.missing_results() or (event.paired_here and not event.finished):
                notes.append(Reason("season.not_over", event=event.name))
    rows = season_table(list(reports.values()), season.points, season.best)
    day, table = next((it.first_day for it in reports if it.first_day), None), [row.contender for row in rows]
    try:
        winners, unknown = award_prizes(table, season.prizes if rows else (), day, one_each=season.one_prize)
    except Refusal as refusal:
        winners, unknown = [], [refusal.reason]
    return SeasonStandings(list(reports), rows, winners, notes, unknown)
