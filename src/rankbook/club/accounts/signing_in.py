"""Checking a password, no more often than a forgetful person needs."""

import math
from datetime import timedelta

from django.contrib.auth import authenticate
from django.db import transaction
from django.utils import timezone

from rankbook.club.accounts.hashing import digest
from rankbook.club.accounts.models import Attempt, User
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, Refusal

WINDOW = timedelta(minutes=15)
# The tight limit is for one account from one address, so that a prankster's phone does not lock the teacher out.
MOST_FOR_BOTH = 5
MOST_FOR_EITHER = 50


def check_password(username: str, password: str, address: str) -> User:
    """The person with this name and password. The refusal does not say which of the two was wrong."""
    keys = {"account": _account_key(username), "address": digest(address)}
    if minutes := count_attempt(keys):
        raise Refusal(Reason("accounts.throttled", count=minutes))
    user = authenticate(username=username, password=password)
    if not isinstance(user, User):
        raise Refusal(Reason("accounts.wrong_password"))
    Attempt.objects.filter(**keys).delete()
    return user


def forget_attempts(user: User) -> None:
    Attempt.objects.filter(account=_account_key(user.username)).delete()


def _account_key(username: str) -> str:
    return digest(name_key(username))


@transaction.atomic
def count_attempt(keys: dict[str, str]) -> int:
    """Gives the minutes to wait, or 0. Call it before the check, so that attempts side by side cannot all slip in."""
    now = timezone.now()
    Attempt.objects.filter(time__lte=now - WINDOW).delete()
    limits = [(keys, MOST_FOR_BOTH), *(({name: key}, MOST_FOR_EITHER) for name, key in keys.items())]
    for match, most in limits:
        if oldest := Attempt.objects.filter(**match).order_by("-time")[most - 1 : most].first():
            return math.ceil((oldest.time + WINDOW - now).total_seconds() / 60)
    Attempt.objects.create(time=now, **keys)
    return 0
