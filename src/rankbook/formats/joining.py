"""Several files' records made into one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import compress
from operator import eq
from typing import NamedTuple

from rankbook.formats.limits import MOST_GAMES
from rankbook.formats.near_names import near_name_notes
from rankbook.formats.ordering import put_in_play_order
from rankbook.formats.roster import Origin, Roster
from rankbook.formats.source import ReadOptions, Source
from rankbook.model.events import Event
from rankbook.model.games import UNDATED, EventId, Games
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Note, Place, Reason, Refusal, some
from rankbook.model.record import Record

_LONGEST_PAUSE = timedelta(days=45)
"""Files that name the same event are parts of it, unless their games lie further apart than this."""


class Part(NamedTuple):
    source: Source
    record: Record


def join(parts: Sequence[Part], options: ReadOptions) -> tuple[Record, list[dict[PlayerId, PlayerId]]]:
    """One record in play order, and for each part its players' numbers there. The parts are used up."""
    roster = Roster(options)
    numbers: list[dict[PlayerId, PlayerId]] = [{} for _ in parts]
    spans = [_span(part.record) if len(parts) > 1 else (UNDATED, UNDATED) for part in parts]
    # A player starts where the sheet says, or else where their earliest event does.
    for index in sorted(range(len(parts)), key=lambda i: (_origin(parts[i].record).value, spans[i][0])):
        source, record = parts[index]
        numbers[index] = roster.add(record.players, Place(source.name), _origin(record))
    roster.finish()
    joined = Record(roster.players, has_players_sheet=any(part.record.has_players_sheet for part in parts))
    open_events: dict[str, tuple[EventId, date, date]] = {}
    for part, players, span in zip(parts, numbers, spans, strict=True):
        events = {
            id: _add_event(joined, event.renumbered(players), part.source, span, open_events)
            for id, event in part.record.events.items()
        }
        roster.problems += _add_games(joined, part, players, events)
        joined.notes += part.record.notes
    if roster.problems:
        raise Refusal(*roster.problems)
    joined.notes += roster.notes
    missing = [player.name for number, player in roster.players.items() if number not in roster.on_sheet]
    if joined.has_players_sheet and missing:
        joined.notes.append(Note(Reason("names.not_listed", names=some(missing, most=200), count=len(missing))))
    joined.notes += near_name_notes(roster)
    put_in_play_order(joined)
    joined.notes += _repeated_events(joined)
    return joined, numbers


def _repeated_events(record: Record) -> list[Note]:
    """One event saved in two formats has the same first day and the same entrants twice."""
    first: dict[object, Event] = {}
    notes = []
    for event in record.events.values():
        if event.entries and event.start:
            earlier = first.setdefault((event.start, name_key(event.name), frozenset(event.entries)), event)
            if earlier is not event:
                notes.append(Note(Reason("file.event_twice", name=event.name)))
    return notes


def _origin(record: Record) -> Origin:
    if record.has_players_sheet:
        return Origin.SHEET
    return Origin.ENTRIES if any(event.entries for event in record.events.values()) else Origin.GAMES


def _span(record: Record) -> tuple[date, date]:
    days = set(record.games.column("date")) | {event.start for event in record.events.values()}
    known = [day for day in days if day and day != UNDATED] or [date.max]
    return min(known), max(known)


def _add_event(
    joined: Record,
    event: Event,
    source: Source,
    span: tuple[date, date],
    open_events: dict[str, tuple[EventId, date, date]],
) -> EventId:
    """An event with no list of entrants may go on from an earlier file: one for each round, or for each game."""
    id, key, (first, last) = len(joined.events), name_key(event.name), span
    if not event.entries and event.name != source.stem and source.format != "Rankbook JSON":
        earlier, start, end = open_events.get(key, (id, first, last))
        if max(first - end, start - last) <= _LONGEST_PAUSE:
            id, first, last = earlier, min(first, start), max(last, end)
        open_events[key] = (id, first, last)
    if id in joined.events:
        known = joined.events[id]
        days = [day for one in (known, event) for day in (one.start, one.end) if day]
        event = replace(known, start=min(days, default=None), end=max(days, default=None))
    joined.events[id] = event
    return id


def _add_games(
    joined: Record, part: Part, players: Mapping[PlayerId, PlayerId], events: Mapping[EventId, EventId]
) -> list[Note]:
    """Gives the problems of games whose two names turn out to be one player."""
    games, part.record.games = part.record.games, Games()
    for name, numbers in (("white", players), ("black", players), ("event", events)):
        if any(old != new for old, new in numbers.items()):
            games.set_column(name, list(map({NOBODY: NOBODY, **numbers}.__getitem__, games.column(name))))
    if len(joined.games) + len(games) > MOST_GAMES:
        raise part.source.refusal(Reason("file.too_many_games", most=MOST_GAMES))
    if joined.games:
        joined.games.extend(games)
    else:
        joined.games = games
    if len(set(players.values())) == len(players):
        return []
    whites = games.column("white")
    twice = dict.fromkeys(compress(whites, map(eq, whites, games.column("black"))))
    return [Note(Reason("names.have_met", name=joined.players[one].name), Place(part.source.name)) for one in twice]
