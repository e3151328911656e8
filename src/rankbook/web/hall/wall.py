"""The projector's page."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from rankbook.club.day.seats import Seat, released_seats
from rankbook.model.players import PlayerId
from rankbook.web.day.pages import people, table, terms
from rankbook.web.hall.views import opened_by, seats_by_player
from rankbook.web.shell.access import public
from rankbook.web.shell.addresses import only_this_computer, shared_url

_VIEWS = ("names", "tables", "standings")


@public
def wall(request: HttpRequest, key: str) -> HttpResponse:
    """Left to itself, it shows the pairings while games are being played, and the standings between rounds."""
    progress = opened_by(hall_key=key)
    known, asked = people(progress, progress.hall_names), request.GET.get("show", "")
    show = asked if asked in _VIEWS else "names" if progress.tournament.missing_results() else "standings"
    context: dict[str, Any] = {"title": progress.day.event.name, "progress": progress, "asked": asked}
    if not progress.released:
        show, context["entrants"] = "entrants", known.values()
    elif show == "names":
        seats = seats_by_player(progress)
        context["names"] = [(person, seats[p], _stones(seats[p], p)) for p, person in known.items() if p in seats]
        context["twice"] = {name for name, count in Counter(it.name for it in known.values()).items() if count > 1}
    elif show == "tables":
        context["tables"] = [table(seat, known) for seat in released_seats(progress, progress.released)]
    else:
        standings = context["standings"] = progress.standings()
        context["divisions"] = [(it.name, [(row, known[row.player]) for row in it.rows]) for it in standings.divisions]
    if not only_this_computer(url := shared_url(request, reverse("hall:family", args=[key]))):
        context["family_url"] = url
    return render(request, "hall/wall.html", context | {"show": show})


def _stones(seat: Seat, player: PlayerId) -> str:
    """Beside a name there is room for the handicap alone, and Black needs it."""
    return terms(seat._replace(komi=None, size=None)) if player == seat.black else ""
