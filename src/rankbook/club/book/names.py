"""Names as they are searched, in addresses, and as the public sees them."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from django.utils.text import slugify

from rankbook.model.players import name_key

# Letters whose stroke or ligature Unicode does not take apart.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "'": "", "’": ""}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[-–,.;:()·・\0]")


def search_words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", name_key(text))).translate(_PLAIN)
    return _PUNCTUATION.sub(" ", unicodedata.normalize("NFC", bare)).split()


def discreet_name(name: str, given: str, family: str) -> str:
    """The given name and an initial. A Chinese, Japanese or Korean name keeps only its first character."""
    if not (given and family):
        family, comma, given = (part.strip() for part in name.partition(","))
        if not (comma and given):
            given, *rest = name.split() or [""]
            family = rest[-1] if rest else ""
    if given and unicodedata.east_asian_width(given[0]) == "W":
        return f"{name[0]}○○"
    return f"{given} {family[0].upper()}." if family else given


def free_slug(name: str, fallback: str, taken: Container[str]) -> str:
    """A name for addresses, numbered if need be."""
    stem = slugify(name)[:50] or fallback
    return next(slug for n in count(1) if (slug := stem if n == 1 else f"{stem}-{n}") not in taken)
