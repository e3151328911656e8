"""Whether a time control is slow enough to be rated."""

import re
import unicodedata

from rankbook.rules.sca.settings import RatedTime

_NUMBER = r"(\d{1,4}(?:[.,]\d+)?)"
_WRITTEN = re.compile(
    rf"(?:g/?)?{_NUMBER}(?:m|mn|mins?|minutes?|'|′|分钟?)?\.?"
    rf"(?:[+|]{_NUMBER}(?:s|secs?|seconde?s?|''|′′|\"|秒)?\.?(?:(?:/|per|a)move)?)?"
)


def total_minutes(rules: RatedTime, time_control: str) -> float | None:
    """For both players together over a game of usual length. None if `8+2` or the like cannot be made out."""
    match = _WRITTEN.fullmatch("".join(unicodedata.normalize("NFKC", time_control).lower().split()))
    if not match:
        return None
    minutes, increment = (float((number or "0").replace(",", ".")) for number in match.groups())
    return round(2 * (minutes + rules.moves * increment / 60), 6)


def is_rated(rules: RatedTime, time_control: str) -> bool:
    minutes = total_minutes(rules, time_control)
    return rules.unknown_is_rated if minutes is None else minutes >= rules.least_minutes
