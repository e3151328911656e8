"""An event's teams, and a knock-out's bracket."""

from dataclasses import replace
from typing import Annotated

from django.http import HttpRequest
from ninja import Field, Router, Schema

from rankbook.club.accounts.rights import Right
from rankbook.club.book.aliases import kept_id
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.operation import find, operation
from rankbook.club.events import entries, planning, teams
from rankbook.club.events.closing import event_report
from rankbook.club.events.state import state_of
from rankbook.club.payloads import Json, player_json
from rankbook.model.events import KnockoutRules, System, TeamRules
from rankbook.model.events import Team as Squad
from rankbook.model.games import Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.bracket import Part
from rankbook.tournament.systems import Setting, system_of
from rankbook.tournament.teams.matches import MOST_BOARDS, MOST_TEAMS, TeamEvent
from rankbook.web.api.guards import TokenScope, token_actor
from rankbook.web.api.shapes import Body, Id, PlayerName, Text
from rankbook.web.shell.words import say

router = Router(tags=["events"])
_TEAMS, _BRACKET = "/events/{int:event}/teams", "/events/{int:event}/bracket"


class NewSquad(Body):
    name: Text
    players: Annotated[list[Id], Field(max_length=2 * MOST_BOARDS)] = Field(description="From board 1 down.")


class NewSquads(Body):
    boards: Annotated[int, Field(ge=1, le=MOST_BOARDS)]
    teams: Annotated[list[NewSquad], Field(max_length=MOST_TEAMS)] = Field(description="In the order of the seeds.")


class NewLineup(Body):
    players: Annotated[list[Id | None], Field(max_length=MOST_BOARDS)] | None = Field(
        description="By board, with null for an empty one. Null for all of it goes back to the squad's order."
    )


class Team(Schema):
    number: int
    name: str
    players: list[PlayerName]
    lineups: dict[int, list[int | None]] = Field(description="By round, the players' ids.")
    place: int
    match_points: float
    game_points: float
    tiebreaks: dict[str, float | None]
    detail: str


class TeamMatch(Schema):
    round: int
    teams: list[int] = Field(description="Their numbers. One team alone has a round off.")
    finished: bool
    match_points: list[float]
    game_points: list[float]
    games: list[int]


class Teams(Schema):
    boards: int
    teams: list[Team] = Field(description="Best first.")
    matches: list[TeamMatch]


class BracketRules(Body):
    games: Annotated[int, Field(ge=1, le=12)] = 1
    playoffs: Annotated[list[Text], Field(max_length=4)] = Field([], description="The speed of each pair of games.")
    armageddon: Text = ""
    third_place: bool = False
    plate: bool = False
    groups: Annotated[int, Field(ge=0, le=26)] = 0
    qualifiers: Annotated[int, Field(ge=1, le=16)] = 2


class CupMatch(Schema):
    section: str | None
    part: Part
    stage: int
    title: str
    players: list[PlayerName | None] = Field(description="Null for a bye, and for somebody who is not yet known.")
    points: list[float]
    winner: int | None
    games: list[int]


class Bracket(Schema):
    matches: list[CupMatch] = Field(description="Stage by stage, from the top. Neighbours' winners meet.")


def _known(player: int | None) -> int | None:
    return None if player == NOBODY else player


@router.get(_TEAMS, response=Teams, auth=TokenScope(Right.READ))
def read_teams(request: HttpRequest, event: int) -> Json:
    report = event_report(find(EventRow, event))
    if not (report and report.teams):
        raise Refusal(*(report.remarks if report and report.remarks else [Reason("teams.none")]))
    held, rows = TeamEvent(report.tournament), PlayerRow.objects.in_bulk(report.tournament.entries)
    placed = [
        {name: getattr(row, name) for name in ("name", "place", "match_points", "game_points", "tiebreaks")}
        | {"number": row.team, "detail": say(row.reason)}
        | {"players": [player_json(rows[player]) for player in held.teams[row.team].players]}
        | {"lineups": {n: list(map(_known, seats)) for n, seats in held.teams[row.team].lineups.items()}}
        for row in report.teams.rows
    ]
    matches = [
        {name: getattr(it, name)[: 1 if it.is_bye else 2] for name in ("teams", "match_points", "game_points")}
        | {"round": it.round, "finished": it.result is not Result.UNFINISHED}
        | {"games": [board.game.id for board in it.boards]}
        for it in held.matches
    ]
    return {"boards": held.rules.boards, "teams": placed, "matches": matches}


@router.put(_TEAMS, response=Teams, auth=TokenScope(Right.ORGANISE))
def put_teams(request: HttpRequest, event: int, wanted: NewSquads) -> Json:
    """Makes it a team event that is paired here, and enters the players. Its `system` pairs the teams."""
    with operation(token_actor(request)) as op:
        planning.take_over(op.actor, event)
        setup = (state := state_of(event)).tournament.setup
        if state.released and not state.has_teams:
            raise Refusal(Reason("squads.list_fixed"))
        if not (setup.teams and setup.teams.boards == wanted.boards):
            rules = teams.with_usual_bye(replace(setup.teams or TeamRules(), boards=wanted.boards))
            planning.replan_event(op.actor, event, setup=replace(setup, teams=rules))
        squads = [Squad(it.name, tuple(map(kept_id, it.players))) for it in wanted.teams]
        entries.add_entries(op.actor, event, dict.fromkeys(player for it in squads for player in it.players))
        teams.set_teams(op.actor, event, squads)
        return read_teams(request, event)


@router.put(_TEAMS + "/{int:team}/lineups/{int:round}", response=Teams, auth=TokenScope(Right.ORGANISE))
def put_lineup(request: HttpRequest, event: int, team: int, round: int, lineup: NewLineup) -> Json:
    """For a round that is not yet paired."""
    players = None if lineup.players is None else [kept_id(it) if it else NOBODY for it in lineup.players]
    with operation(token_actor(request)) as op:
        teams.set_lineup(op.actor, event, round, team, players)
        return read_teams(request, event)


@router.get(_BRACKET, response=Bracket, auth=TokenScope(Right.READ))
def read_bracket(request: HttpRequest, event: int) -> Json:
    setup = (row := find(EventRow, event)).setup
    if setup.teams or not system_of(setup.system or System.SWISS).takes(Setting.BRACKET):
        raise Refusal(Reason("cups.none"))
    tournament = report.tournament if (report := event_report(row)) else None
    rows = PlayerRow.objects.in_bulk(tournament.entries if tournament else ())
    matches = [
        {"section": it.section or None, "part": it.part, "stage": it.depth, "title": say(it.title)}
        | {"players": [player_json(rows[side]) if side in rows else None for side in it.sides], "points": it.points}
        | {"winner": _known(it.winner), "games": [game.id for game in it.games]}
        for it in (system_of(tournament).bracket(tournament) if tournament else ())
    ]
    return {"matches": matches}


@router.put(_BRACKET, response=Bracket, auth=TokenScope(Right.ORGANISE))
def put_bracket(request: HttpRequest, event: int, rules: BracketRules) -> Json:
    """Makes it a knock-out that is paired here, with these rules."""
    knockout = replace(KnockoutRules(**rules.given()), playoffs=tuple(rules.playoffs))
    with operation(token_actor(request)) as op:
        planning.take_over(op.actor, event)
        setup = replace(find(EventRow, event).setup, system=System.KNOCKOUT, knockout=knockout)
        planning.replan_event(op.actor, event, setup=setup)
        return read_bracket(request, event)
