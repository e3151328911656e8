"""The page that `?page=` asks for, or the nearest. `{% paging page %}` draws its links."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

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
