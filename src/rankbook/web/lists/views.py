from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.leaders import is_still_open, summaries
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import RatingList
from rankbook.club.book.ratings import Line, list_page
from rankbook.web.shell.access import needs
from rankbook.web.shell.asking import search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.paging import fetched_page


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "lists/index.html", {"title": _("Ratings"), "summaries": summaries(5)})


@needs(Right.READ)
def show(request: HttpRequest, slug: str) -> HttpResponse:
    rating_list = get_object_or_404(RatingList, slug=slug)
    search, inactive = search_in(request), request.GET.get("show") == "inactive"
    shown, page = fetched_page(
        request,
        lambda **part: list_page(rating_list, active=not inactive, search=search, **part),
        lambda found: found.total,
    )
    context = {
        "title": rating_list.name,
        "list": rating_list,
        "rulebook": rulebook_on(rating_list.id, club_of(request).today()),
        "shown": shown,
        "page": page,
        "search": search,
        "inactive": inactive,
        "has": _columns(rating_list, shown.lines),
    }
    if shown.has_live_list:
        context["elsewhere"] = list_page(rating_list, active=inactive, search=search, limit=0).total
    return render(request, "lists/show.html", context)


def _columns(rating_list: RatingList, lines: Sequence[Line]) -> dict[str, Any]:
    return {
        "rank": any(line.listing.rank for line in lines),
        "provisional": any(line.listing.provisional for line in lines),
        "pending": any(line.pending for line in lines) and is_still_open(rating_list),
        "deviation": any(line.listing.deviation for line in lines),
    }
