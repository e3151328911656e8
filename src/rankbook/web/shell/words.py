"""Reasons, labels and notices in the language of the request."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import get_language, override, to_language, to_locale
from django.utils.translation import gettext_lazy as _

from rankbook import wording
from rankbook.club.book.models import EventRow
from rankbook.model.events import Sport
from rankbook.model.games import Result
from rankbook.model.reasons import Note, Reason, Refusal

# Reasons and figures in the language of the request.


def language() -> str:
    return to_locale(get_language() or "en")


def say(what: Reason | Note | Refusal) -> str:
    return wording.say(what, language(), on_page=True)


def written_in(code: str) -> AbstractContextManager[None]:
    """For pages that are read by somebody other than the person who asks for them."""
    return override(to_language(code))


def translate(text: str) -> str:
    """Text that a lower package marked with `N_`."""
    return wording.translate(text, language())


# What pages call the games and the results.


SPORTS = {Sport.GO: _("Go"), Sport.CHESS: _("Chess")}


RESULTS: dict[str, Any] = {
    Result.WHITE_WINS: _("White won"),
    Result.DRAW: _("Draw"),
    Result.BLACK_WINS: _("Black won"),
    Result.WHITE_BY_FORFEIT: _("White won by forfeit"),
    Result.BLACK_BY_FORFEIT: _("Black won by forfeit"),
    Result.BOTH_LOSE: _("Both lost"),
    Result.BOTH_WIN: _("Both won"),
    Result.UNFINISHED: _("No result yet"),
    Result.BYE: _("Bye"),
    Result.HALF_BYE: _("Half-point bye"),
    Result.ABSENT: _("Absent"),
}


def sport_of(event: EventRow) -> object:
    return SPORTS[Sport(event.sport)] if event.sport else ""


# Notes and refusals, shown on the page that comes next.


def tell(request: HttpRequest, level: int, notes: Iterable[Reason | Note]) -> None:
    if lines := [say(note) for note in notes]:
        messages.add_message(request, level, "\n".join(lines[:20]))


@contextmanager
def refusals_told(request: HttpRequest) -> Iterator[None]:
    """For a button without a form."""
    try:
        yield
    except Refusal as refusal:
        tell(request, messages.ERROR, refusal.problems)
