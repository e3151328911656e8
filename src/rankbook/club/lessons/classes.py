"""The club's classes, and who came to their lessons."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, QuerySet

from rankbook.club.book.groups import checked_name
from rankbook.club.book.households import with_status
from rankbook.club.book.lists import edit_list
from rankbook.club.book.models import AuditEntry, EntryRow, EventRow, PlayerRow, RatingList, SchoolClass, Status
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.book.players import present_players
from rankbook.club.book.records import counted_games
from rankbook.club.lessons.models import LessonClass, LessonRow
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal

_MOST_IN_A_REGISTER = 300


class TaughtClass(NamedTuple):
    """How a teacher asks for the classes that have this name today. With no name, the whole club."""

    name: str = ""
    school: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, self))

    @staticmethod
    def of(lesson: LessonRow) -> "TaughtClass":
        names = LessonClass.objects.filter(lesson=lesson.pk).order_by("id").values_list("class_row__name", flat=True)
        return TaughtClass(names.first() or "", str(lesson.school_row or ""))

    def rows(self) -> QuerySet[SchoolClass]:
        """One for each school."""
        rows = SchoolClass.objects.filter(key=name_key(self.name)).order_by("id")
        return rows.filter(school__key=name_key(self.school)) if self.school else rows

    def pupils(self, day: date) -> list[PlayerRow]:
        return list(self.enrolled(day))

    def expected(self, day: date) -> set[PlayerId]:
        """A guest is expected only in a class that they were put into."""
        rows = self.enrolled(day)
        return set((rows if self.name else rows.filter(status=Status.MEMBER)).values_list("id", flat=True))

    def enrolled(self, day: date) -> QuerySet[Any]:
        rows = _enrolled(day)
        rows = rows.filter(class_row__key=name_key(self.name)) if self.name else rows
        return rows.filter(school_row__key=name_key(self.school)) if self.school else rows

    def lessons(self) -> QuerySet[EventRow]:
        """The latest first, without any to which nobody came."""
        if self.name:
            held = LessonRow.objects.filter(classes__class_row__key=name_key(self.name))
        else:
            held = LessonRow.objects.filter(classes=None)
        held = held.filter(school_row__key=name_key(self.school)) if self.school else held.filter(school_row=None)
        rows = EventRow.objects.filter(id__in=held.values("event"))
        return rows.filter(Exists(EntryRow.objects.filter(event=OuterRef("id")))).order_by("-first_day", "-id")


class RegisterLine(NamedTuple):
    pupil: PlayerRow
    came: list[bool]
    total: int
    """Of all the class's lessons."""


def has_classes() -> bool:
    return present_players().filter(class_row__isnull=False).exists() or LessonRow.objects.exists()


def classes(day: date) -> dict[TaughtClass, int]:
    """By name, each with its number of pupils. One school's part of a class is listed once it has had a lesson."""
    names: dict[str, str] = {}
    sizes = Counter[tuple[str, str]]()
    counted = _enrolled(day).order_by("class_row").values_list("class_row__name", "school_row__key")
    for name, school, size in counted.annotate(Count("id")):
        key = name_key(name or "")
        names.setdefault(key, name or "")
        sizes.update({(part, of): size for part in (key, "") for of in (school or "", "")})
    held = LessonRow.objects.values_list("classes__class_row__name", "school_row__name").distinct()
    taught = [TaughtClass(names.setdefault(name_key(name or ""), name or ""), school or "") for name, school in held]
    found = {*(TaughtClass(name) for name in names.values() if name), *taught}
    in_order = sorted(found, key=lambda it: (not it.name, name_key(it.name), name_key(it.school)))
    return {it: sizes[name_key(it.name), name_key(it.school)] for it in in_order}


def last_lessons(listed: Iterable[TaughtClass]) -> dict[TaughtClass, EventRow | None]:
    """The first of each one's `lessons`. More classes take no more queries."""
    held = LessonRow.objects.filter(Exists(EntryRow.objects.filter(event=OuterRef("event"))))
    oldest_first = held.order_by("event__first_day", "event").values_list(
        "classes__class_row__key", "school_row__key", "event"
    )
    last = {(name or "", school or ""): event for name, school, event in oldest_first}
    events = EventRow.objects.in_bulk(last.values())
    return {it: events.get(last.get((name_key(it.name), name_key(it.school)))) for it in listed}


def attendance(lessons: QuerySet[EventRow]) -> dict[EventId, set[PlayerId]]:
    """Whoever is ticked or has played."""
    came = defaultdict(set)
    for event, player in EntryRow.objects.filter(event__in=lessons, confirmed=True).values_list("event", "player"):
        came[event].add(player)
    for event, *two in counted_games().filter(event__in=lessons).values_list("event", "white", "black"):
        came[event].update(filter(None, two))
    return came


def register(taught: TaughtClass, shown: list[EventRow], today: date) -> list[RegisterLine]:
    """Today's pupils, and anybody else who came to a lesson shown. Of a large club, only pupils who have ever come."""
    came = attendance(taught.lessons())
    totals = Counter(player for players in came.values() for player in players)
    pupils = taught.expected(today)
    if not taught.name and len(pupils) > _MOST_IN_A_REGISTER:
        pupils &= totals.keys()
    listed = pupils.union(*(came[it.id] for it in shown))
    rows = present_players().filter(id__in=listed)
    return [RegisterLine(row, [row.id in came[it.id] for it in shown], totals[row.id]) for row in rows]


def _enrolled(day: date) -> QuerySet[Any]:
    return with_status(present_players(), day).exclude(status=Status.LEFT)


# Giving a class another name. Its pupils, its lessons and its rating lists go with it.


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
