from django.db import models

from rankbook.club.book.models.club import Import
from rankbook.club.book.models.events import EntryRow, EventRow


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
