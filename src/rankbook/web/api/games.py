from typing import Annotated, Any, Literal, TypeAlias

from django.http import HttpRequest
from ninja import Field, Header, Router, Schema, Status
from pydantic import ConfigDict

from rankbook.club.accounts.rights import Right
from rankbook.club.book.operation import Actor
from rankbook.club.book.sheet_rows import record_row
from rankbook.web.api.scopes import Scope, token_of

router = Router(tags=["games"])
_KEY: Any = Header("", alias="Idempotency-Key", max_length=255)  # type: ignore[type-arg]
Text: TypeAlias = Annotated[str, Field(max_length=300)]
Cell: TypeAlias = Text | int | float | None


class NewGame(Schema):
    """One row of the games sheet. Each value is read as that sheet's cell would be."""

    model_config = ConfigDict(extra="forbid")

    white: Text = Field(min_length=1, examples=["Mei Lin"])
    black: Text | None = Field(None, description="Empty for a bye.", examples=["Omar Aziz"])
    result: Text = Field(min_length=1, examples=["1-0", "0-1", "1/2-1/2", "B+R", "bye"])
    date: Text | None = Field(None, description="By default the club's today.", examples=["2025-03-01 14:30"])
    time: Text | None = None
    event: Text | None = None
    round: Cell = None
    table: Cell = None
    handicap: Cell = None
    komi: Cell = None
    size: Cell = None
    moves: Cell = None
    time_control: Cell = Field(None, examples=["8+2"])
    kind: Text | None = Field(None, examples=["free", "pair", "ladder"])
    white_rank: Text | None = None
    black_rank: Text | None = None
    white_id: Cell = Field(None, description="The school's own number, which tells namesakes apart.")
    black_id: Cell = None
    colours: Text | None = Field(None, examples=["unknown"])
    requested: Text | bool | None = None
    sport: Literal["go", "chess"] | None = Field(None, description="Of an event that is named for the first time.")


class RecordedGame(Schema):
    id: int
    date: str
    event: str
    white: str
    black: str | None
    result: str


@router.post("/games", response={201: RecordedGame}, auth=Scope(Right.RECORD))
def record_game(request: HttpRequest, game: NewGame, key: str = _KEY) -> Status[dict[str, Any]]:
    """Records one game, and adds players who are named for the first time. It answers once the game is on disk.

    A repeat with the same `Idempotency-Key` records nothing more, and gets the same answer.
    """
    cells = game.model_dump(exclude_none=True, exclude={"sport"})
    row = record_row(Actor(token_of(request).name), cells, sport=game.sport or "", key=key).game
    named = {"event": row.event.name, "white": row.white.name, "black": row.black and row.black.name}
    return Status(201, {"id": row.id, "date": row.date.isoformat(), "result": row.result, **named})
