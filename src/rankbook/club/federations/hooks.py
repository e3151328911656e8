"""What an undo, a player's erasure or their export means for their official ratings."""

from typing import Any

from django.dispatch import receiver

from rankbook.club.book.signals import player_erased, player_exported
from rankbook.club.book.undoing import UNDOERS
from rankbook.club.federations.models import OfficialRating
from rankbook.club.federations.ratings import undo_rating

UNDOERS["federation.audit_rating"] = undo_rating


@receiver(player_erased)
def _erase(ids: list[int], **_: Any) -> None:
    OfficialRating.objects.filter(player__in=ids).delete()


@receiver(player_exported)
def _export(ids: list[int], data: dict[str, Any], **_: Any) -> None:
    data["official_ratings"] = [
        {
            "scale": row.scale,
            "date": row.date.isoformat(),
            "rating": row.rating,
            "rank": row.rank and str(row.rank),
            "number": row.number,
        }
        for row in OfficialRating.objects.filter(player__in=ids).order_by("date", "scale", "id")
    ]
