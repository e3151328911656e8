"""The languages that Rankbook speaks, and how each writes its numbers."""

import re
from functools import lru_cache
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    """In the language itself."""
    decimal: str = "."
    thousands: str = ","
    plural_from_two: bool = False
    """Whether 1.5 of something is still singular."""
    between_sentences: str = " "


LANGUAGES = {
    "en": Language("English"),
    "fr": Language("Français", decimal=",", thousands="\N{NO-BREAK SPACE}", plural_from_two=True),
    "zh_Hans": Language("简体中文", between_sentences=""),
    "zh_Hant": Language("繁體中文", between_sentences=""),
}
NAMES = {code: language.name for code, language in LANGUAGES.items()}


@lru_cache
def supported(code: str) -> str | None:
    """The key of `LANGUAGES` for a code such as fr-CA, zh_CN or zh-HK."""
    first, *rest = re.split("[-_.]", code.lower())
    if first == "zh" and "hans" not in rest and {"hant", "tw", "hk", "mo"} & set(rest):
        return "zh_Hant"
    return next((key for key in LANGUAGES if key.partition("_")[0] == first), None)
