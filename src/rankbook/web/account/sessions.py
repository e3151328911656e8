"""Beginning a signed-in session, and what each request of one must pass."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib import auth
from django.core.exceptions import ValidationError
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from rankbook.club.accounts.models import User
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.second_factor import is_owed_by
from rankbook.club.accounts.signing_in import check_password, note_device
from rankbook.club.book.club import the_club
from rankbook.club.book.names import search_words
from rankbook.model.reasons import Refusal
from rankbook.web.shell.access import access_of, signed_in
from rankbook.web.shell.addresses import client_address
from rankbook.web.shell.logs import note

LIFETIME = timedelta(days=14)
_TIME_FOR_CODE = timedelta(minutes=10)


def begin_session(request: HttpRequest, user: User) -> None:
    """Django alone would keep the key of somebody who signs in again, and prolong a session whenever it is written."""
    request.session.pop("awaited", None)
    auth.login(request, user)
    request.session.cycle_key()
    request.session.set_expiry(timezone.now() + LIFETIME)
    request.session.clear_expired()
    list_device(request)
    note(request, "signed-in")


def admit(request: HttpRequest, user: User, onward: str) -> HttpResponse:
    """For somebody who has shown their password. With a second factor, they are not signed in before its code."""
    if not user.totp_secret:
        begin_session(request, user)
        return redirect(onward)
    request.session.flush()
    request.session["awaited"] = {"user": user.pk, "password": user.get_session_auth_hash(), "onward": onward}
    request.session.set_expiry(timezone.now() + _TIME_FOR_CODE)
    return redirect("account:code")


def awaited(request: HttpRequest) -> tuple[User, str] | None:
    """Whose code is wanted, and the page that they asked for."""
    if not (waiting := request.session.get("awaited")):
        return None
    user = User.objects.filter(pk=waiting["user"], is_active=True).first()
    return (user, waiting["onward"]) if user and user.get_session_auth_hash() == waiting["password"] else None


def list_device(request: HttpRequest) -> None:
    """Once a day, so that reading writes nothing."""
    key = request.session.session_key or ""
    if request.session.get("listed") != (mark := f"{timezone.now().date()} {key[:8]}"):
        with suppress(DatabaseError):  # a full disk must not stop reading
            note_device(signed_in(request), key, request.headers.get("User-Agent", ""), client_address(request))
            request.session["listed"] = mark


class SignedIn(MiddlewareMixin):
    """Lists the device. Somebody who lacks a second factor that is required gets no page but the one to set it up."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: object) -> HttpResponse | None:
        if not isinstance(access_of(view), Right):
            return None
        list_device(request)
        if not is_owed_by(signed_in(request)) or request.path == (url := reverse("account:set-up-factor")):
            return None
        return HttpResponseClientRedirect(url) if "HX-Request" in request.headers else redirect(url)


# What a password must get past: a new one the rules, and a typed one the throttle.


_OUR_WORDS = "rankbook password chess baduk weiqi club school teacher"
_SHORTEST_WORD = 3
_FEWEST_OWN = 6


def holder_of(request: HttpRequest, username: str, password: str) -> User:
    """`check_password`, with each failure in the log."""
    try:
        return check_password(username, password, client_address(request))
    except Refusal as refusal:
        tried = None
        with suppress(User.DoesNotExist):
            tried = User.objects.get_by_natural_key(username)
        note(request, "throttled" if refusal.reason.key == "accounts.throttled" else "wrong-password", tried)
        raise


def refuse_obvious(password: str, *names: str) -> None:
    """A pupil's first guesses are the teacher's name and the club's, with a year."""
    known = search_words(" ".join((_OUR_WORDS, the_club().name, *names)).replace("@", " "))
    words = sorted({word for word in known if len(word) >= _SHORTEST_WORD}, key=len, reverse=True)
    rest, found = re.subn("|".join(map(re.escape, words)), "", "".join(search_words(password)))
    if found and len(rest) < _FEWEST_OWN:
        raise ValidationError(_("This password is too easy to guess from your name or the club. Add some other words."))
