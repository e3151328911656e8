"""Taking out what an import added."""

from typing import Any

from django.db.models import Exists, ManyToOneRel, Min, Model, OuterRef, Q, QuerySet

from rankbook.club.book import signals
from rankbook.club.book.events import refresh_events
from rankbook.club.book.handover import keep_twins_of_others
from rankbook.club.book.models import (
    AuditEntry,
    EntryRow,
    EventRow,
    FigureKind,
    FigureRow,
    GameRow,
    Household,
    Import,
    LookupKey,
    Membership,
    PlayerRow,
    RememberedAnswer,
    School,
    SchoolClass,
    SectionRow,
    StoredLine,
)
from rankbook.club.book.operation import Operation, RowT
from rankbook.club.book.players import present_players
from rankbook.club.book.teams import remove_teams

_THEIR_OWN = (StoredLine, SectionRow, Membership, RememberedAnswer)


def remove_import(op: Operation, source: Import) -> None:
    """Its games go. Its players and events go too, unless something has been recorded of them since."""
    _keep_entries_paired_since(source)
    keep_twins_of_others(source)
    traces: list[type[Model]] = []
    signals.import_undone.send(None, operation=op, source=source, traces=traces)
    games, entries = GameRow.objects.filter(source=source), EntryRow.objects.filter(source=source)
    op.stale.since(games.aggregate(first=Min("position"))["first"])
    events = set(games.values_list("event", flat=True).distinct())
    games.delete()
    refresh_events(op, events)
    for event in set(entries.values_list("event", flat=True)):
        op.stale.event(event)
    remove_teams(source)
    entries.delete()
    unused(EventRow.objects.filter(source=source)).delete()
    players = _without_last_wards(unused(PlayerRow.objects.filter(source=source, merged_into=None), *traces))
    op.stale.lines(players.values_list("id", flat=True))
    AuditEntry.objects.filter(action="audit.player_edited", player__in=players.values("id")).update(before={}, after={})
    LookupKey.objects.filter(player__in=players.values("id")).delete()
    groups = list(players.values_list("class_row", "school_row", "household_row"))
    players.delete()
    for model, ids in zip((SchoolClass, School, Household), zip(*groups, strict=True), strict=False):
        unused(model._default_manager.filter(pk__in=set(ids))).delete()
    source.undone = True
    source.save()


def _keep_entries_paired_since(source: Import) -> None:
    """Their tables and their fees would go with them."""
    theirs = Q(white=OuterRef("player")) | Q(black=OuterRef("player"))
    games = GameRow.objects.filter(theirs, event=OuterRef("event"), void=False).exclude(source=source)
    EntryRow.objects.filter(Exists(games), source=source, event__paired_here=True).update(source=None)


def _without_last_wards(leaving: QuerySet[PlayerRow]) -> QuerySet[PlayerRow]:
    """No import adds a guardian, and one is reached only through a child."""
    guarded = set(leaving.filter(household_row__guardians__isnull=False).values_list("household_row", flat=True))
    staying = present_players().filter(household_row__in=guarded).exclude(id__in=leaving.values("id"))
    return leaving.exclude(household_row__in=guarded - set(staying.values_list("household_row", flat=True)))


def unused(rows: QuerySet[RowT], *traces: type[Model]) -> QuerySet[RowT]:
    """Those to which no row of any app points, other than their own start and membership, or one that `is_a_trace`."""
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.related_model not in _THEIR_OWN:
            model: Any = link.related_model
            if model in traces or getattr(model, "is_a_trace", False):
                continue
            pointing = model._base_manager.filter(**{link.field.name: OuterRef("pk")})
            rows = rows.exclude(Exists(pointing.exclude(kind=FigureKind.START) if model is FigureRow else pointing))
    return rows
