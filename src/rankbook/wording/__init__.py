"""Reasons, notes and refusals put into words, in the reader's language, through standard gettext."""

import gettext
from datetime import date, datetime
from functools import cache
from importlib import import_module
from pathlib import Path

from rankbook.model.reasons import Figure, Note, Place, Reason, Refusal
from rankbook.wording.messages import N_, Message, Plural

_LOCALE = Path(__file__).parent / "locale"


def say(what: Reason | Note | Refusal, language: str = "en") -> str:
    """The words for a reason, for a note with its place, or for a refusal with each problem on its own line."""
    if isinstance(what, Refusal):
        return "\n".join(say(problem, language) for problem in what.problems)
    if isinstance(what, Note):
        words = say(what.reason, language)
        return f"{say(_where(what.place), language)}: {words}" if what.place else words
    if what.key == "common.sentences" and isinstance(parts := what.figures["parts"], tuple):
        return " ".join(str(_show(part, language)) for part in parts)
    if what.key == "common.term":  # its text was marked with `N_`
        return translate(str(what.figures["text"]), language)
    shown = {name: _show(figure, language) for name, figure in what.figures.items()}
    return _template(what, language).format_map(shown)


def translate(text: str, language: str = "en") -> str:
    """Text that was marked with `N_`."""
    return _translations(language).gettext(text)


def message(key: str) -> Message:
    subject, _, name = key.partition(".")
    found: Message = import_module(f"rankbook.wording.catalog.{subject}").MESSAGES[name]
    return found


@cache
def _translations(language: str) -> gettext.NullTranslations:
    return gettext.translation("django", _LOCALE, [language], fallback=True)


def _template(reason: Reason, language: str) -> str:
    found = message(reason.key)
    if not isinstance(found, Plural):
        return translate(found, language)
    figure = reason.figures[found.figure]
    count = len(figure) if isinstance(figure, tuple) else 1 if figure == 1 else 0 if figure == 0 else 2
    return _translations(language).ngettext(found.one, found.other, figure if isinstance(figure, int) else count)


def _where(place: Place) -> Reason:
    file = Reason("common.sheet", file=place.file, sheet=place.sheet) if place.sheet else place.file
    return Reason("common.line", file=file, line=place.line) if place.line else Reason("common.text", text=file)


class _Number(float):
    """Prints with at most two decimals and no trailing zeros, unless the sentence asks for a format: `{change:+}`."""

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec not in ("", "+") else f"{round(self, 2) + 0:{spec}.12g}"


def _show(figure: Figure, language: str) -> object:
    if isinstance(figure, Reason):
        return say(figure, language)
    if isinstance(figure, tuple):
        *first, last = [f"{_show(part, language)}" for part in figure] or [""]
        start = translate(N_(", "), language).join(first)
        return translate(N_("{first} and {last}"), language).format(first=start, last=last) if first else last
    if isinstance(figure, datetime):
        return figure.isoformat(" ", "seconds" if figure.second else "minutes")
    if isinstance(figure, date):
        return figure.isoformat()
    if isinstance(figure, float):
        return _Number(figure)
    return figure if isinstance(figure, int) else str(figure)
