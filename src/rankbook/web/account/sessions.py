"""Beginning a signed-in session."""

from datetime import timedelta

from django.contrib import auth
from django.http import HttpRequest
from django.utils import timezone

from rankbook.club.accounts.models import User
from rankbook.web.shell.logs import note

LIFETIME = timedelta(days=14)


def begin_session(request: HttpRequest, user: User) -> None:
    """Django alone would keep the key of somebody who signs in again, and prolong a session whenever it is written."""
    auth.login(request, user)
    request.session.cycle_key()
    request.session.set_expiry(timezone.now() + LIFETIME)
    request.session.clear_expired()
    note(request, "signed-in")
