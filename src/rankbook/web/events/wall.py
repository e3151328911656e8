"""The projector's page."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import Any
from unicodedata import east_asian_width

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club.events.pairings import PairingView
from rankbook.model.players import PlayerId
from rankbook.web.events.hall import keyed
from rankbook.web.events.overview import overview, settled
from rankbook.web.events.pages import Entrant, table, terms
from rankbook.web.events.showing import HallView
from rankbook.web.shell.addresses import only_this_computer, shared_url

_VIEWS = ("names", "tables", "standings")
_TEAMS_WIDTH = 22


@keyed("hall_key")
def wall(request: HttpRequest, hall: HallView) -> HttpResponse:
    """Left to itself, it shows the pairings while games are being played, and the standings between rounds."""
    state, asked = hall.state, request.GET.get("show", "")
    url, is_lesson = shared_url(request, reverse("hall:family", args=[state.day.hall_key])), state.is_lesson
    released, has_scores = state.released, state.is_cup or state.has_teams

    def shown(now: HallView) -> str:
        usual = "names" if now.settled[0] < released else "standings"
        return "entrants" if not released else asked if asked in _VIEWS else usual

    def basis(now: HallView) -> Hashable:
        show = shown(now)
        is_live = show == "tables" or is_lesson or (show == "standings" and has_scores)
        return url, show, now.last_report if is_live else now.settled if show == "standings" else None

    screen = hall.shared("hall/screen.html", lambda: _screen(hall, shown(hall), url), basis, of=shown(hall))
    return hall.page(request, "hall/wall.html", screen, asked=asked)


def _screen(hall: HallView, show: str, family_url: str) -> dict[str, Any]:
    state, known = hall.state, hall.entrants
    context: dict[str, Any] = {"show": show, "family_url": "" if only_this_computer(family_url) else family_url}
    if show == "entrants":
        context["entrants"] = known.values()
    elif show == "names":
        seats = hall.seats
        context["names"] = [(person, seats[p], _stones(seats[p], p)) for p, person in known.items() if p in seats]
        context["twice"] = {name for name, count in Counter(it.name for it in known.values()).items() if count > 1}
    elif show == "tables":
        context["tables"] = [table(seat, known) for seat in hall.current]
    else:
        standings = context["standings"] = state.standings() if state.is_lesson else hall.standings
        context["divisions"] = [(it.name, [(row, known[row.player]) for row in it.rows]) for it in standings.divisions]
        context |= overview(settled(state), hall.names, wall=True)
    return context | {"width": _TEAMS_WIDTH if "teams" in context else _width(show, known.values())}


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
