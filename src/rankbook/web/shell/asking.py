"""Numbers, searches and players, as an address or a button asks for them."""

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
