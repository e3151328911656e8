"""Names as they are searched, in addresses, and as the public sees them."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple

from django.utils.text import slugify

from rankbook.model.players import name_key

# Letters whose stroke or ligature Unicode does not take apart.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "'": "", "’": ""}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[-–,.;:()·・\0]")
EAST_ASIAN = "[\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff]"
"""A pattern for one Chinese, Japanese or Korean character."""
_NATIVE = re.compile(f"{EAST_ASIAN}+")
_PADDING = re.compile(f"(?<={EAST_ASIAN}) (?={EAST_ASIAN})")
_REMARK = re.compile(r"[(\[{【][^)\]}】]*[)\]}】]?| [-–—] .*")
_AFTER_A_NAME = re.compile(r"(?i)(jr|sr|ii|iii|gr|grade|class|classe|year|yr|age)\.?")
_DIGIT = re.compile(r"\d")
_GLUED_RANK = re.compile(r"(?<=[^\W\d]{2})\d\S*")
"""As in “Annie10k”, by which a pairing program's user tells namesakes apart."""
_WHOLE_WORD = 4
"""Letters. A word of no more is taken for a given name alone."""
NAMES_REMEMBERED = 2**14
"""Each public or family page works out every player's short name, to keep full ones out of the names of events."""


def search_words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", name_key(text))).translate(_PLAIN)
    return _PUNCTUATION.sub(" ", unicodedata.normalize("NFC", bare)).split()


def spelling_key(name: str) -> str:
    """`name_key`, except that a Chinese, Japanese or Korean name is the same with a space or without."""
    return name_key(name) if name.isascii() else _PADDING.sub("", name_key(name))


class NameParts(NamedTuple):
    given: str
    family: str
    native: str
    """In Chinese, Japanese or Korean script, which is not taken apart."""


def split_name(name: str) -> NameParts:
    """A name that was typed whole, given name first unless a comma says otherwise. Remarks on it are left out."""
    name = unicodedata.normalize("NFKC", name)
    bare = _REMARK.sub(" ", name)
    if not any(map(str.isalpha, bare)):
        bare = re.sub(r"[][(){}【】]", " ", name)
    native = "".join(_NATIVE.findall(bare) or _NATIVE.findall(name)[:1])
    before, _, after = _NATIVE.sub(" ", bare).partition(",")
    first, second = _words(before), _words(after)
    if first and second and _follows_a_name(second[0]):
        second = []
    if first and second:
        return NameParts(" ".join(second), " ".join(first), native)
    words = first or second
    if len(words) == 1:
        words = _run_together(words[0])
    return NameParts(" ".join(words[:-1] or words), words[-1] if words[1:] else "", native)


def _words(text: str) -> list[str]:
    """Without what follows a name, such as a class or “Jr.”."""
    words = [word for word in text.split() if any(map(str.isalnum, word))]
    return words[:1] + [word for word in words[1:] if not _follows_a_name(word)]


def _follows_a_name(word: str) -> bool:
    return bool(_AFTER_A_NAME.fullmatch(word) or _DIGIT.search(word))


def _run_together(word: str) -> list[str]:
    """“MeiLin”, “mei.lin” and “mei_lin@example.org” are two words each."""
    word = word.partition("@")[0] or word
    parted = "".join(f" {it}" if last.islower() and it.isupper() else it for last, it in pairwise(f" {word}"))
    return [part for part in re.split(r"[ ._·・/+-]+", parted) if part[:1].isalpha()] or [word]


def may_be_handle(name: str) -> bool:
    """One word, which is no e-mail address and has no Chinese, Japanese or Korean name in it."""
    return not (" " in name or "@" in name or _NATIVE.search(name))


@lru_cache(maxsize=NAMES_REMEMBERED)
def discreet_name(name: str, given: str, family: str) -> str:
    """The given name and an initial. A Chinese, Japanese or Korean name keeps only its first character.

    One long word may be a whole name, and is cut short. One with a digit in it is an account's name, and stays.
    """
    parts = split_name(f"{family}, {_GLUED_RANK.sub('', given)}" if given and family else name)
    if parts.native and not parts.family and (not parts.given or _NATIVE.match(name.strip())):
        return f"{parts.native[0]}○○"
    first = parts.given if (given and family) or "," in name else parts.given.partition(" ")[0]
    if initial := next(filter(str.isalpha, parts.family), ""):
        return f"{first} {initial.upper()}."
    if len(first) <= _WHOLE_WORD or _DIGIT.search(first) or (first == given.strip() and first != name.strip()):
        return first
    return f"{first[: _WHOLE_WORD - (len(first) <= _WHOLE_WORD + 2)]}…"


def free_slug(name: str, fallback: str, taken: Container[str]) -> str:
    """A name for addresses, numbered if need be."""
    stem = slugify(name)[:50] or fallback
    return next(slug for n in count(1) if (slug := stem if n == 1 else f"{stem}-{n}") not in taken)
