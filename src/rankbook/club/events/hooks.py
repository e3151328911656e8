"""What a player's erasure and export mean for pairings' reasons, announcements and sign-ups."""

import json
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from rankbook.club.book.models import PlayerRow
from rankbook.club.book.signals import player_erased, player_exported
from rankbook.club.events.models import ManagedEvent, Round, SignUp
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason


@receiver(player_erased)
def _erase(ids: list[int], **_: Any) -> None:
    names = _names(ids)

    def mentions(stored: object) -> bool:
        text = name_key(json.dumps(stored, ensure_ascii=False))
        return any(json.dumps(name, ensure_ascii=False)[1:-1] in text for name in names)

    SignUp.objects.filter(id__in=[row.id for row in _sign_ups(names)]).delete()
    played = Q(event__entries__player__in=ids) | Q(event__games__white__in=ids) | Q(event__games__black__in=ids)
    days = ManagedEvent.objects.filter(
        Q(pk__in=ManagedEvent.objects.filter(played).values("pk")) | Q(event__closed=False)
    )
    for day in days:
        if mentions(day.announcement):
            day.announcement = ""
            day.save()
    for round in Round.objects.filter(day__in=days):
        round.notes = [note for note in round.notes if not mentions(note["figures"])]
        for seat in round.seats:
            if seat["white"] in ids or seat["black"] in ids or mentions(seat["reason"]["figures"]):
                seat["reason"] = Reason("day.reason_erased").to_json()
        round.save()


@receiver(player_exported)
def _export(ids: list[int], data: dict[str, Any], **_: Any) -> None:
    data["sign_ups"] = [
        {
            "event": row.day.event.name,
            "name": row.name,
            "rank": row.rank and str(row.rank),
            "rating": row.rating,
            "school": row.school,
        }
        for row in _sign_ups(_names(ids))
    ]


def _names(ids: list[int]) -> set[str]:
    rows = PlayerRow.objects.filter(id__in=ids)
    return {name_key(name) for row in rows for name in (row.name, row.native_name, *row.aliases) if name}


def _sign_ups(names: set[str]) -> list[SignUp]:
    return [row for row in SignUp.objects.select_related("day__event") if name_key(row.name) in names]
