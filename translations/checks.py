"""What a translation must keep of its English, or a page would break or lose a figure."""

import re
from collections.abc import Iterator, Sequence

_PLACEHOLDER = re.compile(r"\{\w+(?::[^{}]*)?\}|%\(\w+\)[sd]")
_TAG = re.compile(r"</?[a-z][^<>]*>")
# A template prints its translations unescaped, also inside attributes, and both kinds of formatting read them.
_RESERVED = '"<>{}%'


def faults(english: str | Sequence[str], translated: str | Sequence[str]) -> Iterator[str]:
    """Each argument is one text, or its plural forms."""
    sources = forms(english)
    offered = [set(_PLACEHOLDER.findall(source)) for source in sources]
    for form in forms(translated):
        last = form == forms(translated)[-1]
        used = set(_PLACEHOLDER.findall(form))
        needed = offered[-1] if last else set.intersection(*offered)
        yield from (f"{name} is missing" for name in sorted(needed - used))
        yield from (f"{name} is not in the English" for name in sorted(used - set.union(*offered)))
        if sorted(_TAG.findall(form)) not in [sorted(_TAG.findall(source)) for source in sources]:
            yield "the HTML tags differ"
        words, english_words = _words(form), _words("".join(sources))
        yield from (
            f"{sign} is not in the English" for sign in _RESERVED if sign in words and sign not in english_words
        )
        if "%%" in english_words and "%" in words.replace("%%", ""):
            yield "% must be written %%"


def forms(text: str | Sequence[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def _words(text: str) -> str:
    return _TAG.sub("", _PLACEHOLDER.sub("", text))
