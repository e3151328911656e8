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


Message: TypeAlias = str | Plural
