"""What an organiser decides of a season. Its table is worked out from the events whenever it is read."""

from functools import cache
from typing import TYPE_CHECKING

from django.db import models

from rankbook.club.book.models import EventRow
from rankbook.tournament.prizes import Prize

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@cache
def prize_lists() -> "TypeAdapter[list[Prize]]":
    from pydantic import TypeAdapter

    return TypeAdapter(list[Prize])


class SeasonPlan(models.Model):
    name = models.CharField(max_length=300)
    event_ids = models.JSONField(default=list, blank=True)
    """A column, so that one entry of the log undoes a whole change. An event that is gone is passed over."""
    points = models.JSONField(default=list, blank=True)
    """For first place, second and so on. With none, the scores are added up."""
    best = models.PositiveIntegerField(null=True, blank=True)
    stored_prizes = models.JSONField(default=list, blank=True)
    one_prize = models.BooleanField(default=False, blank=True)
    removed = models.BooleanField(default=False, blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def prizes(self) -> list[Prize]:
        return prize_lists().validate_python(self.stored_prizes)

    def events(self) -> list[EventRow]:
        """The earliest first."""
        rows = EventRow.objects.filter(id__in=self.event_ids)
        return list(rows.order_by(models.F("first_day").asc(nulls_last=True), "id"))
