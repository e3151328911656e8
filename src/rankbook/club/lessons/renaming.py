"""Giving a class another name. Its pupils, its lessons and its rating lists go with it."""

from collections.abc import Iterable

from rankbook.club.book.groups import checked_name
from rankbook.club.book.lists import edit_list
from rankbook.club.book.models import AuditEntry, PlayerRow, RatingList, SchoolClass
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.lessons.classes import TaughtClass
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, Refusal


def rename_class(actor: Actor, taught: TaughtClass, name: str) -> TaughtClass:
    """One whose pupils have all moved to another class can take that one's name, which joins the two registers."""
    with operation(actor) as op:
        renamed, today = taught._replace(name=checked_name("school_class", name)), op.club.today()
        if not (rows := list(taught.rows())):
            raise Refusal(Reason("lesson.no_such_class", name=str(taught)))
        if not renamed.name:
            raise Refusal(Reason("lesson.name_blank"))
        if all(row.name == renamed.name for row in rows):
            return renamed
        is_another = name_key(renamed.name) != name_key(taught.name)
        if is_another and taught.pupils(today) and (renamed.pupils(today) or renamed.lessons().exists()):
            raise Refusal(Reason("lesson.name_taken", name=str(renamed)))
        old, ids = rows[0].name, tuple(row.id for row in rows)
        is_left_behind = bool(taught.school) and any(
            pupil.class_row_id not in ids for pupil in TaughtClass(old).pupils(today)
        )
        lists = () if is_left_behind else _lists_of(old)
        _name(op, rows, lists, renamed.name)
        op.log(Reason("lesson.audit_renamed", old=old, new=renamed.name, classes=ids, lists=lists))
        return renamed


def undo_class_name(op: Operation, entry: AuditEntry) -> None:
    old, new = entry.figures["old"], entry.figures["new"]
    rows = list(SchoolClass.objects.filter(id__in=entry.figures["classes"]))
    since = SchoolClass.objects.filter(key=name_key(old), players__isnull=False).exclude(id__in=[it.id for it in rows])
    if any(row.name != new or since.filter(school=row.school_id).exists() for row in rows):
        raise Refusal(Reason("book.changed_since"))
    _name(op, rows, set(entry.figures["lists"]) & set(_lists_of(new)), old)


def _lists_of(name: str) -> tuple[int, ...]:
    named = RatingList.objects.values_list("id", "school_class")
    return tuple(id for id, wanted in named if name_key(wanted) == name_key(name))


def _name(op: Operation, rows: list[SchoolClass], lists: Iterable[int], name: str) -> None:
    for row in rows:
        row.name = name
        row.save()
    for player in PlayerRow.objects.filter(class_row__in=rows).values_list("id", flat=True):
        op.stale.player(player)
    for rating_list in lists:
        edit_list(op.actor, rating_list, school_class=name)
