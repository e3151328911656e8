"""Families ask to play through a link, and an organiser approves."""

from collections.abc import Collection
from typing import Any

from rankbook.club.book.fields import revise
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.events.entries import add_list
from rankbook.club.events.models import ManagedEvent, SignUp
from rankbook.club.events.state import running
from rankbook.model.games import EventId
from rankbook.model.players import Player, name_key
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record

MOST_WAITING = 500
_FAMILY = Actor("sign-up link")


def sign_up(event: EventId, name: str, **details: Any) -> None:
    """`details`: `rank`, `rating` and `school`. The same request again is kept once."""
    with operation(_FAMILY):
        day = find(ManagedEvent, event)
        if day.closed or not day.signing_up:
            raise Refusal(Reason("day.sign_up_closed"))
        revise(row := SignUp(day=day), {"name": name, **details})
        waiting = list(day.sign_ups.all())
        if len(waiting) >= MOST_WAITING:
            raise Refusal(Reason("day.sign_up_full"))
        if _request(row) not in map(_request, waiting):
            row.save()


def approve(actor: Actor, event: EventId, sign_ups: Collection[int]) -> list[Reason]:
    """A name that the club has is taken for that player. Returns what was done."""
    with running(actor, event) as (_, progress):
        rows = progress.day.sign_ups.filter(id__in=sign_ups)
        people = {
            row.name.casefold(): Player(row.name, rank=row.rank, rating=row.rating, club=row.school) for row in rows
        }
        rows.delete()
        return add_list(actor, event, Record(dict(enumerate(people.values()))), [_FAMILY.label])


def decline(actor: Actor, event: EventId, sign_ups: Collection[int]) -> None:
    with operation(actor) as op:
        if count := SignUp.objects.filter(day=event, id__in=sign_ups).delete()[0]:
            op.log(Reason("day.audit_declined", event=event, count=count), event)


def _request(row: SignUp) -> tuple[object, ...]:
    return name_key(row.name), row.rank, row.rating, name_key(row.school)
