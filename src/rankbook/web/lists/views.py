from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.leaders import is_still_open, shown_lists, summaries
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import RatingList
from rankbook.club.book.ratings import Line, ListPage, list_page
from rankbook.club.database import snapshot
from rankbook.formats.tables import Cell, Table
from rankbook.web.players.filters import PlayerFilter, download
from rankbook.web.shell.access import needs, rights_of
from rankbook.web.shell.club import club_of
from rankbook.web.shell.paging import fetched_page

_AT_ONCE = 5000


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    hidden = RatingList.objects.exclude(id__in=shown_lists())
    return render(request, "lists/index.html", {"title": _("Ratings"), "summaries": summaries(5), "hidden": hidden})


@needs(Right.READ)
def show(request: HttpRequest, slug: str) -> HttpResponseBase:
    rating_list = get_object_or_404(RatingList, slug=slug)
    narrowing, inactive = PlayerFilter(request), request.GET.get("show") == "inactive"
    lines = partial(
        list_page, rating_list, search=narrowing.search, among=narrowing.among() if narrowing.is_narrowed else None
    )
    if ending := request.GET.get("download"):
        if Right.ORGANISE not in rights_of(request):
            raise PermissionDenied
        return download(_table(rating_list, partial(lines, active=not inactive)), ending, rating_list.name)
    shown, page = fetched_page(request, partial(lines, active=not inactive), lambda found: found.total)
    context = {
        "title": str(rating_list),
        "list": rating_list,
        "rulebook": rulebook_on(rating_list.id, club_of(request).today()),
        "shown": shown,
        "page": page,
        "narrowing": narrowing,
        "inactive": inactive,
        "has": _columns(rating_list, shown.lines),
    }
    if shown.has_live_list:
        context["elsewhere"] = lines(active=inactive, limit=0).total
    return render(request, "lists/show.html", context)


def _table(rating_list: RatingList, fetch: Callable[..., ListPage]) -> Table:
    """Every page of what is shown."""
    rows: list[list[Cell]] = []
    with snapshot():
        while (found := fetch(offset=len(rows), limit=_AT_ONCE)).lines:
            for place, player, listing, *_more in found.lines:
                rating = listing.rating and round(listing.rating, found.decimals or None)
                who = (place, player.name, player.number, player.school, player.school_class)
                figures = (str(listing.rank or ""), rating, listing.provisional, listing.games, listing.last_played)
                rows.append([*who, *figures, " ".join(listing.titles or ())])
    columns = (
        "place",
        "name",
        "id",
        "club",
        "class",
        "rank",
        "rating",
        "provisional",
        "games",
        "last_played",
        "titles",
    )
    return Table(rating_list.name, columns, rows)


def _columns(rating_list: RatingList, lines: Sequence[Line]) -> dict[str, Any]:
    return {
        "rank": any(line.listing.rank for line in lines),
        "provisional": any(line.listing.provisional for line in lines),
        "pending": any(line.pending for line in lines) and is_still_open(rating_list),
        "deviation": any(line.listing.deviation for line in lines),
    }
