"""Putting a player in a school, a class and a household, given as rows or by name."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet

from rankbook.club.book.fields import Revision
from rankbook.club.book.models import Household, PlayerRow, School, SchoolClass
from rankbook.club.book.models.players import GROUPS, Group
from rankbook.club.book.names import search_words
from rankbook.club.book.terms import column as column_title
from rankbook.formats.summary import near_pairs
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, Refusal

_MODELS: dict[str, type[Group]] = {"school": School, "school_class": SchoolClass, "household": Household}
NO_GROUP = object()
"""Out of any. A blank name is not the same, since a household may have none."""


class GroupFinder:
    """Remembers what it has looked up, so that a whole sheet takes one query for each name."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str, int | None], Group] = {}

    def place(self, row: PlayerRow, details: Mapping[str, Any]) -> Revision:
        """Sets the row's columns without saving it. A name that the book lacks makes a new row.

        Writing the present name in other capitals respells it for everybody in it.
        """
        revision, school = Revision({}, {}), row.school_row_id
        for detail, column in GROUPS.items():
            if detail in details:
                given = details[detail]
            elif detail == "school_class" and row.school_row_id != school:
                given = row.school_class  # a class is of one school
            else:
                continue
            present = getattr(row, column)
            if given is NO_GROUP:
                given = None
            elif not isinstance(given, Group):
                name = checked_name(detail, given)
                if present and self._is_renaming(row, present, name):
                    if name != present.name:
                        revision.before[detail], revision.after[detail] = present.name, name
                        present.name = name
                        present.save()
                    continue
                given = self._named(detail, name, row.school_row_id) if name else None
                if row.pk and present is None and isinstance(given, Household) and not _others(given).exists():
                    # Their own, which only gains a name: an undo must not part them from a link made since.
                    revision.before[detail], revision.after[detail], row.household_row = "", given.name, given
                    continue
            if given != present:
                revision.before[column], revision.after[column] = present and present.id, given and given.pk
                setattr(row, column, given)
        return revision

    def _is_renaming(self, row: PlayerRow, present: Group, name: str) -> bool:
        """An only child's household keeps its link and its account when it gains, loses or respells its name."""
        if isinstance(present, SchoolClass) and present.school_id != row.school_row_id:
            return False
        if present.key == name_key(name):
            return True
        if not isinstance(present, Household) or _others(present).exclude(id=row.id):
            return False
        if present.name and name and not _is_respelling(present.name, name):
            return False
        return not (name and inhabited(name))

    def _named(self, detail: str, name: str, school: int | None) -> Group:
        within = {"school_id": school} if detail == "school_class" else {}
        if (key := (detail, name_key(name), within.get("school_id"))) not in self._known:
            rows = _MODELS[detail]._default_manager
            found = inhabited(name) if detail == "household" else list(rows.filter(key=name_key(name), **within))
            if detail == "household" and len(found) > 1:
                raise Refusal(Reason("people.which_household", name=name, count=len(found)))
            self._known[key] = found[0] if found else rows.create(name=name, **within)
        return self._known[key]


def checked_name(detail: str, given: object) -> str:
    """Tidied, or refused if it is too long."""
    name = " ".join(str(given or "").replace("\0", " ").encode(errors="replace").decode().split())
    if len(name) > (most := _MODELS[detail]._meta.get_field("name").max_length or 0):
        raise Refusal(Reason("book.value_too_long", field=column_title(detail), value=name[:40], most=most))
    return name


def _is_respelling(old: str, new: str) -> bool:
    """“Lin” and “Lin family” are one household, and so are “Marigold” and “Marigolds”."""
    fewer, more = sorted((set(search_words(old)), set(search_words(new))), key=len)
    return fewer <= more or any(near_pairs((name_key(old), name_key(new))))


def _others(household: Household) -> QuerySet[PlayerRow]:
    return household.players.filter(merged_into=None, erased=False)


def inhabited(name: str) -> list[Group]:
    """A name never leads into a household that has emptied, whose old link would then show the newcomer."""
    lived_in = Q(players__isnull=False, players__merged_into=None, players__erased=False)
    return list(Household.objects.filter(lived_in, key=name_key(name)).distinct())
