"""Reasons and figures in the language of the request."""

from contextlib import AbstractContextManager

from django.utils.translation import get_language, override, to_language, to_locale

from rankbook import wording
from rankbook.model.reasons import Note, Reason, Refusal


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
