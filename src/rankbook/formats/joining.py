"""Several files' records made into one, in play order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from functools import cached_property
from itertools import compress, groupby, islice
from operator import eq, le
from typing import Any, NamedTuple

from rankbook.formats.limits import MOST_GAMES
from rankbook.formats.roster import Origin, Roster
from rankbook.formats.source import ReadOptions, Source
from rankbook.formats.summary import near_name_notes
from rankbook.model.events import Event
from rankbook.model.games import UNDATED, UNPAIRED, CodedColumn, EventId, Games, Result
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Note, Place, Reason, Refusal, some
from rankbook.model.record import Record

# Play order: by date and time, then by event in order of first appearance, then by round, then as given.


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


# One event that is in two files: saved in two formats, or saved again after more rounds.


_FEWEST_TO_RECOGNISE = 6
"""So many games with the same rounds, players and results are no coincidence, though one file names no event."""
_MOST_COMPARED = 10
"""Of the events that begin with the same pairing, so that time stays in step with the files."""


class _Copy:
    """One file's version of an event. Its rows leave out the byes, on which formats disagree."""

    def __init__(self, source: Source, record: Record, id: EventId, rows: list[int], byes: int) -> None:
        self.source, self.record, self.id, self.rows, self.byes = source, record, id, rows, byes
        self.event = record.events[id]
        rounds, days, whites, blacks = map(self._cells, ("round", "date", "white", "black"))
        self.has_rounds = None not in rounds
        self.first_day = min(set(days) - {UNDATED}, default=self.event.start)
        slots = rounds if self.has_rounds else days
        self.opening = min(zip(slots, map(min, whites, blacks), map(max, whites, blacks), strict=True))

    def _cells(self, name: str) -> list[Any]:
        games = self.record.games
        if not games.has(name):
            return [getattr(games[0], name)] * len(self.rows)
        return list(map(games.column(name).__getitem__, self.rows))

    @cached_property
    def fullness(self) -> tuple[int, ...]:
        """Of two copies, the one that says more is kept."""
        finished = len(self.rows) - self._cells("result").count(Result.UNFINISHED)
        setup = self.event.setup
        return finished, len(self.rows), self.byes, bool(self.event.entries), bool(setup.system), bool(setup.tiebreaks)

    def is_same_event(self, other: "_Copy") -> bool:
        if self.source is other.source or len({self.first_day, other.first_day} - {None}) > 1:
            return False
        if name_key(self.event.name) == name_key(other.event.name):
            # Game records of one day may be a rematch.
            return self.has_rounds or self.source.format != other.source.format
        unnamed = any(copy.event.name == copy.source.stem for copy in (self, other))
        listed = bool(self.event.entries or other.event.entries)
        return unnamed and listed and min(len(self.rows), len(other.rows)) >= _FEWEST_TO_RECOGNISE

    def holds(self, other: "_Copy") -> bool:
        colours = all(self._cells("colours_known")) and all(other._cells("colours_known"))
        return other._results(colours) <= self._results(colours)

    def _results(self, colours: bool) -> Counter[object]:
        found: Counter[object] = Counter()
        for game in map(self.record.games.__getitem__, self.rows):
            if game.result is not Result.UNFINISHED:
                sides = [(player, game.points(player)) for player in game.players]
                ordered = sides if colours and game.was_played else sorted(sides)
                found[hash((game.round if self.has_rounds else game.date, *ordered))] += 1
        return found


def drop_repeated_events(parts: Sequence[tuple[Source, Record]]) -> list[Note]:
    """Takes out each event whose every result another file has too. The records must number their players alike."""
    with_games = [(source, record) for source, record in parts if record.games]
    if len(with_games) < 2:
        return []
    one_format = len({source.format for source, _ in with_games}) == 1
    by_opening: defaultdict[object, list[_Copy]] = defaultdict(list)
    for source, record in with_games:
        for copy in () if one_format and not record.games.has("round") else _copies(source, record):
            by_opening[copy.opening].append(copy)
    notes = []
    dropped: defaultdict[int, set[EventId]] = defaultdict(set)
    for copies in (copies for copies in by_opening.values() if len(copies) > 1):
        kept: list[_Copy] = []
        for copy in sorted(copies, key=lambda copy: copy.fullness, reverse=True):
            same = [other for other in kept[-_MOST_COMPARED:] if other.is_same_event(copy)]
            if fuller := next((other for other in same if other.holds(copy)), None):
                dropped[id(copy.record)].add(copy.id)
                reason = Reason("file.event_repeated", name=fuller.event.name, original=fuller.source.name)
                notes.append(Note(reason, Place(copy.source.name)))
                continue
            kept.append(copy)
            if same and copy.has_rounds:
                reason = Reason("file.event_twice", name=same[0].event.name, other=same[0].source.name)
                notes.append(Note(reason, Place(copy.source.name)))
    for _, record in with_games:
        if gone := dropped.get(id(record)):
            record.games = record.games.take(
                [row for row, n in enumerate(record.games.column("event")) if n not in gone]
            )
            record.events = {number: event for number, event in record.events.items() if number not in gone}
    return notes


def _copies(source: Source, record: Record) -> Iterator[_Copy]:
    rows: defaultdict[EventId, list[int]] = defaultdict(list)
    byes: Counter[EventId] = Counter()
    for row, (event, result) in enumerate(zip(*map(record.games.column, ("event", "result")), strict=True)):
        if result in UNPAIRED:
            byes[event] += result is Result.BYE
        else:
            rows[event].append(row)
    return (_Copy(source, record, event, own, byes[event]) for event, own in rows.items())


# Several files' records made into one.


_LONGEST_PAUSE = timedelta(days=45)
"""Files that name the same event are parts of it, unless their games lie further apart than this."""


class FileRecord(NamedTuple):
    source: Source
    record: Record


def join(parts: Sequence[FileRecord], options: ReadOptions) -> tuple[Record, list[dict[PlayerId, PlayerId]]]:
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


def _renumber_players(part: FileRecord, players: Mapping[PlayerId, PlayerId], roster: Roster) -> list[Note]:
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


def _add_games(joined: Record, part: FileRecord, events: Mapping[EventId, EventId]) -> None:
    games, part.record.games = part.record.games, Games()
    _renumber(games, "event", events)
    if len(joined.games) + len(games) > MOST_GAMES:
        raise part.source.refusal(Reason("file.too_many_games", most=MOST_GAMES))
    if joined.games:
        joined.games.extend(games)
    else:
        joined.games = games
