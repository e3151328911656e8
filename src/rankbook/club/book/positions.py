"""A fact's place in play order, as digits that sort the same in Python and in any database."""

import datetime as dt
from typing import TypeAlias

Position: TypeAlias = str

START: Position = ""
"""Before every fact."""
END: Position = "9" * 8
"""After every fact."""
LAST_ROUND = 99_999


def of_day(day: dt.date) -> Position:
    """Before every fact of the day."""
    return day.isoformat().replace("-", "")


def of_round(day: dt.date, time: dt.time | None, event: int, round: int | None) -> Position:
    clock = time.strftime("%H%M%S") if time else "000000"
    return f"{of_day(day)}{clock}{event:09}{round or 0:05}"


def within(round: Position, arrival: int) -> Position:
    return f"{round}{arrival:010}"


def of_adjustment(day: dt.date, arrival: int) -> Position:
    """Before the day's games, whose events count from 1."""
    return within(of_round(day, None, 0, None), arrival)


def day_of(position: Position) -> dt.date:
    return dt.date.fromisoformat(position[:8]) if position else dt.date.min
