"""What an import would do, for the user to look over and overrule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import eq
from pathlib import PurePath
from typing import Any

from rankbook.club.book.admitting import check_days
from rankbook.club.book.club import the_club
from rankbook.club.book.fields import revise
from rankbook.club.book.importing.games import ChangedGame, match_games
from rankbook.club.book.importing.players import compare_details, context_of, given_details, match_file
from rankbook.club.book.matching.matcher import Answers, Asking, MatchVerdict, PlayerMatch
from rankbook.club.book.models import EntryRow, EventRow, GameRow, PlayerRow
from rankbook.club.book.models.events import ENTRY_COLUMNS, EVENT_COLUMNS
from rankbook.club.book.players import check_details
from rankbook.club.database import snapshot
from rankbook.model.events import Entry, Event
from rankbook.model.games import EventId, Game, Games, in_bulk
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record

_OPEN_ENDED = ("round", "table", "handicap", "komi", "size", "moves", "time_control")


@dataclass(frozen=True)
class Choices:
    """The user's answers. Keys are ids in the record; values are ids in the book, or None for "a new one"."""

    players: Answers = field(default_factory=dict)
    events: Mapping[EventId, EventId | None] = field(default_factory=dict)
    take_changes: bool = False
    """Whether the file's results and players' details replace those that differ in the book."""
    sport: str = ""
    """Of events whose file does not say. By default the club's, if it has only one."""
    school_class: str = ""
    """Of the new players."""
    guests: bool = False
    """Whether the new players are."""
    asked: bool = False
    """A teacher answers the matcher's questions. Otherwise the likeliest reading is taken."""
    others: Sequence[str] = ()
    """Names that are not the book's players of those names, for where nobody is asked."""
    entering: EventId | None = None
    """The book's event for which the record is a list of entrants."""

    @property
    def asking(self) -> Asking:
        return Asking.TEACHER if self.asked else Asking.SAME_CHILD if self.take_changes else Asking.NOBODY


@dataclass(frozen=True)
class ImportPlan:
    players: dict[PlayerId, PlayerMatch]
    """By id in the record."""
    events: dict[EventId, EventId | None]
    """By id in the record: the book's event that it continues, or None for a new one."""
    new_games: Games
    """With the record's ids."""
    known_games: int
    changed_games: list[ChangedGame]
    """In the book with another result or other details. Those that `complete` a game are always taken."""
    missing_games: list[Game]
    added_details: dict[PlayerId, dict[str, Any]]
    """By id in the book: blanks that the file fills."""
    changed_details: dict[PlayerId, dict[str, Any]]
    """By id in the book: what the players sheet says otherwise."""
    notes: list[Reason]
    """On details that are not taken in any case."""
    context: str
    """Under which the answers about its players are remembered."""

    @property
    def new_players(self) -> list[PlayerMatch]:
        return [match for match in self.players.values() if match.verdict is MatchVerdict.NEW]

    @property
    def ambiguous(self) -> list[PlayerMatch]:
        """The import is refused until `Choices.players` settles each of these."""
        return [match for match in self.players.values() if match.verdict is MatchVerdict.ASK]


def plan_import(record: Record, files: Sequence[str], choices: Choices | None = None) -> ImportPlan:
    """Writes nothing. `files` are the names of the files that the record was read from."""
    choices = choices or Choices()
    _refuse_what_does_not_fit(record)
    with snapshot(), in_bulk():
        club = the_club()
        sport = sport_of(record, choices.sport or club.only_sport)
        context = "" if choices.entering else context_of(record)
        players = match_file(record, choices.players, choices.others, sport, choices.asking, context)
        # Until they have ids, new players count down from below NOBODY.
        ids = {number: match.player or NOBODY - 1 - place for place, (number, match) in enumerate(players.items())}
        games = renumbered(record.games, ids)
        if twice := list(compress(record.games.column("white"), map(eq, games.column("white"), games.column("black")))):
            raise Refusal(Reason("importing.have_met", names=some(sorted({record.players[one].name for one in twice}))))
        found = match_games(record, games, {name_key(PurePath(file).stem) for file in files}, choices.events)
        new_games = record.games
        if found.known:
            new_games = new_games.take([place for place in range(len(games)) if place not in found.known])
        check_days(new_games, club.today())
        details = compare_details(players, sport, from_sheet=record.has_players_sheet, entering=choices.entering)
    return ImportPlan(
        players, found.events, new_games, len(found.known), found.changed, found.missing, *details, context
    )


def sport_of(record: Record, otherwise: str) -> str:
    """Blank if its events are of both games."""
    sports = {event.sport or otherwise for event in record.events.values()} or {otherwise}
    return sports.pop() if len(sports) == 1 else ""


def renumbered(games: Games, players: Mapping[PlayerId, PlayerId]) -> Games:
    copy, ids = games.take(slice(None)), {NOBODY: NOBODY, **players}
    for side in ("white", "black"):
        copy.set_column(side, list(map(ids.__getitem__, games.column(side))))
    return copy


def event_cells(event: Event) -> dict[str, Any]:
    return {name: getattr(event, name) for name in EVENT_COLUMNS}


def entry_cells(entry: Entry) -> dict[str, Any]:
    return {column: getattr(entry, name) for name, column in ENTRY_COLUMNS.items()}


def _refuse_what_does_not_fit(record: Record) -> None:
    rows: list[tuple[str, Any, dict[str, Any]]] = [
        *((player.name, PlayerRow, given_details(player)) for player in record.players.values()),
        *((event.name, EventRow, event_cells(event)) for event in record.events.values()),
        *(
            (record.players[player].name, EntryRow, entry_cells(entry))
            for event in record.events.values()
            for player, entry in event.entries.items()
        ),
    ]
    columns = filter(record.games.has, _OPEN_ENDED)
    rows += [("", GameRow, {name: cell}) for name in columns for cell in set(record.games.column(name))]
    problems = []
    for name, model, cells in rows:
        try:
            check_details(cells) if model is PlayerRow else revise(model(), cells)
        except Refusal as refusal:
            reasons = (problem.reason for problem in refusal.problems)
            problems += [Reason("importing.about", name=name[:40], what=what) if name else what for what in reasons]
    if problems:
        raise Refusal(*problems)
