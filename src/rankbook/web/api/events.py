import datetime as dt
from typing import Annotated

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from rankbook.club.accounts.rights import Right
from rankbook.club.book.events import create_event, edit_event, enter, latest_events, remove_entry
from rankbook.club.book.models import EntryRow, EventRow, PlayerRow
from rankbook.club.book.operation import find
from rankbook.club.book.placings import event_standings
from rankbook.club.book.players import find_player
from rankbook.club.payloads import Json, cells_of, player_json
from rankbook.model.events import Sport
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.api.scopes import Scope, token_actor
from rankbook.web.api.shapes import Body, Count, Figure, Page, Paging, PlayerName, Text, paged
from rankbook.web.shell.words import say

router = Router(tags=["events"])
_ENTRY = "/events/{int:event}/entries/{int:player}"


class EventDetails(Schema):
    name: Text | None = None
    sport: Sport | None = None
    start: dt.date | None = None
    end: dt.date | None = None
    place: Text | None = None
    size: Count | None = None
    komi: Figure | None = None
    time_control: Text | None = None


class EventChanges(EventDetails, Body):
    """Only the keys that are given change, and null clears one."""


class NewEvent(EventChanges):
    name: Annotated[Text, Field(min_length=1, examples=["Spring Open"])]


class Event(EventDetails):
    id: int


class Events(Page):
    events: list[Event]


class EntryDetails(Schema):
    rank: Text | None = Field(None, examples=["15k"])
    rating: Figure | None = None
    section: Text | None = None


class EntryChanges(EntryDetails, Body):
    pass


class Entry(EntryDetails):
    player: PlayerName


class Entries(Page):
    entries: list[Entry]


class Placing(Schema):
    place: int = Field(description="Within the division.")
    division: str | None
    player: PlayerName
    score: float
    tiebreaks: dict[str, float | None]
    detail: str


class Standings(Page):
    round: int
    players: list[Placing]


@router.get("/events", response=Events, auth=Scope(Right.READ))
def list_events(request: HttpRequest, paging: Query[Paging]) -> Json:
    """The latest first. An event's results are at `/games?event=ID`."""
    return paged("events", latest_events(), paging, _event)


@router.post("/events", response={201: Event}, auth=Scope(Right.ORGANISE))
def add_event(request: HttpRequest, event: NewEvent) -> Status[Json]:
    """Games join it by giving its name as their `event`."""
    return Status(201, _event(create_event(token_actor(request), **event.given())))


@router.get("/events/{int:event}", response=Event, auth=Scope(Right.READ))
def read_event(request: HttpRequest, event: int) -> Json:
    return _event(find(EventRow, event))


@router.patch("/events/{int:event}", response=Event, auth=Scope(Right.ORGANISE))
def change_event(request: HttpRequest, event: int, changes: EventChanges) -> Json:
    edit_event(token_actor(request), event, **changes.given())
    return _event(find(EventRow, event))


@router.get("/events/{int:event}/entries", response=Entries, auth=Scope(Right.READ))
def list_entries(request: HttpRequest, event: int, paging: Query[Paging]) -> Json:
    return paged("entries", find(EventRow, event).entries.select_related("player").order_by("id"), paging, _entry)


@router.put(_ENTRY, response=Entry, auth=Scope(Right.ORGANISE))
def put_entry(request: HttpRequest, event: int, player: int, entry: EntryChanges) -> Json:
    """Enters a player, or changes their entry."""
    return _entry(enter(token_actor(request), event, player, **entry.given()))


@router.delete(_ENTRY, response={204: None}, auth=Scope(Right.ORGANISE))
def delete_entry(request: HttpRequest, event: int, player: int) -> Status[None]:
    """Any games that they played in the event stay."""
    remove_entry(token_actor(request), event, find_player(player).id)
    return Status(204, None)


@router.get("/events/{int:event}/standings", response=Standings, auth=Scope(Right.READ))
def read_standings(request: HttpRequest, event: int, paging: Query[Paging]) -> Json:
    if not (found := event_standings(row := find(EventRow, event))):
        raise Refusal(Reason("api.no_standings", name=row.name))
    _, table = found
    placed = [(division, line) for division in table.divisions for line in division.rows]
    shown = placed[paging.offset : paging.offset + paging.limit]
    rows = PlayerRow.objects.in_bulk([line.player for _, line in shown])
    players = [
        {"division": division.name or None, "player": player_json(rows[line.player])}
        | {"place": line.place, "score": line.score, "tiebreaks": line.tiebreaks, "detail": say(line.reason)}
        for division, line in shown
    ]
    return {"round": table.round, "players": players, "total": len(placed)}


def _event(row: EventRow) -> Json:
    return cells_of(row, Event.model_fields)


def _entry(row: EntryRow) -> Json:
    return cells_of(row, EntryDetails.model_fields) | {"player": player_json(row.player)}
