"""Checking a password, no more often than a forgetful person needs."""

import math
from datetime import timedelta

from django.contrib.auth import SESSION_KEY, authenticate
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from rankbook.club.accounts.models import Attempt, Device, User
from rankbook.club.accounts.tokens import digest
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


# The devices on which a person is signed in, and ending their sessions.


def note_device(user: User, session_key: str, agent: str, address: str) -> None:
    agent = "".join(filter(str.isprintable, agent[:500]))
    seen = {"user": user, "agent": agent, "address": address[:64], "last_used": timezone.now()}
    Device.objects.update_or_create(session_id=session_key, defaults=seen)


def devices_of(user: User) -> QuerySet[Device]:
    """The one last used comes first."""
    return user.devices.filter(session__expire_date__gt=timezone.now()).order_by("-last_used")


def end_session(user: User, device: int) -> None:
    Session.objects.filter(device__user=user, device__id=device).delete()


def end_sessions(user: User, *, but: str | None = None) -> None:
    """`but` is the key of one to keep. A session that has not been used since an upgrade has no device, and is read."""
    others = Session.objects.exclude(pk=but or "")
    others.filter(device__user=user).delete()
    for session in list(others.filter(device=None)):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
