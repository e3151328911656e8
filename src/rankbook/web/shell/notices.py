"""Notes and refusals, shown on the page that comes next."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.web.shell.words import say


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
