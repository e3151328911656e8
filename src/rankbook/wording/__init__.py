"""Reasons, notes and refusals put into words, in the reader's language, through standard gettext."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rankbook.model.reasons import Figure, Note, Place, Reason, Refusal
from rankbook.wording import languages
from rankbook.wording.catalog import messages_of
from rankbook.wording.languages import customs, supported
from rankbook.wording.messages import N_, Message, Plural, WithRemedy, Words

_LOCALE = Path(__file__).parent / "locale"
_SPOKEN: ContextVar[str | None] = ContextVar("language", default=None)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Makes it the language of whatever is said without naming one."""
    token = _SPOKEN.set(language)
    try:
        yield
    finally:
        _SPOKEN.reset(token)


def spoken(otherwise: str = "en") -> str:
    return _SPOKEN.get() or otherwise


def say(what: Reason | Note | Refusal, language: str | None = None, *, on_page: bool = False) -> str:
    """The words for a reason, for a note with its place, or for a refusal with each problem on its own line.

    A remedy is the command line's, unless the reader is `on_page`.
    """
    language = language or spoken()
    if isinstance(what, Refusal):
        return "\n".join(say(problem, language, on_page=on_page) for problem in what.problems)
    if isinstance(what, Note):
        words = say(what.reason, language, on_page=on_page)
        if not what.place:
            return words
        return translate(N_("{place}: {text}"), language).format(place=say(_where(what.place), language), text=words)
    if what.key == "common.sentences" and isinstance(parts := what.figures["parts"], tuple):
        return customs(language).between_sentences.join(f"{_show(part, language, on_page)}" for part in parts)
    if what.key == "common.term":  # its text was marked with `N_`, or with a context
        if context := what.figures.get("context"):
            return _translations(language).pgettext(str(context), str(what.figures["text"]))
        return translate(str(what.figures["text"]), language)
    if what.key == "common.long_date" and isinstance(day := what.figures["day"], date):
        return languages.write_date(day, language, in_full=True)
    shown = {name: _show(figure, language, on_page) for name, figure in what.figures.items()}
    return _template(what, language, on_page).format_map(shown)


def translate(text: str, language: str = "en") -> str:
    """Text that was marked with `N_`."""
    return _translations(language).gettext(text)


def message(key: str) -> Message:
    subject, _, name = key.partition(".")
    return messages_of(subject)[name]


@cache
def _translations(language: str) -> gettext.NullTranslations:
    return gettext.translation("django", _LOCALE, [supported(language) or "en"], fallback=True)


def _template(reason: Reason, language: str, on_page: bool) -> str:
    found = message(reason.key)
    if not isinstance(found, WithRemedy):
        return _form(found, reason, language)
    parts = (found.cause, found.page if on_page else found.command)
    return customs(language).between_sentences.join(_form(part, reason, language) for part in parts if part)


def _form(words: Words, reason: Reason, language: str) -> str:
    if not isinstance(words, Plural):
        return translate(words, language)
    figure = reason.figures[words.figure]
    if isinstance(figure, int | float) and (figure % 1 == 0 or customs(language).plural_from_two):
        count = int(figure)
    else:
        count = len(figure) if isinstance(figure, tuple) else 2
    return _translations(language).ngettext(words.one, words.other, count)


def _where(place: Place) -> Reason:
    file = Reason("common.sheet", file=place.file, sheet=place.sheet) if place.sheet else place.file
    return Reason("common.line", file=file, line=place.line) if place.line else Reason("common.text", text=file)


class _Number(NamedTuple):
    """Prints with at most two decimals and no trailing zeros, unless the sentence asks for a format: `{most:,}`."""

    value: float
    language: str

    def __format__(self, spec: str) -> str:
        if isinstance(self.value, float) and spec in ("", "+"):
            return languages.write_number(round(self.value, 2) + 0, f"{spec}.12g", self.language)
        return languages.write_number(self.value, spec, self.language)


def _show(figure: Figure, language: str, on_page: bool) -> object:
    if isinstance(figure, Reason):
        return say(figure, language, on_page=on_page)
    if isinstance(figure, tuple):
        return languages.write_list([f"{_show(part, language, on_page)}" for part in figure], language)
    if isinstance(figure, date):
        return _when(figure, language)
    return _Number(figure, language) if isinstance(figure, int | float) else str(figure)


def _when(when: date, language: str) -> str:
    """Programs are given the English, so that keeps to ISO 8601."""
    if not isinstance(when, datetime):
        return when.isoformat() if languages.is_english(language) else languages.write_date(when, language)
    if languages.is_english(language):
        return when.isoformat(" ", "seconds" if when.second else "minutes")
    return languages.write_moment(when, language, seconds=bool(when.second))
