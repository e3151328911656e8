"""The languages that Rankbook speaks, and how each writes dates, numbers and lists.

Babel knows the customs. It is imported on use, so that a small command that needs none of them starts without it.
"""

import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from babel import Locale


class Language(NamedTuple):
    name: str
    """In the language itself."""
    locale: str
    """Whose customs it follows."""
    plural_from_two: bool = False
    """Whether 1.5 of something is still singular."""
    between_sentences: str = " "
    first_of_month: str = "long"
    """Babel's format for that day, when it is written in full."""


LANGUAGES = {
    "en": Language("English", "en_GB"),
    "fr": Language("Français", "fr", plural_from_two=True, first_of_month="d'er' MMMM y"),
    "zh_Hans": Language("简体中文", "zh_Hans", between_sentences=""),
    "zh_Hant": Language("繁體中文", "zh_Hant", between_sentences=""),
}
NAMES = {code: language.name for code, language in LANGUAGES.items()}


@lru_cache
def supported(code: str) -> str | None:
    """The key of `LANGUAGES` for a code such as fr-CA, zh_CN or zh-HK."""
    first, *rest = re.split("[-_.]", code.lower())
    if first == "zh" and "hans" not in rest and {"hant", "tw", "hk", "mo"} & set(rest):
        return "zh_Hant"
    return next((key for key in LANGUAGES if key.partition("_")[0] == first), None)


def customs(language: str) -> Language:
    """English stands in for a language that Rankbook does not speak."""
    return LANGUAGES[supported(language) or "en"]


def is_english(language: str) -> bool:
    return customs(language) is LANGUAGES["en"]


@lru_cache(maxsize=4096)
def write_date(day: date, language: str, *, in_full: bool = False) -> str:
    """5 Mar 2025, or 5 March 2025."""
    from babel.dates import format_date

    long = customs(language).first_of_month if day.day == 1 else "long"
    return format_date(day, long if in_full else "medium", _locale(language))


def write_part(day: date, skeleton: str, language: str) -> str:
    """The parts that a CLDR skeleton names, in the language's order: "MMMd" gives 5 Mar."""
    from babel.dates import format_skeleton

    return format_skeleton(skeleton, day, locale=_locale(language))


def write_moment(moment: datetime, language: str, *, seconds: bool = False) -> str:
    """5 Mar 2025, 14:30, by the moment's own clock."""
    clock = write_part(moment.replace(tzinfo=None), "Hms" if seconds else "Hm", language)
    both: str = _locale(language).datetime_formats["medium"]
    return both.format(clock, write_date(moment.date(), language))


def write_number(value: float, spec: str, language: str) -> str:
    """Rounded as Python's `format` does it, so that every language shows the same digits."""
    text = format(value, spec)
    return text if is_english(language) else text.translate(_separators(language))


def write_list(parts: Sequence[str], language: str) -> str:
    """Ann, Bo and Cy."""
    if len(parts) < 2:
        return "".join(parts)
    from babel.lists import format_list

    return format_list(parts, locale=_locale(language))


@lru_cache
def _locale(language: str) -> "Locale":
    from babel import Locale

    return Locale.parse(customs(language).locale)


@lru_cache
def _separators(language: str) -> dict[int, str]:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord("."): get_decimal_symbol(_locale(language)), ord(","): get_group_symbol(_locale(language))}
