"""The one place that resolves merged players: every row that points at a duplicate is pointed at the player kept.

So no reader has to know of merges. Ladders are the exception, as their rules remember the id that a player joined with.
"""

import json
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.core import serializers
from django.db import IntegrityError, transaction
from django.db.models import ForeignObjectRel, Model, QuerySet

from rankbook.club.book.lock import write_lock
from rankbook.club.book.models import EntryRow, FigureKind, FigureRow, Household, Import, Membership, Merge, PlayerRow

_OWN_IDS = ("ladders",)
_DERIVED = "cache_"
_AT_ONCE = 500


def hand_over(duplicate: PlayerRow, kept: PlayerRow, emptied: Household | None = None) -> None:
    """Where the kept player has a twin of a row, such as an entry in the same event, the duplicate's is set aside.

    A household that the merge has `emptied` hands its link, guardians and account to theirs in the same way.
    """
    merge = Merge(duplicate=duplicate)
    _repoint(merge, duplicate, kept)
    if emptied and kept.household_row:
        _repoint(merge, emptied, kept.household_row)
    merge.save()


def count_as_handed_over(duplicate: PlayerRow, rows: QuerySet[Any], column: str) -> None:
    """Rows that the merge itself wrote for the player kept, and that its undo is to give to the duplicate."""
    if ids := list(rows.values_list("pk", flat=True)):
        merge = Merge.objects.get(duplicate=duplicate)
        merge.moved.append([rows.model._meta.label, column, duplicate.pk, duplicate.merged_into_id, ids])
        merge.save()


def hand_back(duplicate: PlayerRow) -> None:
    """What has been deleted or pointed elsewhere since stays as it is."""
    merge, holder = duplicate.merge, duplicate.merged_into_id
    for row in _set_aside_rows(merge):
        if _still_fits(row):
            row.save_base(raw=True)
    for label, column, old, new, ids in reversed(merge.moved):
        model: Any = apps.get_model(label)
        target = model._meta.get_field(column).related_model
        if target._base_manager.filter(pk=old).exists():
            for first in range(0, len(ids), _AT_ONCE):
                rows = model._base_manager.filter(pk__in=ids[first : first + _AT_ONCE])
                rows.filter(**{column: holder if target is PlayerRow else new}).update(**{column: old})
    merge.delete()


def households_joined(merge: Merge) -> set[tuple[int, int]]:
    """The one that it emptied, if any, and the one that got its link, guardians or duplicates."""
    return {(old, new) for _label, column, old, new, _ids in merge.moved if column in ("household", "household_row")}


def keep_twins_of_others(source: Import) -> None:
    """Before an import is undone. Its entry that stands in for one that a merge set aside becomes that one."""
    for merge in Merge.objects.select_related("duplicate"):
        for row in _set_aside_rows(merge):
            if isinstance(row, EntryRow) and row.source_id != source.id and _still_fits(row):
                kept = merge.duplicate.merged_into_id or 0
                if twin := EntryRow.objects.filter(event=row.event_id, player=kept, source=source).first():
                    stored = (row._meta.label_lower, row.pk)
                    merge.set_aside = [it for it in merge.set_aside if (it["model"], it["pk"]) != stored]
                    row.pk, row.player_id = twin.pk, kept
                    row.save()
                    merge.moved.append([EntryRow._meta.label, "player", merge.duplicate.pk, kept, [twin.pk]])
                    merge.save()


def finish_old_merges() -> None:
    """Release 0.1.0 left a duplicate's facts with it."""
    unfinished = PlayerRow.objects.filter(merged_into__isnull=False, merge=None)
    if unfinished.exists():
        with write_lock():
            while duplicate := unfinished.exclude(id__in=unfinished.values("merged_into")).first():
                hand_over(duplicate, PlayerRow.objects.get(id=duplicate.merged_into_id or 0))


def _repoint(merge: Merge, old: Model, new: Model) -> None:
    for model, column in _links_to(type(old)):
        _move(merge, model, column, old, new)


def _move(merge: Merge, model: type[Model], column: str, old: Model, new: Model) -> None:
    rows: Any = model._base_manager.filter(**{column: old})
    rows = rows.exclude(kind=FigureKind.START) if model is FigureRow else rows  # a merge weighs starts one by one
    ids = list(rows.values_list("pk", flat=True))
    if ids and not _updates(rows, column, new):
        for row in list(rows):
            if not _updates(rows.filter(pk=row.pk), column, new):
                ids.remove(row.pk)
                _set_aside(merge, row, column, new)
    if ids:
        merge.moved.append([model._meta.label, column, old.pk, new.pk, ids])


def _updates(rows: Any, column: str, new: Model) -> bool:
    try:
        with transaction.atomic():
            rows.update(**{column: new})
    except IntegrityError:
        return False
    return True


def _set_aside(merge: Merge, row: Model, column: str, new: Model) -> None:
    meta, rows = row._meta, type(row)._base_manager.filter(**{column: new})
    keys = [*meta.unique_together, *(getattr(each, "fields", ()) for each in meta.constraints), (column,)]
    key = next(key for key in keys if column in key)
    if twin := rows.filter(**{name: row.serializable_value(name) for name in key if name != column}).first():
        _repoint(merge, row, twin)
    merge.set_aside += json.loads(serializers.serialize("json", [row]))
    row.delete()


def _set_aside_rows(merge: Merge) -> Iterator[Model]:
    return (each.object for each in serializers.deserialize("python", merge.set_aside[::-1], ignorenonexistent=True))


def _still_fits(row: Model) -> bool:
    if isinstance(row, EntryRow) and Import.objects.filter(id=row.source_id or 0, undone=True).exists():
        return False
    links = (field for field in row._meta.concrete_fields if field.related_model)
    pointed: list[tuple[Any, Any]] = [(field.related_model, getattr(row, field.attname)) for field in links]
    return all(id is None or model._base_manager.filter(pk=id).exists() for model, id in pointed)


def _links_to(target: type[Model]) -> Iterator[tuple[type[Model], str]]:
    for link in target._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel) and not link.many_to_many:
            model: Any = link.related_model
            stays = model in (Merge, Membership) or model._meta.app_label in _OWN_IDS
            if not (stays or model._meta.db_table.startswith(_DERIVED)):
                yield model, link.field.name
