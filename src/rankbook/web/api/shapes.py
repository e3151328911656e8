"""What the schemas of every subject share: bounded values, strict bodies, and paging."""

from collections.abc import Callable, Iterable
from typing import Annotated, TypeAlias, TypeVar

from django.db.models import Model, QuerySet
from ninja import Field, Schema
from pydantic import AfterValidator, BaseModel, ConfigDict

from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.database import snapshot
from rankbook.club.payloads import Json, player_json
from rankbook.formats.reports import listing_json
from rankbook.rules.system import Listing

RowT = TypeVar("RowT", bound=Model)
Id: TypeAlias = Annotated[int, Field(ge=1, lt=10**9)]
Count: TypeAlias = Annotated[int, Field(ge=0, lt=10**9)]
Figure: TypeAlias = Annotated[float, Field(gt=-(10**9), lt=10**9)]
Text: TypeAlias = Annotated[str, Field(max_length=300), AfterValidator(lambda text: text.replace("\0", " "))]


class Body(Schema):
    """A misspelt key is refused, never ignored."""

    model_config = ConfigDict(extra="forbid")

    def given(self) -> Json:
        return self.model_dump(exclude_unset=True)


# Ninja's `Schema` looks each field up in Python, so what a page repeats by the hundred is a plain model.
class PlayerName(BaseModel):
    """How an answer names a player. A request gives only the `id`."""

    id: int
    name: str
    number: str | None = Field(description="The school's or server's own.")


class EventName(Schema):
    id: int
    name: str


class Paging(Schema):
    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0


class Page(Schema):
    total: int = Field(description="On all pages.")


def paged(name: str, rows: QuerySet[RowT], paging: Paging, shown: Callable[[RowT], Json]) -> Json:
    """One page of ordered rows under this key, for a schema that extends `Page`."""
    with snapshot():
        return {name: list(map(shown, rows[paging.offset : paging.offset + paging.limit])), "total": rows.count()}


# A player's line on a rating list.


class Norm(Schema):
    title: str
    event: str
    performance: int


class ListLine(Schema):
    """A line of `rankbook rate`, and `player`. The keys after `provisional` are given where the list keeps them."""

    player: PlayerName
    name: str
    rating: int | float | None
    games: int
    provisional: bool
    id: str = Field("", description="The same as the player's `number`.")
    rank: str = ""
    deviation: int | float = 0
    titles: list[str] = Field(default_factory=list)
    norms: list[Norm] = Field(default_factory=list)
    active: bool = True


def lines_json(lines: Iterable[tuple[Listing, PlayerRow, bool | None]]) -> list[Json]:
    """Of each listing, its player, and whether they are on the live list."""
    listed = list(lines)
    normed = EventRow.objects.filter(id__in={norm.event for listing, _, _ in listed for norm in listing.norms or ()})
    events = {event.id: event.value({}) for event in normed}
    return [
        {"player": player_json(row)} | listing_json(listing, row.value(), events, active)
        for listing, row, active in listed
    ]


def line_json(listing: Listing, player: PlayerRow, active: bool | None = None) -> Json:
    return lines_json([(listing, player, active)])[0]
