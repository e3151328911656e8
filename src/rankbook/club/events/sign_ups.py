"""Families ask to play through a link, and an organiser approves."""

from collections.abc import Collection
from enum import StrEnum
from typing import TypedDict, Unpack

from rankbook.club.book.fields import revise
from rankbook.club.book.households import add_guardian
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.events.models import ManagedEvent, SignUp
from rankbook.club.events.state import EventState
from rankbook.club.publishing.site import set_unlisted
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal

MOST_WAITING = 500
_FAMILY = Actor("sign-up link")


class Question(StrEnum):
    """What an organiser may ask, besides the name, the strength and the school."""

    GUARDIAN = "guardian"
    BORN = "born"
    CERTIFICATE = "certificate"
    FEDERATION = "federation"
    CONSENT = "consent"


class Answers(TypedDict, total=False):
    rank: Rank | None
    rating: float | None
    school: str
    born: str
    certificate: Rank | None
    egf_pin: str
    aga_id: str
    fide_id: str
    guardian_name: str
    guardian_phone: str
    guardian_email: str
    may_be_named: bool | None


def questions(state: EventState) -> set[Question]:
    """Those chosen, and the year of birth wherever a section has an age limit."""
    by_age = any(section.under_age for section in state.tournament.event.sections)
    return {it for it in Question if it in state.day.sign_up_asks or (by_age and it is Question.BORN)}


def sign_up(event: EventId, name: str, **answers: Unpack[Answers]) -> None:
    """The same request again is kept once."""
    with operation(_FAMILY):
        day = find(ManagedEvent, event)
        if day.closed or not day.signing_up:
            raise Refusal(Reason("day.sign_up_closed"))
        revise(row := SignUp(day=day), {"name": name, **answers})
        waiting = list(day.sign_ups.all())
        if len(waiting) >= MOST_WAITING:
            raise Refusal(Reason("day.sign_up_full"))
        if _request(row) not in map(_request, waiting):
            row.save()


def settle(actor: Actor, row: SignUp, player: PlayerId) -> None:
    """Ends an approved sign-up. Its guardian joins the household, and a wish not to be named is kept.

    A yes puts nobody back on the public pages whom the club has taken off them.
    """
    with operation(actor):
        if row.guardian_name:
            add_guardian(actor, player, name=row.guardian_name, phone=row.guardian_phone, email=row.guardian_email)
        if row.may_be_named is False:
            set_unlisted(actor, player, True)
        row.delete()


def decline(actor: Actor, event: EventId, sign_ups: Collection[int]) -> None:
    with operation(actor) as op:
        if count := SignUp.objects.filter(day=event, id__in=sign_ups).delete()[0]:
            op.log(Reason("day.audit_declined", event=event, count=count), event)


def _request(row: SignUp) -> tuple[object, ...]:
    answers = (getattr(row, name) for name in Answers.__annotations__)
    return name_key(row.name), *(name_key(answer) if isinstance(answer, str) else answer for answer in answers)
