"""What a password must get past: a new one the rules, and a typed one the throttle."""

import re
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from rankbook.club.accounts.models import User
from rankbook.club.accounts.signing_in import check_password
from rankbook.club.book.club import the_club
from rankbook.club.book.names import search_words
from rankbook.model.reasons import Refusal
from rankbook.web.shell.addresses import client_address
from rankbook.web.shell.logs import note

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
