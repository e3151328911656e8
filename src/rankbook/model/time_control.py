"""Time controls as people and programs write them."""

import re
from functools import lru_cache
from typing import NamedTuple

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


class TimeControl(NamedTuple):
    minutes: float
    increment: float
    """Seconds a move."""

    def minutes_over(self, moves: int) -> float:
        """One player's time in a game of so many moves."""
        return round(self.minutes + moves * self.increment / 60, 6)


@lru_cache(maxsize=1024)
def time_control(written: str, *, in_seconds: bool = False) -> str:
    """`minutes+seconds` where the text says just that, and otherwise the text."""
    text = " ".join(written.split())
    if text.lower() in ("?", "-", "moves/time, increment"):
        return ""
    clock = parse_time_control(text, in_seconds=in_seconds)
    return f"{clock.minutes:g}+{clock.increment:g}" if clock else text


def parse_time_control(text: str, *, in_seconds: bool = False) -> TimeControl | None:
    """None for anything but one period and an increment: several periods, a delay, free words.

    A first figure without a unit is seconds if `in_seconds` (PGN, TRF's `222`), or if it is too long for minutes.
    """
    match = _CONTROL.fullmatch(_bare(text)) if len(text) < 200 else None
    if not match or not (match["hours"] or match["minutes"]):
        return None
    hours, minutes, seconds = (
        float((match[part] or "0").replace(",", ".")) for part in ("hours", "minutes", "seconds")
    )
    if hours > 6 or (match["seconds"] and "+" not in match[0] and not match["seconds_unit"]):
        return None
    if not (match["unit"] or match["hours"] or match["seconds_unit"]) and (in_seconds or minutes > _LONGEST_IN_MINUTES):
        minutes /= 60
    return TimeControl(round(60 * hours + minutes, 4), seconds)


def _bare(text: str) -> str:
    """The figures and their units, without the words around them."""
    text = re.sub(r"\b(?:plus|with|and|mit|avec|con)\b|[|＋]", "+", text.lower())
    text = re.sub(r"(?<!\d)[.,/:]|[.,/:](?!\d)|[();]", " ", _FILLER.sub(" ", text))
    return " ".join(text.split())
