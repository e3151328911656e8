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
from rankbook.formats.repeats import drop_repeated_events
from rankbook.formats.roster import Origin, Roster
from rankbook.formats.source import ReadOptions, Source
from rankbook.model.events import Event
from rankbook.model.games import UNDATED, CodedColumn, EventId, Games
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
    for part, players in zip(parts, numbers, strict=True):
        roster.problems += _renumber_players(part, players, roster)
    if roster.problems:
        raise Refusal(*roster.problems)
    repeats = drop_repeated_events(parts)
    joined = Record(roster.players, has_players_sheet=any(part.record.has_players_sheet for part in parts))
    open_events: dict[str, tuple[EventId, date, date]] = {}
    for part, players, span in zip(parts, numbers, spans, strict=True):
        events = {
            id: _add_event(joined, event.renumbered(players), part.source, span, open_events)
            for id, event in part.record.events.items()
        }
        _add_games(joined, part, events)
        joined.notes += part.record.notes
    joined.notes = _scale_noted_once(joined.notes) + repeats + roster.notes
    missing = [player.name for number, player in roster.players.items() if number not in roster.on_sheet]
    if joined.has_players_sheet and missing:
        joined.notes.append(Note(Reason("names.not_listed", names=some(missing, most=200), count=len(missing))))
    joined.notes += near_name_notes(roster)
    put_in_play_order(joined)
    return joined, numbers


def _renumber_players(part: Part, players: Mapping[PlayerId, PlayerId], roster: Roster) -> list[Note]:
    """Gives the problems of games whose two names turn out to be one player."""
    games = part.record.games
    for side in ("white", "black"):
        _renumber(games, side, players)
    if len(set(players.values())) == len(players):
        return []
    whites = games.column("white")
    twice = dict.fromkeys(compress(whites, map(eq, whites, games.column("black"))))
    return [Note(Reason("names.have_met", name=roster.players[one].name), Place(part.source.name)) for one in twice]


def _renumber(games: Games, column: str, numbers: Mapping[int, int]) -> None:
    if any(old != new for old, new in numbers.items()):
        cells, new = games.column(column), {NOBODY: NOBODY, **numbers}
        games.set_column(column, cells.translated(new) if isinstance(cells, CodedColumn) else [new[n] for n in cells])


def _scale_noted_once(notes: list[Note]) -> list[Note]:
    """Every game record from a Chinese server would say it."""
    first = next((note for note in notes if note.reason.key == "file.chinese_rank"), None)
    return [note for note in notes if note is first or note.reason.key != "file.chinese_rank"]


def _origin(record: Record) -> Origin:
    if record.has_players_sheet:
        return Origin.SHEET
    return Origin.ENTRIES if any(event.entries for event in record.events.values()) else Origin.GAMES


def _span(record: Record) -> tuple[date, date]:
    column = record.games.column("date")
    days = set(column.runs() if isinstance(column, CodedColumn) else column) | {
        event.start for event in record.events.values()
    }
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
    if event.name == source.stem:  # it has no name, and goes on only in the other sheets of its workbook
        key = f"\0{source.name}"
    if not event.entries and source.format != "Rankbook JSON":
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


def _add_games(joined: Record, part: Part, events: Mapping[EventId, EventId]) -> None:
    games, part.record.games = part.record.games, Games()
    _renumber(games, "event", events)
    if len(joined.games) + len(games) > MOST_GAMES:
        raise part.source.refusal(Reason("file.too_many_games", most=MOST_GAMES))
    if joined.games:
        joined.games.extend(games)
    else:
        joined.games = games
