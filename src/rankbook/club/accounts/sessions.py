"""The devices on which a person is signed in, and ending their sessions."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from rankbook.club.accounts.models import Device, User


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
