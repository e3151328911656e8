"""Every ladder action. A token acts for any player, who is named by id."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Literal

from django.http import Http404, HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema, Status
from pydantic import BaseModel

from rankbook.club.accounts.rights import Right
from rankbook.club.book.operation import find
from rankbook.club.ladders import challenges, managing, reading
from rankbook.club.ladders.models import ChallengeRow, LadderRow, Outcome
from rankbook.club.ladders.reading import Happening, MemberView, bouts, challenges_of, ladder_page, up_to_date
from rankbook.club.ladders.turns import Denied
from rankbook.club.payloads import Json, challenge_json, player_json
from rankbook.formats.tables import csv_bytes
from rankbook.model.events import Sport
from rankbook.model.reasons import Reason
from rankbook.web.api.guards import TokenScope, lock, token_actor
from rankbook.web.api.shapes import Body, Id, Page, Paging, PlayerName, Text, paged
from rankbook.web.ladders.visitors import ladder_at, player_at
from rankbook.web.shell.words import say

# What the ladders' operations take and give.


class NewLadder(Body):
    name: Annotated[Text, Field(min_length=1, max_length=200)]
    sport: Sport = Sport.GO
    rules: Literal["ogs-ladder", "club-ladder"] = "ogs-ladder"
    size: int | None = Field(None, ge=0, le=99, description="The board's, in place of the preset's.")


class Joiner(Body):
    player: Id


class NewChallenge(Body):
    challenger: Id
    defender: Id


class LadderReport(Body):
    player: Id = Field(description="Who says so.")
    winner: Id | None = Field(description="Null for a draw, or if it was not played.")
    played: bool = Field(True, description="False disputes the other's report, and takes the player's own back.")
    confirming: bool = Field(False, description="Refused, and no dispute, unless it agrees with the other's word.")


class LadderResult(Body):
    outcome: Literal["win", "draw", "forfeit", "cancelled"] = "win"
    winner: Id | None = Field(None, description="Of a win or a forfeit.")
    moves: int | None = Field(None, ge=0, le=100_000)
    komi: float | None = Field(None, ge=-1000, le=1000)


class Online(Body):
    players: list[Id] = Field(max_length=1000)


class Holiday(Body):
    on_holiday: bool


class GameTerms(Schema):
    """The clock is Fischer time. 0 and "" leave a matter to the players."""

    size: int
    rules: str
    handicap: int
    colours: str
    rated: bool
    gamepoints: bool
    initial_days: float
    increment_days: float
    most_days: float
    weekend_pause: bool


class LadderHead(Schema):
    slug: str
    name: str
    sport: Sport
    terms: GameTerms


class LadderHeads(Page):
    ladders: list[LadderHead]


class Denial(BaseModel):
    code: str = Field(examples=["out-of-reach"])
    reason: str
    detail: str
    until: datetime | None = Field(description="When it ends, if time alone ends it.")


class LadderLine(BaseModel):
    player: PlayerName
    position: int | None = Field(description="Null off the ladder.")
    reach: int | None
    rating: float | None
    on_holiday: bool
    outgoing: int
    incoming: int
    refusal: Denial | None = Field(description="Why `challenger` cannot challenge them, or why they cannot join.")


class LadderLines(LadderHead, Page):
    members: list[LadderLine]


class Position(Schema):
    time: datetime
    position: int | None


class LadderMember(LadderLine):
    removal: datetime | None = Field(description="When they are removed, unless they come online.")
    positions: list[Position]


class LadderAnswer(Schema):
    player: PlayerName
    outcome: Literal["win", "draw", "not-played"] | None = Field(description="Null for a reply that 0.1.0 took.")
    winner: PlayerName | None


class LadderChallenge(Schema):
    id: int
    ladder: str = Field(description="Its slug.")
    challenger: PlayerName
    defender: PlayerName
    white: PlayerName
    black: PlayerName
    issued: datetime
    deadline: datetime | None
    counts_from: datetime | None = Field(description="When the report counts, unless it has been answered.")
    state: Literal["open", "reported", "disputed", "ended"]
    standard: bool = Field(description="A player left the ladder, so it moves nobody and costs gamepoints.")
    terms: GameTerms
    reporter: PlayerName | None
    winner: PlayerName | None = Field(description="As reported, until it has ended.")
    answers: list[LadderAnswer] = Field(description="The report, and then a reply that differs.")
    outcome: Outcome | None
    ended: datetime | None
    game: int | None = Field(description="The id of the recorded game.")


class LadderChallenges(Page):
    challenges: list[LadderChallenge]


class LadderEvent(Schema):
    time: datetime
    action: str = Field(examples=["join", "challenge", "win"])
    player: PlayerName | None
    opponent: PlayerName | None
    challenge: int | None = Field(description="Its id.")
    detail: str


class LadderHistory(Page):
    history: list[LadderEvent]


def head_json(row: LadderRow) -> Json:
    return {"slug": row.slug, "name": row.name, "sport": row.sport, "terms": asdict(row.settings.game)}


def denial_json(denied: Denied) -> Json:
    return {"code": denied.code, "reason": denied.reason.key, "detail": say(denied), "until": denied.until}


def rung_json(rung: MemberView) -> Json:
    refusal = rung.denied and denial_json(rung.denied)
    return rung._asdict() | {"player": player_json(rung.player), "refusal": refusal}


def happening_json(happening: Happening) -> Json:
    fact = happening.fact
    return {
        "time": fact.time,
        "action": fact.verb,
        "player": player_json(happening.player),
        "opponent": player_json(happening.opponent),
        "challenge": fact.challenge_id,
        "detail": say(happening.reason),
    }


# Every ladder action. A token acts for any player, who is named by id.


router = Router(tags=["ladders"])
_READ, _RECORD, _ORGANISE = TokenScope(Right.READ), TokenScope(Right.RECORD), TokenScope(Right.ORGANISE)
_LADDER = "/ladders/{slug:slug}"
_CHALLENGE = _LADDER + "/challenges/{int:challenge}"
_MEMBER = _LADDER + "/members/{int:player}"


class RungsQuery(Paging):
    challenger: Id | None = Field(None, description="Says for each line why this player cannot challenge it.")


class HistoryQuery(Paging):
    player: Id | None = None


class ChallengesQuery(HistoryQuery):
    ended: bool | None = None


def _game(slug: str, challenge: int) -> ChallengeRow:
    if (game := find(ChallengeRow, challenge)).ladder_id != (ladder := ladder_at(slug)).id:
        raise Http404
    game.ladder = ladder
    return game


def _challenge_json(game: ChallengeRow) -> Json:
    return challenge_json(*bouts([game]))


def _member_json(row: LadderRow, player: int) -> Json:
    own = ladder_page(row, player, limit=0).own
    return rung_json(own) if own else {}


@router.get("/ladders", response=LadderHeads, auth=_READ)
def list_ladders(request: HttpRequest, paging: Query[Paging]) -> Json:
    return paged("ladders", LadderRow.objects.all(), paging, head_json)


@router.post("/ladders", response={201: LadderHead}, auth=_ORGANISE)
def add_ladder(request: HttpRequest, new: NewLadder) -> Status[Json]:
    rulebook = managing.preset_for(new.rules, new.sport, new.size)
    return Status(201, head_json(managing.create_ladder(token_actor(request), new.name, rulebook, new.sport)))


@router.get(_LADDER, response=LadderLines, auth=_READ)
def read_ladder(request: HttpRequest, slug: str, query: Query[RungsQuery]) -> Json:
    """From the top."""
    row, viewer = up_to_date(ladder_at(slug)), query.challenger and player_at(query.challenger)
    page = ladder_page(row, viewer, offset=query.offset, limit=query.limit)
    return head_json(row) | {"members": [rung_json(rung) for rung in page.rungs], "total": page.total}


@router.get(_LADDER + "/history", response=LadderHistory, auth=_READ)
def read_ladder_history(request: HttpRequest, slug: str, query: Query[HistoryQuery]) -> Json:
    """Newest first."""
    facts = reading.notable_facts(up_to_date(ladder_at(slug)), query.player)
    page = reading.happenings(facts[query.offset : query.offset + query.limit])
    return {"history": [happening_json(each) for each in page], "total": facts.count()}


@router.get(
    _LADDER + "/log",
    auth=_ORGANISE,
    openapi_extra={"responses": {200: {"description": "The log", "content": {"text/csv": {"schema": {}}}}}},
)
def read_ladder_log(request: HttpRequest, slug: str) -> HttpResponse:
    """Everything that was admitted, as the sheet that `rankbook ladder` reads."""
    log = reading.log_of(up_to_date(ladder_at(slug)))
    return HttpResponse(csv_bytes(log), content_type="text/csv; charset=utf-8")


@router.post(_LADDER + "/members", response={201: LadderLine}, auth=_RECORD)
def join_ladder(request: HttpRequest, slug: str, joiner: Joiner) -> Status[Json]:
    """At the bottom."""
    row = ladder_at(slug)
    managing.note_online([joiner.player])
    managing.join(token_actor(request), row.id, joiner.player)
    return Status(201, _member_json(row, joiner.player))


@router.get(_MEMBER, response=LadderMember, auth=_READ)
def read_member(request: HttpRequest, slug: str, player: int) -> Json:
    """Where a player stands and has stood, or why they cannot join."""
    row, found = up_to_date(ladder_at(slug)), player_at(player)
    positions = [{"time": time, "position": position} for time, position in reading.positions_of(row, found)]
    return _member_json(row, found) | {"positions": positions}


@router.delete(_MEMBER, response={204: None}, auth=_RECORD)
def withdraw_from_ladder(request: HttpRequest, slug: str, player: int) -> Status[None]:
    """Their open challenges become standard games."""
    managing.withdraw(token_actor(request), ladder_at(slug).id, player_at(player))
    return Status(204, None)


@router.get(_LADDER + "/challenges", response=LadderChallenges, auth=_READ)
def list_challenges(request: HttpRequest, slug: str, query: Query[ChallengesQuery]) -> Json:
    """Newest first."""
    found = challenges_of(up_to_date(ladder_at(slug)), query.player)
    found = found if query.ended is None else found.filter(ended__isnull=not query.ended)
    page = bouts(found[query.offset : query.offset + query.limit])
    return {"challenges": [challenge_json(bout) for bout in page], "total": found.count()}


@router.post(_LADDER + "/challenges", response={201: LadderChallenge}, auth=_RECORD)
def issue_challenge(request: HttpRequest, slug: str, new: NewChallenge) -> Status[Json]:
    """Answers with the game's settings and colours. A refusal has the rule's `code`, and `until` if time ends it."""
    row = ladder_at(slug)
    managing.note_online([new.challenger])
    return Status(
        201, _challenge_json(challenges.challenge(token_actor(request), row.id, new.challenger, new.defender))
    )


@router.get(_CHALLENGE, response=LadderChallenge, auth=_READ)
def read_challenge(request: HttpRequest, slug: str, challenge: int) -> Json:
    up_to_date(ladder_at(slug))
    return _challenge_json(_game(slug, challenge))


@router.post(_CHALLENGE + "/reports", response=LadderChallenge, auth=_RECORD)
def report_result(request: HttpRequest, slug: str, challenge: int, said: LadderReport) -> Json:
    """One player's word. The other's confirms the result if it agrees, and disputes it if it does not."""
    actor, game = token_actor(request), _game(slug, challenge).id
    if said.played:
        return _challenge_json(challenges.report(actor, game, said.player, said.winner, confirming=said.confirming))
    if said.winner:
        raise Denied("wrong-winner", Reason("ladders.wrong_winner"))
    return _challenge_json(challenges.deny_played(actor, game, said.player))


@router.delete(_CHALLENGE + "/reports/{int:player}", response=LadderChallenge, auth=_RECORD)
def take_report_back(request: HttpRequest, slug: str, challenge: int, player: int) -> Json:
    """With no result left standing, the deadline runs on from where it stopped."""
    return _challenge_json(challenges.take_back(token_actor(request), _game(slug, challenge).id, player_at(player)))


@router.post(_CHALLENGE + "/result", response=LadderChallenge, auth=_RECORD)
def settle_challenge(request: HttpRequest, slug: str, challenge: int, result: LadderResult) -> Json:
    """The server's own word, which needs no confirming. It records the game: do not send that to `/games` too."""
    actor, game, outcome = token_actor(request), _game(slug, challenge).id, Outcome(result.outcome)
    return _challenge_json(challenges.settle(actor, game, outcome, result.winner, moves=result.moves, komi=result.komi))


@router.post("/presence", response={204: None}, auth=_RECORD)
def note_presence(request: HttpRequest, online: Online) -> Status[None]:
    """These players are online now, so no ladder removes them for absence. Once a day each is enough."""
    if managing.unnoted(online.players):
        lock(request)
        managing.note_online(online.players)
    return Status(204, None)


@router.put("/players/{int:player}/holiday", response=Holiday, auth=_RECORD)
def set_holiday(request: HttpRequest, player: int, flag: Holiday) -> Holiday:
    """On every ladder."""
    managing.set_holiday(token_actor(request), player_at(player), flag.on_holiday)
    return flag
