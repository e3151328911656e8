from dataclasses import fields

from django.db import models

from rankbook.club.book.fields import RankField
from rankbook.model.events import Section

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
