"""Sections that an entry, a file or the audit log knows by name alone."""

from collections.abc import Iterable

from rankbook.club.book.fields import revise
from rankbook.club.book.models import EventRow, SectionRow
from rankbook.club.book.models.events import SECTION_COLUMNS
from rankbook.model.events import Section


def add_sections(event: EventRow, sections: Iterable[Section | str]) -> None:
    """Puts those that the event lacks after its own. A bare name has the limits that it says."""
    known = dict(event.section_rows.values_list("name", "order"))
    for given in sections:
        section = Section.from_name(given) if isinstance(given, str) else given
        if name := " ".join(section.name.split()):
            row = SectionRow(event=event, order=max(known.values(), default=-1) + 1)
            if name not in known:
                revise(row, {column: getattr(section, column) for column in SECTION_COLUMNS})
                row.save()
                known[name] = row.order


def restore_sections(event: EventRow, names: list[str]) -> None:
    """Back to a list of names, which is how 0.1.0 logged them. One that has players stays."""
    event.section_rows.exclude(name__in=names).exclude(name__in=event.entries.values("section")).delete()
    add_sections(event, names)
