"""One event that is in two files: saved in two formats, or saved again after more rounds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from rankbook.formats.source import Source
from rankbook.model.games import UNDATED, UNPAIRED, EventId, Result
from rankbook.model.players import name_key
from rankbook.model.reasons import Note, Place, Reason
from rankbook.model.record import Record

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
