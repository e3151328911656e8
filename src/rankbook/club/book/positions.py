"""A fact's place in play order, as digits that sort the same in Python and in any database."""

import datetime as dt
from typing import TypeAlias

PlayOrder: TypeAlias = str

START: PlayOrder = ""
"""Before every fact."""
END: PlayOrder = "9" * 8
"""After every fact."""
LAST_ROUND = 99_999


def of_day(day: dt.date) -> PlayOrder:
    """Before every fact of the day."""
    return day.isoformat().replace("-", "")


def of_round(day: dt.date, time: dt.time | None, event: int, round: int | None) -> PlayOrder:
    clock = time.strftime("%H%M%S") if time else "000000"
    return f"{of_day(day)}{clock}{event:09}{round or 0:05}"


def within(round: PlayOrder, arrival: int) -> PlayOrder:
    return f"{round}{arrival:010}"


def round_of(position: PlayOrder) -> PlayOrder:
    """Before every game of that one's round."""
    return position[:-10]


def of_adjustment(day: dt.date, arrival: int) -> PlayOrder:
    """Before the day's games, whose events count from 1."""
    return within(of_round(day, None, 0, None), arrival)


def day_of(position: PlayOrder) -> dt.date:
    return dt.date.fromisoformat(position[:8]) if position else dt.date.min
