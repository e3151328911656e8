"""What the lines above a cross table say about its event."""

import re
from datetime import date

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.crosstables.layout import Layout
from rankbook.formats.fields import MOST_ROUNDS
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.date_column import DateColumn
from rankbook.formats.sheets.headers import heading_key
from rankbook.formats.sheets.results import is_date
from rankbook.model.events import Event, Setup, Sport, System
from rankbook.model.reasons import Reason
from rankbook.model.time_control import time_control

_LABELS = {
    heading_key(label): detail
    for detail, labels in {
        "date": "date dates datum fecha data дата 日期 比赛日期",
        "place": "location venue lieu ort lugar 地点",
        "country": "federation föderation",
        "director": "tournament_director turnierdirektor",
        "time_control": "time_control bedenkzeit cadence",
        "rounds": "number_of_rounds",
        "system": "tournament_type",
    }.items()
    for label in labels.split()
}
_DETAIL = re.compile(r"([^:：(]{1,40})(?:\([^)]{0,40}\) ?)?[:：] ?(.+)")
_UNTIL = re.compile(r" (?:to|bis|au|al|-|–) |[~至]")
_UNNAMED_SHEET = re.compile(r"(?:sheet|feuil|feuille|tabelle|hoja|工作表|シート)? ?\d*", re.IGNORECASE)


def event_of(layout: Layout, sport: Sport | None, builder: RecordBuilder) -> Event:
    """Only chess-results.com is known to put the event's name above its table, on the line after its own."""
    texts = [cells.text(" ".join(dict.fromkeys(row.cells))) for row in layout.above]
    banner = next((at for at, text in enumerate(texts[:-1]) if "chess-results" in text.lower()), None)
    sheet = "" if _UNNAMED_SHEET.fullmatch(builder.sheet) else builder.sheet
    details, lines = {}, {}
    for row, text in zip(layout.above, texts, strict=True):
        if (match := _DETAIL.fullmatch(text)) and (detail := _LABELS.get(heading_key(match[1]))):
            details[detail], lines[detail] = match[2], row.line
    days = _days(details["date"], lines["date"], builder) if "date" in details else []
    country = re.search(r"\( ?([A-Z]{3}) ?\)", details.get("country", ""))
    return Event(
        f"{builder.source.stem} {sheet}".strip() if banner is None else texts[banner + 1].lstrip("# "),
        sport,
        start=min(days, default=None),
        end=max(days, default=None),
        place=details.get("place", ""),
        country=country[1] if country else "",
        director=details.get("director", ""),
        time_control=time_control(details.get("time_control", "")),
        setup=_setup(layout, details.get("system", "").lower(), details.get("rounds", "")),
    )


def _days(text: str, line: int, builder: RecordBuilder) -> list[date]:
    written = _UNTIL.split(text)[:2]
    if not all(map(is_date, written)):
        builder.note(Reason("entrants.not_a_date", text=cells.shown(text)), line)
        return []
    column = DateColumn(builder)
    return [day for day in column.settled(column.days(written, [line] * len(written))) if isinstance(day, date)]


def _setup(layout: Layout, system: str, rounds: str) -> Setup:
    if layout.is_grid:
        return Setup(System.ROUND_ROBIN)
    planned = int(rounds) if re.fullmatch(r"[0-9]{1,3}", rounds) else 0
    kind = System.ROUND_ROBIN if "robin" in system else System.DUTCH if "swiss" in system else None
    return Setup(kind, min(max(planned, *layout.results), MOST_ROUNDS))
