import datetime as dt
from dataclasses import replace
from typing import Annotated

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status
from pydantic import WithJsonSchema

from rankbook.club.accounts.rights import Right
from rankbook.club.book.events import create_event, edit_event, enter, latest_events, remove_entry
from rankbook.club.book.fields import as_json
from rankbook.club.book.models import EntryRow, EventRow, PlayerRow
from rankbook.club.book.operation import find, operation
from rankbook.club.book.players import find_player
from rankbook.club.book.records import counted_games
from rankbook.club.book.terms import column
from rankbook.club.events import attendance, closing, entries, planning, rounds
from rankbook.club.events.closing import check_placing, event_report
from rankbook.club.events.models import ManagedEvent
from rankbook.club.payloads import Json, cells_of, game_json, player_json
from rankbook.model.events import Setup, Sport, System
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.systems import IN_RECORD_BOOK
from rankbook.web.api.games import Game
from rankbook.web.api.guards import TokenScope, lock, token_actor
from rankbook.web.api.shapes import Body, Count, Figure, Page, Paging, PlayerName, Text, paged
from rankbook.web.shell.words import say

router = Router(tags=["events"])
_OFFERED = WithJsonSchema({"type": "string", "enum": list(map(str, IN_RECORD_BOOK))})
_SETUP = ("system", "rounds", "tiebreaks", "bar", "floor")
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
    system: Annotated[System, _OFFERED] | None = Field(
        None, description="How it is paired and placed. Null leaves that to its games."
    )
    rounds: Annotated[int, Field(ge=1, le=999)] | None = Field(None, description="As planned.")
    tiebreaks: Annotated[list[Text], Field(max_length=20)] | None = Field(None, examples=[["MMS", "SOSM"]])
    bar: Text | None = Field(None, description="Of a McMahon, as `floor` is.", examples=["3d"])
    floor: Text | None = None


class EventChanges(EventDetails, Body):
    """Only the keys that are given change, and null clears one."""

    finished: bool = Field(False, description="True closes it to new games and entries, and false reopens it.")


class NewEvent(EventDetails, Body):
    name: Annotated[Text, Field(min_length=1, examples=["Spring Open"])]


class Event(EventDetails):
    id: int
    rounds: int | None = None
    tiebreaks: list[str] | None = None
    finished: bool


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


class NewRound(Body):
    round: Annotated[int, Field(ge=1, le=999)]
    date: dt.date | None = Field(None, description="By default today, within the event's days.")


class PairedRound(Schema):
    round: int
    games: list[Game] = Field(description="Its tables, which wait with the result `*`, and its byes.")
    warnings: list[str] = Field(description="The rules that no pairing could keep.")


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


@router.get("/events", response=Events, auth=TokenScope(Right.READ))
def list_events(request: HttpRequest, paging: Query[Paging]) -> Json:
    """The latest first. An event's results are at `/games?event=ID`."""
    return paged("events", latest_events(), paging, _event)


@router.post("/events", response={201: Event}, auth=TokenScope(Right.ORGANISE))
def add_event(request: HttpRequest, event: NewEvent) -> Status[Json]:
    """Games join it by giving its name as their `event`."""
    given = event.given()
    with operation(token_actor(request)) as op:
        row = create_event(op.actor, **_details(given, Setup()))
        if not given.keys().isdisjoint(_SETUP):
            check_placing(row.id)
        return Status(201, _event(row))


@router.get("/events/{int:event}", response=Event, auth=TokenScope(Right.READ))
def read_event(request: HttpRequest, event: int) -> Json:
    return _event(find(EventRow, event))


@router.patch("/events/{int:event}", response=Event, auth=TokenScope(Right.ORGANISE))
def change_event(request: HttpRequest, event: int, changes: EventChanges) -> Json:
    """Rounds that were paired here follow new days."""
    given = changes.given()
    with operation(token_actor(request)) as op:
        if (finished := given.pop("finished", None)) is False:
            closing.reopen(op.actor, event)
        row = find(EventRow, event)
        details = _details(given, row.setup)
        setup = details.pop("setup", row.setup)
        if setup != row.setup and _is_run_here(event):
            planning.replan_event(op.actor, event, setup=setup)
        edit_event(op.actor, event, setup=setup, **details)
        if setup != row.setup:
            check_placing(event)
        if finished:
            closing.close(op.actor, event)
        return _event(find(EventRow, event))


