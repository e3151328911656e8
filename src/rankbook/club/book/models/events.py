"""Events, with their sections, entries and teams."""

from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any

from django.db import models
from django.utils.translation import get_language, to_locale

from rankbook.club.book.fields import RankField
from rankbook.club.book.models.club import SPORTS, Import
from rankbook.club.book.models.players import PlayerRow
from rankbook.club.book.terms import LOOSE_GAMES, event_title
from rankbook.model.events import EVENT_DETAILS, Entry, Event, Section, Setup, Sport
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason
from rankbook.wording import say

if TYPE_CHECKING:
    from pydantic import TypeAdapter

EVENT_COLUMNS = list(EVENT_DETAILS)
ENTRY_COLUMNS = {field.name: field.name for field in fields(Entry)} | {"club": "school"}
_PLAIN_SETUP = Setup()


@cache
def _setups() -> "TypeAdapter[Setup]":
    from pydantic import TypeAdapter

    return TypeAdapter(Setup)


def setup_json(setup: Setup) -> dict[str, Any]:
    """By field name, so that a later version can add fields."""
    return {} if setup == _PLAIN_SETUP else _setups().dump_python(setup, mode="json")


class EventRow(models.Model):
    name = models.CharField(max_length=300)
    sport = models.CharField(max_length=10, blank=True, choices=SPORTS)
    """An event with none counts in the lists of every sport."""
    start = models.DateField(null=True, blank=True)
    end = models.DateField(null=True, blank=True)
    place = models.CharField(max_length=300, blank=True)
    country = models.CharField(max_length=100, blank=True)
    director = models.CharField(max_length=300, blank=True)
    size = models.PositiveIntegerField(null=True, blank=True)
    komi = models.FloatField(null=True, blank=True)
    time_control = models.CharField(max_length=300, blank=True)
    rating_class = models.CharField(max_length=20, blank=True)
    stored_setup = models.JSONField(default=dict, blank=True)

    finished = models.BooleanField(default=False, editable=False)
    """It was closed, or it came from a file with every result in."""
    closed = models.BooleanField(default=False, editable=False)
    """Somebody has said that it is finished. It takes no more games or entries, but its games can be corrected."""
    paired_here = models.BooleanField(default=False, editable=False)
    """Each of its games then has a round, and nobody has two in one."""

    key = models.TextField(db_index=True, editable=False)
    first_day = models.DateField(null=True, editable=False)
    """With `last_day`, spans the declared days and those of its games that are not void."""
    last_day = models.DateField(null=True, editable=False, db_index=True)
    source = models.ForeignKey(Import, models.PROTECT, null=True, editable=False, related_name="+")

    def __str__(self) -> str:
        return say(Reason("common.text", text=event_title(self.name)), to_locale(get_language() or "en"))

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.index()
        super().save(*args, **kwargs)

    def index(self, *played: Any) -> None:
        """Fills the derived columns, given the days of new games. `events.refresh_events` can also narrow the span."""
        known = (self.first_day, self.last_day, self.start, self.end, *played)
        days = [day for day in known if day and day != day.min]
        self.key, self.first_day, self.last_day = name_key(self.name), min(days, default=None), max(days, default=None)

    @property
    def is_loose(self) -> bool:
        """Whether it only gathers the games that name no event."""
        return self.name == LOOSE_GAMES

    @property
    def setup(self) -> Setup:
        return _setups().validate_python(self.stored_setup) if self.stored_setup else _PLAIN_SETUP

    @property
    def sections(self) -> list[str]:
        """Their names, in order."""
        return [row.name for row in self.section_rows.all()]

    def value(self, entries: dict[PlayerId, Entry], sections: tuple[Section, ...] = ()) -> Event:
        cells = {name: getattr(self, name) for name in EVENT_COLUMNS}
        cells["sport"] = Sport(self.sport) if self.sport else None
        return Event(**cells, setup=self.setup, entries=entries, sections=sections)


class EntryRow(models.Model):
    event = models.ForeignKey(EventRow, models.CASCADE, related_name="entries", editable=False)
    player = models.ForeignKey(PlayerRow, models.PROTECT, related_name="entries", editable=False)
    number = models.IntegerField(null=True, blank=True)
    rank = RankField(null=True, blank=True)
    grade = RankField(null=True, blank=True)
    rating = models.FloatField(null=True, blank=True)
    school = models.CharField(max_length=200, blank=True)
    section = models.CharField(max_length=100, blank=True)
    correction = models.IntegerField(default=0, blank=True)
    absent = models.JSONField(default=list, blank=True)
    confirmed = models.BooleanField(default=True)
    source = models.ForeignKey(Import, models.PROTECT, null=True, editable=False, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("event", "player"), name="one_entry"),)

    def value(self) -> Entry:
        cells = {name: getattr(self, column) for name, column in ENTRY_COLUMNS.items()}
        cells["absent"] = frozenset(self.absent)
        return Entry(**cells)


SECTION_COLUMNS = [field.name for field in fields(Section)]


class SectionRow(models.Model):
    """An entry names its section, as it does in a file. Renaming the one renames the other."""

    event = models.ForeignKey("book.EventRow", models.CASCADE, related_name="section_rows", editable=False)
    name = models.CharField(max_length=100)
    order = models.PositiveIntegerField(default=0)
    """A player goes to the first that takes them."""
    weakest = RankField(null=True, blank=True)
    strongest = RankField(null=True, blank=True)
    min_rating = models.IntegerField(null=True, blank=True)
    max_rating = models.IntegerField(null=True, blank=True)
    under_age = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ("order", "id")
        constraints = (models.UniqueConstraint(fields=("event", "name"), name="one_section"),)

    def value(self) -> Section:
        return Section(**{name: getattr(self, name) for name in SECTION_COLUMNS})


class SquadRow(models.Model):
    """A team of one event."""

    event = models.ForeignKey(EventRow, models.CASCADE, related_name="squads", editable=False)
    number = models.PositiveIntegerField(editable=False)
    name = models.CharField(max_length=200)
    source = models.ForeignKey(Import, models.PROTECT, null=True, editable=False, related_name="+")

    class Meta:
        ordering = ("number",)
        constraints = (models.UniqueConstraint(fields=("event", "number"), name="one_squad"),)


class SquadSeat(models.Model):
    """A place in a squad, or a board in one of its line-ups."""

    class Kind(models.TextChoices):
        SQUAD = "squad"
        CHOSEN = "chosen"
        """A line-up for a round to come."""
        PLAYED = "played"
        """A line-up as it sat. It outlasts any change to the squad."""

    squad = models.ForeignKey(SquadRow, models.CASCADE, related_name="seats")
    kind = models.CharField(max_length=10, choices=Kind)
    round = models.PositiveIntegerField(default=0)
    board = models.PositiveIntegerField()
    entry = models.ForeignKey(EntryRow, models.CASCADE, null=True, related_name="+")
    """None for an empty board."""
    source = models.ForeignKey(Import, models.PROTECT, null=True, editable=False, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("squad", "kind", "round", "entry"), name="one_squad_seat"),)


class MatchRow(models.Model):
    """What a file says of a match, or of a round off. The games of an event that is paired here say it all."""

    round = models.PositiveIntegerField()
    first = models.ForeignKey(SquadRow, models.CASCADE, related_name="+")
    second = models.ForeignKey(SquadRow, models.CASCADE, null=True, related_name="+")
    awarded = models.CharField(max_length=10, blank=True)
    requested = models.BooleanField(default=False)
    source = models.ForeignKey(Import, models.PROTECT, null=True, editable=False, related_name="+")
