"""Reasons, notes and refusals put into words, in the reader's language, through standard gettext."""

import gettext
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TypeAlias

from rankbook.model.reasons import Figure, Note, Place, Reason, Refusal
from rankbook.wording.languages import LANGUAGES, Language, supported
from rankbook.wording.messages import N_, Message, Plural

_LOCALE = Path(__file__).parent / "locale"
_SPOKEN: ContextVar[str | None] = ContextVar("language", default=None)
_Words: TypeAlias = Mapping[str, Message] | None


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


def say(what: Reason | Note | Refusal, language: str | None = None, instead: _Words = None) -> str:
    """The words for a reason, for a note with its place, or for a refusal with each problem on its own line.

    `instead` has other words than the catalogue's for some keys.
    """
    language = language or spoken()
    if isinstance(what, Refusal):
        return "\n".join(say(problem, language, instead) for problem in what.problems)
    if isinstance(what, Note):
        words = say(what.reason, language, instead)
        if not what.place:
            return words
        return translate(N_("{place}: {text}"), language).format(place=say(_where(what.place), language), text=words)
    if what.key == "common.sentences" and isinstance(parts := what.figures["parts"], tuple):
        return _customs(language).between_sentences.join(f"{_show(part, language, instead)}" for part in parts)
    if what.key == "common.term":  # its text was marked with `N_`, or with a context
        if context := what.figures.get("context"):
            return _translations(language).pgettext(str(context), str(what.figures["text"]))
        return translate(str(what.figures["text"]), language)
    shown = {name: _show(figure, language, instead) for name, figure in what.figures.items()}
    return _template(what, language, instead).format_map(shown)


def translate(text: str, language: str = "en") -> str:
    """Text that was marked with `N_`."""
    return _translations(language).gettext(text)


def message(key: str) -> Message:
    subject, _, name = key.partition(".")
    found: Message = import_module(f"rankbook.wording.catalog.{subject}").MESSAGES[name]
    return found


@cache
def _translations(language: str) -> gettext.NullTranslations:
    return gettext.translation("django", _LOCALE, [supported(language) or "en"], fallback=True)


def _customs(language: str) -> Language:
    return LANGUAGES[supported(language) or "en"]


def _template(reason: Reason, language: str, instead: _Words) -> str:
    found = (instead or {}).get(reason.key) or message(reason.key)
    if not isinstance(found, Plural):
        return translate(found, language)
    figure = reason.figures[found.figure]
    if isinstance(figure, int | float) and (figure % 1 == 0 or _customs(language).plural_from_two):
        count = int(figure)
    else:
        count = len(figure) if isinstance(figure, tuple) else 2
    return _translations(language).ngettext(found.one, found.other, count)


def _where(place: Place) -> Reason:
    file = Reason("common.sheet", file=place.file, sheet=place.sheet) if place.sheet else place.file
    return Reason("common.line", file=file, line=place.line) if place.line else Reason("common.text", text=file)


class _Number(NamedTuple):
    """Prints with at most two decimals and no trailing zeros, unless the sentence asks for a format: `{most:,}`."""

    value: float
    customs: Language

    def __format__(self, spec: str) -> str:
        plain = isinstance(self.value, float) and spec in ("", "+")
        text = f"{round(self.value, 2) + 0:{spec}.12g}" if plain else format(self.value, spec)
        return text.replace(",", self.customs.thousands).replace(".", self.customs.decimal)


def _show(figure: Figure, language: str, instead: _Words) -> object:
    if isinstance(figure, Reason):
        return say(figure, language, instead)
    if isinstance(figure, tuple):
        *first, last = [f"{_show(part, language, instead)}" for part in figure] or [""]
        start = translate(N_(", "), language).join(first)
        return translate(N_("{first} and {last}"), language).format(first=start, last=last) if first else last
    if isinstance(figure, datetime):
        return figure.isoformat(" ", "seconds" if figure.second else "minutes")
    if isinstance(figure, date):
        return figure.isoformat()
    return _Number(figure, _customs(language)) if isinstance(figure, int | float) else str(figure)
