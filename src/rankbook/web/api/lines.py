"""A player's line on a rating list."""

from collections.abc import Iterable

from ninja import Field, Schema

from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.payloads import Json, player_json
from rankbook.formats.reports import listing_json
from rankbook.rules.system import Listing
from rankbook.web.api.shapes import PlayerName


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
