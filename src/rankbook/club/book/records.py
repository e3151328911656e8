"""The book's facts as the plain values that engines and writers take. Ids are the book's."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from rankbook.club.book.aliases import aliases, renumbered_setup
from rankbook.club.book.figures import starting_cells
from rankbook.club.book.models import EntryRow, EventRow, GameRow, PlayerRow, SectionRow
from rankbook.club.book.models.games import GAME_COLUMNS
from rankbook.club.book.models.players import COLUMNS, FIGURES, ONLY_IN_GO, player_value, start_among
from rankbook.club.book.teams import with_teams
from rankbook.club.database import snapshot
from rankbook.club.prepared import prepared
from rankbook.model.events import Entry, Event, Section, Sport
from rankbook.model.games import EventId, Game, Games, Kind, Result
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.record import Record

_ROWS_AT_ONCE = 10_000
_OWN_COLUMNS = [column for column in COLUMNS.values() if column not in FIGURES]
_GAME_CELLS = [Cast(column, TextField()) if column == "date" else column for column in GAME_COLUMNS.values()]
"""The driver would parse every date, and most of them are the same."""


def book_record() -> Record:
    """The whole book at one moment, without void games. Namesakes who have no number are given one."""
    with snapshot():
        players = read_players(PlayerRow.objects.filter(merged_into=None))
        record = Record(players, read_events(None), read_games(counted_games()))
    namesakes = Counter(name_key(player.name) for player in players.values())
    for number, player in players.items():
        if namesakes[name_key(player.name)] > 1 and not player.id:
            players[number] = replace(player, id=f"#{number}")
    record.has_players_sheet = True
    return record


def event_record(event: EventId) -> Record:
    """One event with its entrants and games, for cross tables and pairing."""
    with snapshot():
        events = read_events([event])
        games = read_games(counted_games().filter(event=event))
        named = {*games.column("white"), *games.column("black"), *(events[event].entries if events else ())}
        sport = events[event].sport if events else None
        return Record(read_players(PlayerRow.objects.filter(id__in=named), sport or ""), events, games)


def counted_games() -> QuerySet[GameRow]:
    """Those that are not void, in play order."""
    return GameRow.objects.filter(void=False).order_by("position")


def read_players(rows: QuerySet[PlayerRow], sport: str = "") -> dict[PlayerId, Player]:
    """Each as they started in one game. By default it is their main one, with any Go rank and certificate besides."""
    players, starts = {}, starting_cells(rows.order_by().values("id"))
    for cells in rows.order_by("id").values("id", "sport", *_OWN_COLUMNS):
        if own := starts.get(cells["id"]):
            cells |= start_among(own, cells["sport"], sport) or {}
            if not sport and Sport.GO in own:
                cells |= {name: own[Sport.GO][name] for name in ONLY_IN_GO}
        players[cells["id"]] = player_value(cells)
    return players


def read_events(ids: list[EventId] | None) -> dict[EventId, Event]:
    """For None, all."""
    entries: dict[EventId, dict[PlayerId, Entry]] = defaultdict(dict)
    for entry in _entries(ids):
        entries[entry.event_id][entry.player_id] = entry.value()
    sections: dict[EventId, tuple[Section, ...]] = defaultdict(tuple)
    for section in _sections(ids):
        sections[section.event_id] += (section.value(),)
    events = {row.id: row.value(entries[row.id], sections[row.id]) for row in _events(ids)}
    events = with_teams(events, whole_book=ids is None)
    if any(event.setup.apart or event.setup.acceleration for event in events.values()) and (known := aliases()):
        return {id: replace(event, setup=renumbered_setup(event.setup, known)) for id, event in events.items()}
    return events


@prepared
def _events(ids: list[EventId] | None) -> QuerySet[EventRow]:
    return EventRow.objects.filter(Q() if ids is None else Q(id__in=ids)).order_by("id")


@prepared
def _entries(events: list[EventId] | None) -> QuerySet[EntryRow]:
    return EntryRow.objects.filter(Q() if events is None else Q(event__in=events)).order_by("id")


@prepared
def _sections(events: list[EventId] | None) -> QuerySet[SectionRow]:
    return SectionRow.objects.filter(Q() if events is None else Q(event__in=events))


def read_games(rows: QuerySet[GameRow]) -> Games:
    """By columns and past Django's converters, which take ten times as long."""
    readers = _readers()
    games = Games()
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*_GAME_CELLS).query.sql_with_params())
        while batch := cursor.fetchmany(_ROWS_AT_ONCE):
            columns = {}
            for name, cells in zip(GAME_COLUMNS, zip(*batch, strict=True), strict=True):
                if name not in Game._field_defaults or cells.count(Game._field_defaults[name]) < len(cells):
                    columns[name] = list(map(readers[name], cells)) if name in readers else cells
            games.extend_columns(columns)
    return games


def games_by_id(ids: Iterable[int]) -> dict[int, Game]:
    wanted = list(ids)
    games = read_games(GameRow.objects.filter(id__in=wanted)) if wanted else Games()
    return dict(zip(games.column("id"), games, strict=True))


def _readers() -> dict[str, Callable[[Any], Any]]:
    """Each remembers its answers, so that equal cells share one object."""
    player = cache(lambda id: id or NOBODY)
    rank = cache(lambda text: Rank.parse(text) if text else None)
    shared = {name: cache(lambda cell: cell) for name in ("time", "event", "komi", "time_control")}
    ours = {"white": player, "black": player, "white_rank": rank, "black_rank": rank}
    return {**shared, **ours, "date": cache(date.fromisoformat), "result": cache(Result), "kind": cache(Kind)}
