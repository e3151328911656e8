"""Numbers, searches and players, as an address or a button asks for them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from rankbook.club.book.models import PlayerRow
from rankbook.club.book.names import search_words
from rankbook.club.book.players import find_player

_LONGEST_SEARCH = 100


def number(text: str | None) -> int:
    """0 for what is none."""
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 16 else 0


def number_in(request: HttpRequest, name: str) -> int | None:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else None


def player_or_404(pk: int) -> PlayerRow:
    return find_player(get_object_or_404(PlayerRow, pk=pk).id)


def search_in(request: HttpRequest) -> str:
    """What was typed into `shell/search.html`."""
    return request.GET.get("q", "").strip()[:_LONGEST_SEARCH]


def finds(search: str, text: str) -> bool:
    """Whether the text has every word of the search, whatever the case, accents and order."""
    words = search_words(search)
    known = " ".join(search_words(text)) if words else ""
    return all(word in known for word in words)


# The page that `?page=` asks for, or the nearest. `{% paging page %}` draws its links.


FoundT = TypeVar("FoundT")
_SIZE = 50


def page_of(request: HttpRequest, rows: QuerySet[Any, Any] | Sequence[Any], size: int = _SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def fetched_page(
    request: HttpRequest, fetch: Callable[..., FoundT], total: Callable[[FoundT], int], size: int = _SIZE
) -> tuple[FoundT, Page[Any]]:
    """For an operation that takes `offset` and `limit`, and tells the total only with its answer."""
    asked = page_of(request, range(10**9), size).number
    found = fetch(offset=(asked - 1) * size, limit=size)
    page = page_of(request, range(total(found)), size)
    return (found if page.number == asked else fetch(offset=(page.number - 1) * size, limit=size)), page
