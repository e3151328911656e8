import datetime as dt
from typing import Annotated, Literal

from django.db.models import Max
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.holdings import holding
from rankbook.club.book import players, privacy
from rankbook.club.book.club import the_club
from rankbook.club.book.fields import as_json
from rankbook.club.book.households import set_membership, status_of, with_status
from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.book.operation import operation
from rankbook.club.book.players import details_of, edit_player, find_player, search_players
from rankbook.club.book.raising import raise_rank, starts_corrected
from rankbook.club.book.ratings import lists_of
from rankbook.club.payloads import Json
from rankbook.model.events import Sport
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.api.guards import TokenScope, token_actor, token_of
from rankbook.web.api.shapes import Body, Count, Figure, ListLine, Page, Paging, Text, line_json, paged
from rankbook.web.shell.words import language, say

router = Router(tags=["players"])
_PERSONAL = "Shown only to a token with the scope `organise`."


class Personal(Schema):
    born: Text | None = Field(None, description=_PERSONAL, examples=["2014-05-17"])
    email: Text | None = Field(None, description=_PERSONAL)
    household: Text | None = Field(None, description=_PERSONAL)


class PlayerDetails(Personal):
    name: Text | None = Field(None, examples=["Mei Lin"])
    number: Text | None = Field(None, description="The school's or server's own: a game's `white_id` and `black_id`.")
    display_name: Text | None = Field(None, description="For public pages.")
    school: Text | None = None
    school_class: Text | None = None
    country: Text | None = None
    sport: Sport | None = Field(None, description="The game that the starting figures belong to.")
    rank: Text | None = Field(None, description="At the start.", examples=["15k"])
    rating: Figure | None = Field(None, description="At the start.")
    deviation: Figure | None = Field(None, description="At the start.")
    games: Count | None = Field(None, description="Rated before the start.")
    subscriber: bool = False
    membership: Literal["member", "guest", "left"] = Field(
        "member", description="Today's. Only members are on the lists."
    )


class PlayerChanges(PlayerDetails, Body):
    """Only the keys that are given change, and null clears one."""

    figures_for: Sport | None = Field(None, description="Sets the figures of this game, and leaves `sport`'s alone.")


class NewPlayer(PlayerChanges):
    name: Annotated[Text, Field(min_length=1, examples=["Mei Lin"])]
    namesake: bool = Field(False, description="Says that this is not the player who has the name already.")


class Raise(Body):
    rank: Text = Field(examples=["12k"])
    why: Text
    date: dt.date | None = Field(None, description="By default today, and never later.")


class Player(PlayerDetails):
    id: int
    uid: str = Field(description="Permanent, and the same in every record book.")
    warnings: list[str] = Field(default_factory=list, description="Only in the answer to a change of the past.")


class Players(Page):
    players: list[Player]


class PlayersQuery(Paging):
    search: Text = Field("", description="Words of a name, in any case and order.")
    number: Text = ""


class Ratings(Schema):
    ratings: dict[str, ListLine] = Field(description="By the list's name in addresses.")


@router.get("/players", response=Players, exclude_unset=True, auth=TokenScope(Right.READ))
def list_players(request: HttpRequest, wanted: Query[PlayersQuery]) -> Json:
    """By name, without those who were merged away or erased."""
    rows = search_players(wanted.search).filter(**{"number": wanted.number} if wanted.number else {})
    shown = with_status(rows, the_club().today()).prefetch_related("figures")
    return paged("players", shown, wanted, lambda row: _shown(request, row, row.status))


@router.post("/players", response={201: Player}, exclude_unset=True, auth=TokenScope(Right.ORGANISE))
def add_player(request: HttpRequest, player: NewPlayer) -> Status[Json]:
    """A name that is taken needs a `number`, or `namesake`."""
    return Status(201, _shown(request, players.add_player(token_actor(request), **player.given())))


@router.get("/players/{int:player}", response=Player, exclude_unset=True, auth=TokenScope(Right.READ))
def read_player(request: HttpRequest, player: int) -> Json:
    """The id of a merged duplicate gives the player who was kept."""
    return _shown(request, find_player(player))


@router.patch("/players/{int:player}", response=Player, exclude_unset=True, auth=TokenScope(Right.ORGANISE))
def change_player(request: HttpRequest, player: int, changes: PlayerChanges) -> Json:
    """The starting figures apply from their first game, so changing one corrects the past."""
    given = changes.given()
    with operation(actor := token_actor(request)):
        last = AuditEntry.objects.aggregate(last=Max("id", default=0))["last"]
        if status := given.pop("membership", None):
            set_membership(actor, [player], status)
        edit_player(actor, player, **given)
        warnings = [*map(say, starts_corrected(AuditEntry.objects.filter(id__gt=last)))]
    return _shown(request, find_player(player)) | ({"warnings": warnings} if warnings else {})


@router.post("/players/{int:player}/raise", response={204: None}, auth=TokenScope(Right.ORGANISE))
def raise_player(request: HttpRequest, player: int, to: Raise) -> Status[None]:
    """Their Go rank, from a day on. Events that they have played stay as they were."""
    try:
        rank = Rank.parse(to.rank)
    except ValueError:
        raise Refusal(Reason("handicap.not_a_rank", text=to.rank[:40])) from None
    raise_rank(token_actor(request), player, rank, why=to.why, day=to.date, above=holding(find_player(player)).rank)
    return Status(204, None)


@router.get("/players/{int:player}/ratings", response=Ratings, exclude_unset=True, auth=TokenScope(Right.READ))
def read_ratings(request: HttpRequest, player: int) -> Json:
    """Their line on each of their lists."""
    row = find_player(player)
    return {"ratings": {each.slug: line_json(listing, row) for each, listing in lists_of(row.id, hidden=True)}}


@router.get("/players/{int:player}/export", response=Json, auth=TokenScope(Right.ORGANISE))
def export_player(request: HttpRequest, player: int) -> Json:
    """All that the club holds about them, to hand over. Its keys may change."""
    return privacy.export_player(token_actor(request), player, language())


@router.post("/players/{int:player}/erase", response={204: None}, auth=TokenScope(Right.ORGANISE))
def erase_player(request: HttpRequest, player: int) -> Status[None]:
    """Clears who they were, for good. Their games stay, so nobody's rating moves."""
    privacy.erase_player(token_actor(request), player)
    return Status(204, None)


def _shown(request: HttpRequest, row: PlayerRow, status: str = "") -> Json:
    hidden = () if Right.ORGANISE in token_of(request).rights else Personal.model_fields
    cells = details_of(row) | {
        "id": row.id,
        "display_name": row.display_name,
        "uid": row.uid,
        "membership": status or status_of(row.id, the_club().today()),
    }
    return {
        name: None if cells[name] == "" else as_json(cells[name])
        for name in Player.model_fields
        if name in cells and name not in hidden
    }
