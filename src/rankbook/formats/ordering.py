"""Play order: by date and time, then by event in order of first appearance, then by round, then as given."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, time
from itertools import groupby, islice
from operator import le
from typing import Any

from rankbook.model.games import UNDATED, CodedColumn, EventId, Games
from rankbook.model.reasons import Note, Reason, some
from rankbook.model.record import Record


def put_in_play_order(record: Record) -> None:
    """Also dates the games and events that have no date of their own, where anything has one."""
    games = record.games
    dated_events = any(event.start for event in record.events.values())
    in_date_order = not games.has("date") or _ascends(games.column("date"))
    if games and (games.has("date") or dated_events):
        earliest = games[0].date if in_date_order else min(games.column("date"))
        if earliest == UNDATED:
            _date_the_undated(record)
            in_date_order = False
    if not in_date_order or any(map(games.has, ("time", "event", "round"))):
        _sort(games)
    _date_events(record)


def _ascends(column: Sequence[Any]) -> bool:
    runs = column.runs() if isinstance(column, CodedColumn) else [value for value, _ in groupby(column)]
    return all(map(le, runs, islice(runs, 1, None)))


def _sort(games: Games) -> None:
    keys: list[Sequence[Any]] = [games.column("date")]
    if games.has("time"):
        keys.append([clock or time.min for clock in games.column("time")])
    if games.has("event"):
        keys.append(games.column("event"))
    if games.has("round"):
        keys.append([number or 0 for number in games.column("round")])
    rows = zip(*keys, strict=True)
    if all(map(le, rows, islice(zip(*keys, strict=True), 1, None))):
        return
    # One stable sort for each key needs far less memory than a tuple for each game.
    order = list(range(len(games)))
    for key in reversed(keys):
        order.sort(key=list(key).__getitem__)
    for name in filter(games.has, games[0]._fields):
        cells = games.column(name)
        games.set_column(name, cells.take(order) if isinstance(cells, CodedColumn) else [cells[row] for row in order])


def _first_days(keys: Iterable[Any], days: Iterable[date]) -> dict[Any, date]:
    first: dict[Any, date] = {}
    for key, day in zip(keys, days, strict=True):
        if day != UNDATED and day < first.get(key, date.max):
            first[key] = day
    return first


def _date_the_undated(record: Record) -> None:
    games = record.games
    days, events, rounds = games.column("date"), games.column("event"), games.column("round")
    of_round = _first_days(zip(events, rounds, strict=True), days)
    of_event = _first_days(events, days) | {id: event.start for id, event in record.events.items() if event.start}
    if not of_event:
        return
    last = max([*of_event.values(), max(days)])
    undated: dict[EventId, None] = dict.fromkeys(event for event in events if event not in of_event)
    if undated:
        names = [record.events[event].name for event in undated]
        record.notes.append(Note(Reason("file.undated_events", events=some(names), day=last)))
    if lone := sum(
        day == UNDATED and number is None and event in of_event
        for day, event, number in zip(days, events, rounds, strict=True)
    ):
        record.notes.append(Note(Reason("file.undated_games", count=lone)))
    games.set_column(
        "date",
        [
            day if day != UNDATED else (number and of_round.get((event, number))) or of_event.get(event, last)
            for day, event, number in zip(days, events, rounds, strict=True)
        ],
    )


def _date_events(record: Record) -> None:
    games = record.games
    if not games or games[0].date == UNDATED or all(event.start for event in record.events.values()):
        return
    first, last = {0: games[0].date}, {0: games[-1].date}
    if games.has("event"):
        events, days = games.column("event"), games.column("date")
        first = dict(zip(reversed(events), reversed(days), strict=True))
        last = dict(zip(events, days, strict=True))
    for id, event in record.events.items():
        if event.start is None and id in first:
            record.events[id] = replace(event, start=first[id], end=event.end or last[id])
