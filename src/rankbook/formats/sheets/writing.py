"""The games sheet and the players sheet, as Rankbook writes them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import fields
from datetime import date, datetime, time
from itertools import count
from typing import Any

from rankbook.formats.tables import Cell, Table, csv_bytes, xlsx_bytes
from rankbook.formats.written import Written
from rankbook.model.events import Setup
from rankbook.model.games import UNDATED, EventId
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.model.record import Record

_AS_THEY_ARE = ("result", "handicap", "komi", "size", "moves", "time_control", "kind")
_ALWAYS = ("name", "id", "club", "rank", "rating")


def write_games(record: Record) -> Written:
    return Written(csv_bytes(games_table(record)), _unheld(record, players=False))


def write_players(record: Record) -> Written:
    return Written(csv_bytes(players_table(record)))


def write_workbook(record: Record) -> Written:
    return Written(xlsx_bytes([games_table(record), players_table(record)]), _unheld(record, players=True))


def games_table(record: Record) -> Table:
    games = record.games
    names = {NOBODY: ""} | {number: player.name for number, player in record.players.items()}
    ids = {NOBODY: ""} | _ids(record.players)
    columns: dict[str, Iterable[Any]] = {
        "date": map(_moment, games.column("date"), games.column("time")),
        "event": map(_event_names(record).__getitem__, games.column("event")),
        "round": games.column("round"),
        **{side: map(names.__getitem__, games.column(side)) for side in ("white", "black")},
        **{name: map(_cell, games.column(name)) for name in _AS_THEY_ARE},
        **{f"{side}_rank": map(_cell, _ranks(record, side)) for side in ("white", "black")},
        **{f"{side}_id": map(ids.__getitem__, games.column(side)) for side in ("white", "black")},
    }
    if any(table is not None for table in games.column("table")):
        columns["table"] = games.column("table")
    if not all(games.column("colours_known")):
        columns["colours"] = ("" if known else "unknown" for known in games.column("colours_known"))
    if any(games.column("requested")):
        columns["requested"] = map(_cell, games.column("requested"))
    return Table("games", list(columns), zip(*columns.values(), strict=True))


def players_table(record: Record) -> Table:
    """With the columns that anybody has a value for."""
    columns = {
        field.name: [_cell(getattr(player, field.name)) for player in record.players.values()]
        for field in fields(Player)
    }
    columns["id"] = list(_ids(record.players).values())
    kept = {name: cells for name, cells in columns.items() if name in _ALWAYS or set(cells) - {None, ""}}
    return Table("players", list(kept), zip(*kept.values(), strict=True))


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, tuple):
        return "; ".join(value)
    cell: Cell = str(value) if isinstance(value, Rank | str) else value
    return cell


def _moment(day: date, clock: time | None) -> date | None:
    return None if day == UNDATED else day if clock is None else datetime.combine(day, clock)


def _ranks(record: Record, side: str) -> Iterable[Rank | None]:
    """A sheet has no entries, so the rank of a player's entry goes beside each of their games."""
    ranks = record.games.column(f"{side}_rank")
    entered = {(id, one): entry.rank for id, event in record.events.items() for one, entry in event.entries.items()}
    seats = zip(record.games.column("event"), record.games.column(side), strict=True)
    return (rank or entered.get(seat) for rank, seat in zip(ranks, seats, strict=True)) if entered else ranks


def _ids(players: Mapping[PlayerId, Player]) -> dict[PlayerId, str]:
    """Namesakes without an id are given one, or they would read back as one player."""
    names = Counter(name_key(player.name) for player in players.values())
    taken = {player.id for player in players.values()}
    free = (id for id in map(str, count(1)) if id not in taken)
    return {
        number: player.id or (next(free) if names[name_key(player.name)] > 1 else "")
        for number, player in players.items()
    }


def _event_names(record: Record) -> dict[EventId, str]:
    """Events of one name are numbered, for the same reason."""
    names: dict[EventId, str] = {}
    taken: Counter[str] = Counter()
    for number, event in record.events.items():
        name = event.name
        while taken[name_key(name)]:
            taken[name_key(event.name)] += 1
            name = f"{event.name} ({taken[name_key(event.name)]})"
        taken[name_key(name)] += 1
        names[number] = name
    return names


def _unheld(record: Record, *, players: bool) -> tuple[Reason, ...]:
    notes = []
    if any(event.setup != Setup() for event in record.events.values()):
        notes.append(Reason("sheet.setup_not_held"))
    if not players and any(player != Player(player.name, player.id) for player in record.players.values()):
        notes.append(Reason("sheet.players_not_held"))
    return tuple(notes)
