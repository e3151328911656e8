"""Ending a person's sessions, on whatever devices they are."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session

from rankbook.club.accounts.models import User


def end_sessions(user: User, *, but: str | None = None) -> None:
    """`but` is the key of one to keep. Django keeps no index by person, so every session is read."""
    for session in list(Session.objects.exclude(pk=but or "")):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
