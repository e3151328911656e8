"""Doing a request once, however often it is sent."""

import json
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from rankbook.club.accounts.models import Token
from rankbook.club.accounts.tokens import digest
from rankbook.club.book.mentions import Mentions
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.signals import player_erased
from rankbook.club.idempotency.models import KeptAnswer
from rankbook.model.reasons import Reason, Refusal

_KEPT_FOR = timedelta(days=7)


def once(token: Token, key: str, request: str, act: Callable[[], tuple[int, str]]) -> tuple[int, str]:
    """The status and JSON that `act` gives, or gave before under this key.

    The answer commits with the change, so no crash can part them. A refusal leaves none, and may be tried again.
    """
    key, request = digest(f"{token.pk} {key}"), digest(request)
    with operation(Actor(token.name, is_program=True)):
        KeptAnswer.objects.filter(time__lt=timezone.now() - _KEPT_FOR).delete()
        if earlier := KeptAnswer.objects.filter(key=key).first():
            if earlier.request != request:
                raise Refusal(Reason("api.key_reused"))
            if earlier.body is None:
                raise Refusal(Reason("api.answer_erased"))
            return earlier.status, earlier.body
        status, body = act()
        if status < HTTPStatus.MULTIPLE_CHOICES:
            KeptAnswer.objects.create(key=key, request=request, status=status, body=body)
        return status, body


def is_first(form: str) -> bool:
    """Whether a form, given with all that was sent, is new. Call it inside the operation that acts on it."""
    KeptAnswer.objects.filter(time__lt=timezone.now() - _KEPT_FOR).delete()
    kept = {"request": "", "status": HTTPStatus.FOUND, "body": None}
    return KeptAnswer.objects.get_or_create(key=digest(f"form {form}"), defaults=kept)[1]


@receiver(player_erased)
def _erase(ids: list[int], **_: Any) -> None:
    """The database finds the letters of a name, and `Mentions` whether they are the name."""
    mentions = Mentions.of(ids)
    for row in PlayerRow.objects.filter(id__in=ids):
        for name in (row.name, *row.aliases):
            for answer in KeptAnswer.objects.filter(body__icontains=json.dumps(name)[1:-1]):
                if mentions.within(json.loads(answer.body or "null")):
                    KeptAnswer.objects.filter(pk=answer.pk).update(body=None)
