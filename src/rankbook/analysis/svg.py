"""What the plots share."""

from collections.abc import Iterable
from html import escape

from rankbook.model.reasons import Reason
from rankbook.wording import say

# Okabe and Ito's colours, which the colour-blind can tell apart. The dashes do the same in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("none", "8 4", "2 3", "10 3 2 3")


def picture(width: int, height: int, title: str, parts: Iterable[str]) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        'role="img" font-family="sans-serif" font-size="14" text-anchor="middle">',
        f"<title>{title}</title>",
        f'<rect width="{width}" height="{height}" fill="white"/>',
        *parts,
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def colour_of(series: int) -> str:
    return _COLOURS[series % len(_COLOURS)]


def stroke_of(series: int) -> str:
    """The attributes of a line."""
    dashes = _DASHES[series % len(_DASHES)]
    return f'fill="none" stroke="{colour_of(series)}" stroke-width="2" stroke-dasharray="{dashes}"'


def words(reason: Reason, language: str) -> str:
    return escape("".join(filter(str.isprintable, say(reason, language))))
