from typing import Annotated, Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Field, Query, Router, Schema
from ninja.errors import HttpError

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import EventRow, RatingList
from rankbook.club.book.ratings import list_page
from rankbook.formats.reports import listing_json
from rankbook.web.api.scopes import Scope

router = Router(tags=["lists"])


class Paging(Schema):
    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0


class Norm(Schema):
    title: str
    event: str
    performance: int


class ListLine(Schema):
    """The keys after `provisional` are there only where the list's rules keep them."""

    name: str
    rating: int | float | None
    games: int
    provisional: bool
    id: str = Field("", description="The school's own number.")
    rank: str = ""
    deviation: int | float = 0
    titles: list[str] = Field(default_factory=list)
    norms: list[Norm] = Field(default_factory=list)
    active: bool = True


class ListLines(Schema):
    players: list[ListLine]
    total: int = Field(description="On all pages.")
    updating: bool = Field(description="A replay is under way, so these ratings are from before the latest change.")


@router.get("/lists/{slug:rules}", response=ListLines, exclude_unset=True, auth=Scope(Right.READ))
def rating_list(request: HttpRequest, rules: str, paging: Query[Paging]) -> dict[str, Any]:
    """A rating list, best first, as `rankbook rate --format json` gives it. `rules` is its name in addresses."""
    page = list_page(find_list(rules), offset=paging.offset, limit=paging.limit)
    normed = EventRow.objects.filter(id__in={norm.event for line in page.lines for norm in line.listing.norms or ()})
    events = {event.id: event.value({}) for event in normed}
    players = [listing_json(line.listing, line.player.value(), events, line.active) for line in page.lines]
    return {"players": players, "total": page.total, "updating": page.updating}


def find_list(slug: str) -> RatingList:
    if found := RatingList.objects.filter(slug=slug).first():
        return found
    known = ", ".join(RatingList.objects.values_list("slug", flat=True))
    raise HttpError(404, _("There is no list “%(slug)s”. The lists are: %(known)s.") % {"slug": slug, "known": known})
