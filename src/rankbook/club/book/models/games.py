from typing import Any

from django.core.validators import MaxValueValidator
from django.db import models

from rankbook.club.book import positions
from rankbook.club.book.fields import RankField
from rankbook.club.book.models.club import Import
from rankbook.club.book.models.events import EventRow
from rankbook.club.book.models.players import PlayerRow
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import NOBODY

GAME_COLUMNS = {name: f"{name}_id" if name in ("white", "black", "event") else name for name in Game._fields}
"""The column that holds each field of `Game`."""


class GameRow(models.Model):
    """As it now stands: the audit log has what it was. Its players may since have been merged into others."""

    id = models.BigIntegerField(primary_key=True)
    """From `Club.last_game`, so that `position` is known before the row is written."""
    white = models.ForeignKey(PlayerRow, models.PROTECT, related_name="+")
    black = models.ForeignKey(PlayerRow, models.PROTECT, null=True, blank=True, related_name="+")
    result = models.CharField(max_length=10, choices=[(result.value, result.value) for result in Result])
    date = models.DateField()
    time = models.TimeField(null=True, blank=True)
    event = models.ForeignKey(EventRow, models.PROTECT, related_name="games")
    round = models.PositiveIntegerField(null=True, blank=True, validators=[MaxValueValidator(positions.LAST_ROUND)])
    table = models.IntegerField(null=True, blank=True)
    handicap = models.PositiveIntegerField(null=True, blank=True)
    komi = models.FloatField(null=True, blank=True)
    size = models.PositiveIntegerField(null=True, blank=True)
    moves = models.PositiveIntegerField(null=True, blank=True)
    time_control = models.CharField(max_length=300, blank=True)
    kind = models.CharField(max_length=10, blank=True, choices=[(kind.value, kind.value) for kind in Kind])
    white_rank = RankField(null=True, blank=True)
    black_rank = RankField(null=True, blank=True)
    colours_known = models.BooleanField(default=True)
    requested = models.BooleanField(default=False)
    void = models.BooleanField(default=False)
    """Struck out: it counts nowhere, and is not exported."""

    position = models.CharField(max_length=40, editable=False)
    original = models.JSONField(null=True, editable=False)
    """The first value of each field that stands corrected, by which a file imported again still finds the game."""
    key = models.CharField(max_length=64, null=True, editable=False)
    """The digest of the caller's idempotency key."""
    request = models.CharField(max_length=64, null=True, editable=False)
    """The digest of what was asked under that key."""
    source = models.ForeignKey(Import, models.PROTECT, null=True, editable=False, related_name="+")

    class Meta:
        indexes = (
            models.Index(fields=["position"], name="play_order"),
            models.Index(fields=["event", "round"], condition=models.Q(round__isnull=False), name="by_round"),
        )
        constraints = (models.UniqueConstraint(fields=["key"], condition=models.Q(key__isnull=False), name="one_key"),)

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.place()
        super().save(*args, **kwargs)

    def place(self) -> None:
        """Play order goes by the second, and so does the time that is kept."""
        self.time = self.time and self.time.replace(microsecond=0)
        self.position = positions.within(positions.of_round(self.date, self.time, self.event_id, self.round), self.id)

    def value(self) -> Game:
        cells = {name: getattr(self, column) for name, column in GAME_COLUMNS.items()}
        cells.update(black=self.black_id or NOBODY, result=Result(self.result), kind=Kind(self.kind))
        return Game(**cells)
