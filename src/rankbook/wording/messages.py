"""How the catalogue marks its sentences for translation."""

from typing import NamedTuple, TypeAlias


def N_(text: str) -> str:
    """Marks text for gettext's extractor. It is translated when it is said."""
    return text


class Plural(NamedTuple):
    """A sentence whose form follows the figure named `count`. A list counts its members."""

    one: str
    other: str
    figure: str = "count"


Words: TypeAlias = str | Plural


class WithRemedy(NamedTuple):
    """A cause, and what to do about it where that depends on the reader's door. Each part is whole sentences."""

    cause: Words = ""
    command: Words = ""
    """For the command line and Python: it may name a flag, a command or a file's column."""
    page: Words = ""
    """For the pages and the API."""


Message: TypeAlias = Words | WithRemedy
