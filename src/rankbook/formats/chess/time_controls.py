"""Time controls as people and programs write them."""

import re
from functools import lru_cache

_FIGURE = r"\d{1,5}(?:[.,]\d{1,2})?"
_MINUTES = r"(?:minut[a-z]*|mins?|mn|m|'|′|’|分钟|分)"
_SECONDS = r"""(?:se[ckg][a-z]*|s|''|"|″|’’|秒)"""
_HOURS = r"(?:hours?|hrs?|h|:)"
_FILLER = re.compile(
    r"\b(?:(?:from|starting from|starting with|ab|desde)\s+(?:the\s+)?(?:move|zug|jugada|first move)\s*(?:1|one)?\b"
    r"|all moves in|game in|g(?=\s*/?\s*\d)|all|for|the|whole|entire|rest|of|game|each|per|every|a|an|move|player"
    r"|added|increment|incr?|bonus|fischer|par|coup|pro|zug|partie|por|jugada|de|incremento"
    r"|standard|classical|rapid|blitz)\b"
)
_CONTROL = re.compile(
    rf"(?:(?P<hours>{_FIGURE}) ?{_HOURS} ?)?(?:(?P<minutes>{_FIGURE}) ?(?P<unit>{_MINUTES})?)?"
    rf"(?:(?: ?\+ ?| )(?P<seconds>{_FIGURE}) ?(?P<seconds_unit>{_SECONDS})?)?"
)
_LONGEST_IN_MINUTES = 180


@lru_cache(maxsize=1024)
def time_control(written: str, *, in_seconds: bool = False) -> str:
    """`minutes+seconds` where the text says just that, and otherwise the text: several periods, a delay, free words.

    A first figure without a unit is seconds if `in_seconds` (PGN, TRF's `222`), or if it is too long for minutes.
    """
    text = " ".join(written.split())
    if text.lower() in ("?", "-", "moves/time, increment"):
        return ""
    match = _CONTROL.fullmatch(_bare(text)) if len(text) < 200 else None
    if not match or not (match["hours"] or match["minutes"]):
        return text
    hours, minutes, seconds = (
        float((match[part] or "0").replace(",", ".")) for part in ("hours", "minutes", "seconds")
    )
    if hours > 6 or (match["seconds"] and "+" not in match[0] and not match["seconds_unit"]):
        return text
    if not (match["unit"] or match["hours"] or match["seconds_unit"]) and (in_seconds or minutes > _LONGEST_IN_MINUTES):
        minutes /= 60
    return f"{round(60 * hours + minutes, 4):g}+{seconds:g}"


def _bare(text: str) -> str:
    """The figures and their units, without the words around them."""
    text = re.sub(r"\b(?:plus|with|and|mit|avec|con)\b", "+", text.lower())
    text = re.sub(r"(?<!\d)[.,/:]|[.,/:](?!\d)|[();]", " ", _FILLER.sub(" ", text))
    return " ".join(text.split())