@router.post(
    "/events/{int:event}/rounds", response={201: PairedRound}, exclude_unset=True, auth=TokenScope(Right.ORGANISE)
)
def pair_round(request: HttpRequest, event: int, wanted: NewRound) -> Status[Json]:
    """Pairs the next round and releases it. Asked again, it gives the same round. Results go to `POST /games`."""
    if not _is_run_here(event):  # a refused pairing must undo taking the event over, so others wait this once
        lock(request)
    release = rounds.pair_for_release(token_actor(request), event, wanted.round, wanted.date)
    lock(request)
    warnings = release()
    games = counted_games().filter(event=event, round=wanted.round).select_related("white", "black", "event")
    return Status(201, {"round": wanted.round, "games": [*map(game_json, games)], "warnings": [*map(say, warnings)]})


@router.get("/events/{int:event}/entries", response=Entries, auth=TokenScope(Right.READ))
def list_entries(request: HttpRequest, event: int, paging: Query[Paging]) -> Json:
    return paged("entries", find(EventRow, event).entries.select_related("player").order_by("id"), paging, _entry)


@router.put(_ENTRY, response=Entry, auth=TokenScope(Right.ORGANISE))
def put_entry(request: HttpRequest, event: int, player: int, entry: EntryChanges) -> Json:
    """Enters a player, or changes their entry, with the checks that the pages make."""
    given = entry.given()
    given |= {"rank": _rank("rank", given["rank"])} if "rank" in given else {}
    given |= {"section": given["section"] or ""} if "section" in given else {}
    with operation(token_actor(request)) as op:
        entries.put_entry(op.actor, event, player, **given)
        return _entry(enter(op.actor, event, player))


@router.delete(_ENTRY, response={204: None}, auth=TokenScope(Right.ORGANISE))
def delete_entry(request: HttpRequest, event: int, player: int) -> Status[None]:
    """Any games that they played in the event stay. In one that is run here, a player who has some is withdrawn."""
    with operation(token_actor(request)) as op:
        entrant = find_player(player).id
        if _is_run_here(event) and EntryRow.objects.filter(event=event, player=entrant).exists():
            attendance.withdraw(op.actor, event, entrant)
        else:
            remove_entry(op.actor, event, entrant)
    return Status(204, None)


@router.get("/events/{int:event}/standings", response=Standings, auth=TokenScope(Right.READ))
def read_standings(request: HttpRequest, event: int, paging: Query[Paging]) -> Json:
    if not (report := event_report(row := find(EventRow, event))):
        raise Refusal(Reason("api.no_standings", name=row.name))
    table = report.standings
    placed = [(division, line) for division in table.divisions for line in division.rows]
    shown = placed[paging.offset : paging.offset + paging.limit]
    rows = PlayerRow.objects.in_bulk([line.player for _, line in shown])
    players = [
        {"division": division.name or None, "player": player_json(rows[line.player])}
        | {"place": line.place, "score": line.score, "tiebreaks": line.tiebreaks, "detail": say(line.reason)}
        for division, line in shown
    ]
    return {"round": table.round, "players": players, "total": len(placed)}


def _is_run_here(event: int) -> bool:
    return ManagedEvent.objects.filter(pk=event).exists()


def _details(given: Json, setup: Setup) -> Json:
    """With the keys that are parts of the setup folded into it."""
    details = {name: value for name, value in given.items() if name not in _SETUP}
    bounds: Json = {name: _rank(name, given[name]) for name in ("bar", "floor") if name in given}
    plan: Json = {name: given[name] for name in ("system", "rounds") if name in given}
    plan |= {"tiebreaks": tuple(given["tiebreaks"] or ())} if "tiebreaks" in given else {}
    return details | {"setup": replace(setup, scoring=replace(setup.scoring, **bounds), **plan)}


def _rank(field: str, text: str | None) -> Rank | None:
    try:
        return Rank.parse(text) if text and text.strip() else None
    except ValueError:
        raise Refusal(Reason("book.value_wrong", field=column(field), value=(text or "")[:40])) from None


def _event(row: EventRow) -> Json:
    setup = row.setup
    plan = {"system": setup.system, "rounds": setup.rounds, "tiebreaks": list(setup.tiebreaks) or None}
    bounds = {"bar": as_json(setup.scoring.bar), "floor": as_json(setup.scoring.floor)}
    return cells_of(row, (name for name in Event.model_fields if name not in _SETUP)) | plan | bounds


def _entry(row: EntryRow) -> Json:
    return cells_of(row, EntryDetails.model_fields) | {"player": player_json(row.player)}
