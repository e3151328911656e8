"""The projector's page."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any
from unicodedata import east_asian_width

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.pairings import PairingView
from rankbook.club.events.state import state_of
from rankbook.club.lessons.tables import current_pairings
from rankbook.model.players import PlayerId
from rankbook.web.events.hall import keyed, seats_by_player
from rankbook.web.events.overview import overview, settled
from rankbook.web.events.pages import Entrant, people, table, terms
from rankbook.web.shell.addresses import only_this_computer, shared_url

_VIEWS = ("names", "tables", "standings")
_TEAMS_WIDTH = 22


@keyed("hall_key")
def wall(request: HttpRequest, day: ManagedEvent) -> HttpResponse:
    """Left to itself, it shows the pairings while games are being played, and the standings between rounds."""
    state = state_of(day.pk)
    known, asked = people(state, state.hall_names), request.GET.get("show", "")
    show = asked if asked in _VIEWS else "names" if state.settled_through < state.released else "standings"
    context: dict[str, Any] = {"title": state.day.event.name, "state": state, "asked": asked}
    if not state.released:
        show, context["entrants"] = "entrants", known.values()
    elif show == "names":
        seats = seats_by_player(state)
        context["names"] = [(person, seats[p], _stones(seats[p], p)) for p, person in known.items() if p in seats]
        context["twice"] = {name for name, count in Counter(it.name for it in known.values()).items() if count > 1}
    elif show == "tables":
        context["tables"] = [table(seat, known) for seat in current_pairings(state)]
    else:
        standings = context["standings"] = state.standings(after=None if state.is_lesson else state.settled_through)
        context["divisions"] = [(it.name, [(row, known[row.player]) for row in it.rows]) for it in standings.divisions]
        context |= overview(settled(state), state.hall_names, wall=True)
    if not only_this_computer(url := shared_url(request, reverse("hall:family", args=[day.hall_key]))):
        context["family_url"] = url
    width = _TEAMS_WIDTH if "teams" in context else _width(show, known.values())
    return render(request, "hall/wall.html", context | {"show": show, "width": width})


def _width(show: str, entrants: Collection[Entrant]) -> int:
    """Of a column, in em: enough for all but the longest few names."""
    lengths = sorted(sum(1 if east_asian_width(c) == "W" else 0.55 for c in person.name) for person in entrants)
    name = min(max(lengths[len(lengths) * 9 // 10] if lengths else 0, 5), 14)
    return round(2 * name + 12 if show == "tables" else name + 5.5)


def _stones(seat: PairingView, player: PlayerId) -> str:
    """Beside a name there is room for the handicap alone, and Black needs it."""
    if player != seat.black:
        return ""
    return terms(replace(seat, komi=None, size=None)) or (_("no komi") if seat.komi in (0, 0.5) else "")
