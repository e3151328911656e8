"""Dates and times as people and spreadsheets write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Literal, NamedTuple, TypeAlias

Order: TypeAlias = Literal["dmy", "mdy"]


class Moment(NamedTuple):
    day: date
    clock: time | None = None
    """A time that was written with a zone is in UTC."""


class AmbiguousDate(ValueError):
    """Day-first and month-first both fit, and differ."""


_MONTHS = (
    "january janvier janv januar enero",
    "february février fevrier févr fevr februar febrero",
    "march mars märz marzo",
    "april avril abril",
    "may mai mayo",
    "june juin juni junio",
    "july juillet juil juli julio",
    "august août aout agosto",
    "september sept septembre septiembre",
    "october octobre oktober octubre",
    "november novembre noviembre",
    "december décembre decembre dezember diciembre",
)
_MONTH = {
    form: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for form in (name, name[:3])
    if form != "jui"
}
_WEEKDAY = re.compile(
    r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b|\b(lun|mar|mercre|jeu|vendre|same)di\b|dimanche"
    r"|(星期|周|週)[一二三四五六日天]|\(\w\)"
)
_CLOCK = re.compile(
    r"t?(?<![\d:])(?P<hour>\d{1,2})[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d{1,9}))?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)
_FILLERS = re.compile(r"(?<=\d)(st|nd|rd|th|er)\b|\b(of|de|le)\b|[年月日号년월일]")
_SERIAL = re.compile(r"[2-7]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_FIRST_YEAR, _LAST_YEAR = 1000, 2999
_LAST_SHORT_YEAR = 68
_LONGEST = 80


def parse_date(text: str, order: Order | None = None) -> date:
    """The day of `parse_moment`."""
    return parse_moment(text, order).day


def parse_moment(text: str, order: Order | None = None) -> Moment:
    """Raises AmbiguousDate where only `order` could settle the text, and ValueError where it is no date."""
    found = readings(text)
    if order in found:
        return found[order]
    if len(set(found.values())) > 1:
        raise AmbiguousDate(text)
    return next(iter(found.values()))


def readings(text: str) -> dict[Order, Moment]:
    """What the text means in each order in which it is a date. Raises ValueError where there is none."""
    found: dict[Order, Moment] = {}
    if len(text) == len("2020-11-08") and text[4] == text[7] == "-" and "1" <= text[0] <= "2":
        with suppress(ValueError):
            return dict.fromkeys(("dmy", "mdy"), Moment(date.fromisoformat(text)))
    if len(text := text.strip()) <= _LONGEST:
        plain = " ".join(unicodedata.normalize("NFKC", text).lower().lstrip("'").split())
        for order in ("dmy", "mdy"):
            with suppress(ValueError):
                found[order] = _moment(plain, order)
    if not found:
        raise ValueError(f"not a date: {text!r}")
    return found


def _moment(text: str, order: str) -> Moment:
    if _SERIAL.fullmatch(text):
        when = _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        return Moment(when.date(), None if when.time() == time.min else when.time())
    clock = _CLOCK.search(text)
    if clock is None:
        return Moment(_day(text, order))
    when = datetime.combine(_day(text[: clock.start()].removesuffix("at "), order), _time(clock))
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        when += offset if clock["sign"] == "-" else -offset
    return Moment(when.date(), when.time())


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), int((clock["part"] or "").ljust(6, "0")[:6]))


def _day(text: str, order: str) -> date:
    parts = re.findall(r"\d+|[^\W\d_]+", _FILLERS.sub(" ", _WEEKDAY.sub(" ", text)))
    if len(parts) == 1 and len(parts[0]) == len("20201108"):
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    first, second, third = parts
    if len(first) == len("2020") and first.isdecimal():
        year, month, day = first, second, third
    elif first in _MONTH or (order == "mdy" and second not in _MONTH and "年" not in text):
        month, day, year = first, second, third
    else:
        day, month, year = (third, second, first) if "年" in text else (first, second, third)
    number = int(year)
    if len(year) == 2:
        number += 2000 if number <= _LAST_SHORT_YEAR else 1900
    if not _FIRST_YEAR <= number <= _LAST_YEAR or max(len(day), len(month) * month.isdecimal()) > 2:
        raise ValueError(text)
    return date(number, _MONTH.get(month) or int(month), int(day))
