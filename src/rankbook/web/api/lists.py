import datetime as dt
from typing import Annotated

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.matchups import matchup
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.players import find_player
from rankbook.club.book.preview import Stake, stakes
from rankbook.club.book.ratings import PlayerChange, list_page, player_rating
from rankbook.club.payloads import Json, cells_of, event_json, player_json
from rankbook.model.events import Sport
from rankbook.model.games import UNDATED
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.api.guards import TokenScope
from rankbook.web.api.shapes import (
    EventName,
    Id,
    ListLine,
    Page,
    Paging,
    PlayerName,
    Text,
    line_json,
    lines_json,
    paged,
)
from rankbook.web.shell.words import say

router = Router(tags=["lists"])
_UPDATING = "A replay is under way, so these ratings are from before the latest change."


class ListHead(Schema):
    slug: str = Field(description="Its name in addresses.")
    name: str
    sport: Sport | None
    size: int | None
    section: str | None
    school_class: str | None


class ListHeads(Page):
    lists: list[ListHead]


class LinesQuery(Paging):
    search: Text = Field("", description="Words of a name, in any case and order.")


class ListLines(Page):
    players: list[ListLine]
    updating: bool = Field(description=_UPDATING)


class RatingChange(Schema):
    date: dt.date | None
    event: EventName | None
    opponent: PlayerName | None
    before: float | None
    after: float | None
    rated: bool
    detail: str


class RatingHistory(Page):
    line: ListLine
    goals: list[str] = Field(description="What their next rank or title takes.")
    changes: list[RatingChange] = Field(description="Newest first.")
    updating: bool = Field(description=_UPDATING)


class Pair(Schema):
    one: Id
    other: Id
    handicap: Annotated[int, Field(ge=0, le=99)] | None = Field(None, description="Instead of the proper one.")
    komi: Annotated[float, Field(ge=-999, le=999)] | None = Field(None, description="Instead of the proper one.")
    size: Annotated[int, Field(ge=2, le=99)] | None = None
    time_control: Text | None = Field(None, examples=["8+2"])


class Prospect(Schema):
    rating: float | None
    rank: str | None
    detail: str | None


class Side(Schema):
    line: ListLine
    win: Prospect
    draw: Prospect
    loss: Prospect


class Matchup(Schema):
    white: Side
    black: Side
    handicap: int | None = Field(description="0 where no stones are placed; null in chess, and without ranks.")
    komi: float | None
    even: bool = Field(description="Either player may take Black.")
    detail: str | None = Field(description="Of the proper handicap.")
    expected: float = Field(description="White's expected score.")


@router.get("/lists", response=ListHeads, auth=TokenScope(Right.READ))
def list_lists(request: HttpRequest, paging: Query[Paging]) -> Json:
    return paged("lists", RatingList.objects.all(), paging, lambda row: cells_of(row, ListHead.model_fields))


@router.get("/lists/{slug:slug}", response=ListLines, exclude_unset=True, auth=TokenScope(Right.READ))
def read_list(request: HttpRequest, slug: str, wanted: Query[LinesQuery]) -> Json:
    """A rating list, best first, as `rankbook rate --format json` gives it."""
    page = list_page(find_list(slug), **wanted.model_dump())
    players = lines_json((line.listing, line.player, line.active) for line in page.lines)
    return {"players": players, "total": page.total, "updating": page.updating}


@router.get(
    "/lists/{slug:slug}/players/{int:player}", response=RatingHistory, exclude_unset=True, auth=TokenScope(Right.READ)
)
def read_history(request: HttpRequest, slug: str, player: int, paging: Query[Paging]) -> Json:
    """A player's line, and every change of theirs with its reason."""
    row = find_player(player)
    if not (rating := player_rating(find_list(slug), row.id, **paging.model_dump())):
        raise Refusal(Reason("api.not_listed", name=row.name, slug=slug))
    return {
        "line": line_json(rating.listing, row, rating.active),
        "goals": list(map(say, rating.goals)),
        "changes": list(map(_change, rating.changes)),
        "total": rating.total_changes,
        "updating": rating.updating,
    }


@router.get("/lists/{slug:slug}/matchup", response=Matchup, exclude_unset=True, auth=TokenScope(Right.READ))
def read_matchup(request: HttpRequest, slug: str, pair: Query[Pair]) -> Json:
    """The colours and the proper handicap for two players, and what each result today would do to each of them."""
    rating_list = find_list(slug)
    white, black, proper = match = matchup(rating_list, pair.one, pair.other)
    terms = match.terms(pair.handicap, pair.komi)
    found = stakes(rating_list, white.id, black.id, **terms)
    ours, theirs = found.by_player()
    return {
        "white": _side(white, *ours),
        "black": _side(black, *theirs),
        "handicap": terms.get("handicap"),
        "komi": terms.get("komi"),
        "even": proper.even if proper else True,
        "detail": proper and say(proper.reason),
        "expected": found.expected,
    }


def find_list(slug: str) -> RatingList:
    if found := RatingList.objects.filter(slug=slug).first():
        return found
    raise Refusal(Reason("api.no_list", slug=slug, known=tuple(RatingList.objects.values_list("slug", flat=True))))


def _change(change: PlayerChange) -> Json:
    return {
        "date": None if change.date == UNDATED else change.date,
        "event": event_json(change.event),
        "opponent": player_json(change.opponent),
        "before": change.before,
        "after": change.after,
        "rated": change.rated,
        "detail": say(change.reason),
    }


def _side(player: PlayerRow, win: Stake, draw: Stake, loss: Stake) -> Json:
    return {"line": line_json(win.before, player), **_outcomes(win=win, draw=draw, loss=loss)}


def _outcomes(**named: Stake) -> Json:
    return {
        name: {"rating": after.rating, "rank": after.rank and str(after.rank), "detail": reason and say(reason)}
        for name, (_, after, reason) in named.items()
    }
