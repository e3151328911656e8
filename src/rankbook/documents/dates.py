"""Dates as a printed document spells them."""

from datetime import date

from rankbook.model.reasons import Reason

_MONTHS = (
    Reason("document.january"),
    Reason("document.february"),
    Reason("document.march"),
    Reason("document.april"),
    Reason("document.may"),
    Reason("document.june"),
    Reason("document.july"),
    Reason("document.august"),
    Reason("document.september"),
    Reason("document.october"),
    Reason("document.november"),
    Reason("document.december"),
)


def long_date(day: date) -> Reason:
    """Worded as "18 April 2026", or as the reader's language has it."""
    return Reason("document.date", day=day.day, month=_MONTHS[day.month - 1], month_number=day.month, year=day.year)
