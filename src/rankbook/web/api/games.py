import datetime as dt
from typing import Annotated, Literal, TypeAlias

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from rankbook.club.accounts.rights import Right
from rankbook.club.book.aliases import kept_id, played_by
from rankbook.club.book.games import Recorded, Submission, correct_game, record_each
from rankbook.club.book.group_commit import record_together
from rankbook.club.book.models import GameRow
from rankbook.club.book.operation import find
from rankbook.club.book.sheet_rows import read_row
from rankbook.club.payloads import Json, game_json
from rankbook.model.games import Kind, Result
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.api.guards import KEY_HEADER, TokenScope, lock, token_actor
from rankbook.web.api.shapes import Body, Count, EventName, Figure, Id, Page, Paging, PlayerName, Text, paged
from rankbook.web.shell.words import say

router = Router(tags=["games"])
Cell: TypeAlias = Text | int | float | None
_MOST_IN_A_BATCH = 500


class NewGame(Body):
    """One row of the games sheet. Each value is read as that sheet's cell would be."""

    white: Text = Field(min_length=1, examples=["Mei Lin"])
    black: Text | None = Field(None, description="Empty for a bye.", examples=["Omar Aziz"])
    result: Text = Field(min_length=1, examples=["1-0", "0-1", "1/2-1/2", "B+R", "bye"])
    date: Text | None = Field(
        None,
        description="By default the club's today. A time with a zone is put on the club's clock.",
        examples=["2025-03-01 14:30", "2025-03-01T14:30:00.456Z"],
    )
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


class NewGames(Body):
    games: Annotated[list[NewGame], Field(min_length=1, max_length=_MOST_IN_A_BATCH)]


class GameDetails(Schema):
    result: Result | None = None
    date: dt.date | None = None
    time: Text | None = Field(None, description="On the club's clock.", examples=["14:30:00"])
    round: Count | None = None
    table: int | None = None
    handicap: Count | None = None
    komi: Figure | None = None
    size: Count | None = None
    moves: Count | None = None
    time_control: Text | None = None
    kind: Kind | None = None
    white_rank: Text | None = None
    black_rank: Text | None = None
    void: bool = Field(False, description="Struck out: it counts nowhere.")


class GameChanges(GameDetails, Body):
    """Only the keys that are given change, and null clears one."""

    time: Annotated[str, Field(pattern=r"^[0-9]{2}:[0-9]{2}(:[0-9]{2})?$")] | None = None
    white: Id | None = None
    black: Id | None = None
    event: Id | None = None
    why: Text = Field("", description="For the audit log.")


class Game(GameDetails):
    id: int
    white: PlayerName
    black: PlayerName | None = Field(description="Null for a bye.")
    event: EventName
    warnings: list[str] = Field(
        default_factory=list, description="Only in the answer that records it, and only if its event was finished."
    )


class Games(Page):
    games: list[Game]


class GamesQuery(Paging):
    player: Id | None = None
    event: Id | None = None
    since: dt.date | None = None
    until: dt.date | None = None
    void: bool = Field(False, description="True gives the games that are struck out instead.")


@router.post("/games", response={201: Game}, exclude_unset=True, auth=TokenScope(Right.RECORD))
def record_game(request: HttpRequest, game: NewGame) -> Status[Json]:
    """Records one game, and adds players who are named for the first time. It answers once the game is on disk.

    If its event has a table of these two players that waits for a result, that game is given the result and returned.
    Its `Idempotency-Key` is kept for as long as the game is, whichever token sent it.
    """
    actor, key = token_actor(request), request.headers.get(KEY_HEADER, "")
    return Status(201, _answer(record_together(actor, _submission(game, key))))


@router.post("/games/batch", response={201: Games}, exclude_unset=True, auth=TokenScope(Right.RECORD))
def record_games(request: HttpRequest, batch: NewGames) -> Status[Json]:
    """Records all of these games, or none. A refusal names every wrong game, counting from 1."""
    read: dict[int, Submission] = {}
    outcomes: dict[int, Recorded | Refusal] = {}
    for number, game in enumerate(batch.games, 1):
        try:
            read[number] = _submission(game)
        except Refusal as refusal:
            outcomes[number] = refusal
    outcomes |= zip(read, record_each(lock(request).actor, list(read.values())), strict=True)
    if problems := [
        Reason("api.in_batch", number=number, problem=note.reason)
        for number, outcome in sorted(outcomes.items())
        if isinstance(outcome, Refusal)
        for note in outcome.problems
    ]:
        raise Refusal(*problems)
    games = [_answer(outcome) for outcome in outcomes.values() if isinstance(outcome, Recorded)]
    return Status(201, {"games": games, "total": len(games)})


@router.get("/games", response=Games, exclude_unset=True, auth=TokenScope(Right.READ))
def list_games(request: HttpRequest, wanted: Query[GamesQuery]) -> Json:
    """In play order."""
    filters = {"void": wanted.void, "event": wanted.event, "date__gte": wanted.since, "date__lte": wanted.until}
    rows = GameRow.objects.filter(**{name: value for name, value in filters.items() if value is not None})
    if wanted.player:
        rows = rows.filter(played_by([kept_id(wanted.player)]))
    return paged("games", rows.select_related("white", "black", "event").order_by("position"), wanted, game_json)


@router.get("/games/{int:game}", response=Game, exclude_unset=True, auth=TokenScope(Right.READ))
def read_game(request: HttpRequest, game: int) -> Json:
    return game_json(find(GameRow, game))


@router.patch("/games/{int:game}", response=Game, exclude_unset=True, auth=TokenScope(Right.ORGANISE))
def change_game(request: HttpRequest, game: int, changes: GameChanges) -> Json:
    """Corrects, voids or restores a game. Every rating after it follows."""
    correct_game(token_actor(request), game, **changes.given())
    return game_json(find(GameRow, game))


def _answer(recorded: Recorded) -> Json:
    return game_json(recorded.game) | ({"warnings": [say(recorded.doubt)]} if recorded.doubt else {})


def _submission(game: NewGame, key: str = "") -> Submission:
    return read_row(game.model_dump(exclude_none=True, exclude={"sport"}), sport=game.sport or "", key=key)
