"""What the ladders' operations take and give."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Literal

from ninja import Field, Schema
from pydantic import BaseModel

from rankbook.club.ladders.history import Happening
from rankbook.club.ladders.models import LadderRow, Outcome
from rankbook.club.ladders.reading import MemberView
from rankbook.club.ladders.turns import Denied
from rankbook.club.payloads import Json, player_json
from rankbook.model.events import Sport
from rankbook.web.api.shapes import Body, Id, Page, PlayerName, Text
from rankbook.web.shell.words import say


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
