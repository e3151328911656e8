"""What the hall opens by a link: the projector's page, and the families' and volunteers' phones."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable
from dataclasses import replace
from functools import wraps
from typing import Any
from unicodedata import east_asian_width

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.utils.translation import get_language, gettext, gettext_lazy
from django.utils.translation import gettext as _

from rankbook.club.book.operation import Actor
from rankbook.club.events import entering
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.pairings import PairingView
from rankbook.club.fees.accounts import entry_price
from rankbook.club.prepared import prepared
from rankbook.model.players import PlayerId
from rankbook.model.ranks import looks_chinese
from rankbook.model.reasons import Reason
from rankbook.web.events.board import ResultsBoard, device_of, take_tap
from rankbook.web.events.cross_table import overview, settled
from rankbook.web.events.entries import SignUpForm
from rankbook.web.events.pages import Entrant, table, terms
from rankbook.web.events.showing import Fragment, HallView, digest, hall_view
from rankbook.web.shell.access import public
from rankbook.web.shell.addresses import only_this_computer, shared_url
from rankbook.web.shell.club import club_of
from rankbook.web.shell.errors import error_page
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import tell


def keyed(field: str) -> Callable[[Callable[..., HttpResponse]], Callable[..., HttpResponse]]:
    """Makes a view public, and gives it the event that the key in its address opens."""
    opened_by = prepared(lambda key: ManagedEvent.objects.filter(**{field: key}).values_list("pk"))

    def decorate(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @wraps(view)
        def opened(request: HttpRequest, key: str, **more: Any) -> HttpResponse:
            for (event,) in opened_by(key):
                if getattr((hall := hall_view(event)).state.managed, field) == key:  # it may just have been replaced
                    return view(request, hall, **more)
            text = gettext("Ask the organiser for the event's current link or QR code.")
            return error_page(request, 404, gettext("This link does not work"), text)

        return public(opened)

    return decorate


@keyed("volunteer_key")
def volunteer(request: HttpRequest, hall: HallView) -> HttpResponse:
    tapped = None
    if request.method == "POST":
        tapped = take_tap(request, Actor(f"volunteer {device_of(request)[:4]}"), hall.state.id, decides=False)
        if "HX-Request" not in request.headers:
            return redirect("hall:volunteer", hall.state.managed.volunteer_key)
        hall = hall_view(hall.state.id)
    board = ResultsBoard(hall, 0 if hall.state.managed.closed else hall.state.released, decides=False, is_public=True)
    if "HX-Request" in request.headers:
        return board.answer(request, tapped)
    device_of(request)
    return render(request, "hall/volunteer.html", board.whole(request) | {"title": hall.state.managed.event.name})


@keyed("hall_key")
def family(request: HttpRequest, hall: HallView) -> HttpResponse:
    state = hall.state
    has_scores = state.is_cup or state.has_teams

    def context() -> dict[str, Any]:
        seats = {} if state.managed.closed else hall.seats
        rows = [(person, seats.get(player)) for player, person in hall.entrants.items()]
        scores = overview(settled(state), hall.names) if state.released and has_scores else {}
        return {"rows": rows, "own_page": reverse("hall:family", args=[state.managed.hall_key])} | scores

    is_live = has_scores or state.is_lesson
    players = hall.shared("hall/players.html", context, lambda now: now.last_report if is_live else None)
    return hall.page(request, "hall/family.html", players)


@keyed("hall_key")
def child(request: HttpRequest, hall: HallView, player: int) -> HttpResponse:
    state, known = hall.state, hall.entrants
    if player not in known:
        raise Http404
    seat, games = hall.seats.get(player), state.tournament.cards[player].values()
    disputed = [game.id for game in games if game.id in state.disputes]
    placed = hall.once("places", lambda: _places(hall), hall.settled).get(player)
    prospects = [] if disputed else hall.prospects.of(state, player, hall.stamps.stamp, hall.last_report_earlier)

    def html() -> str:
        now = seat and table(seat, known, opponent=known.get(seat.black if seat.white == player else seat.white))
        context = {"state": state, "person": known[player], "now": now, "placed": placed, "prospects": prospects}
        rows = [(game, known.get(game.opponent(player)), game.points(player)) for game in games]
        return render_to_string("hall/player.html", context | {"games": rows})

    results = [str(game.result) for game in games], disputed, placed, prospects, state.planned
    version = digest(hall.stamps.stamp_besides_results, get_language(), results)
    own = None if state.is_cup or state.is_lesson else [game.id or 0 for game in games]
    at = hall.prospects.behind_at and hall.stamps.stamp

    def basis(now: HallView) -> Hashable:
        reports = now.last_report if own is None else tuple(map(now.reported.get, own))
        return reports, now.settled, now.last_report_earlier, at and now.stamps.stamp

    return hall.page(request, "hall/child.html", Fragment(version, html, basis))


def _places(hall: HallView) -> dict[PlayerId, dict[str, object]]:
    divisions = hall.standings.divisions if hall.settled[0] else ()
    return {row.player: {"place": row.place, "division": it.name} for it in divisions[::-1] for row in it.rows}


@keyed("sign_up_key")
def sign_up(request: HttpRequest, hall: HallView) -> HttpResponse:
    state = hall.state
    form = SignUpForm(posted(request), state, club_of(request).today())
    if form.is_valid():
        with refusals(form):
            entering.sign_up(state.id, **form.cleaned_data)
            thanks = gettext_lazy("Thank you. The organiser has the sign-up of %(name)s, and will approve it.")
            messages.success(request, thanks % form.cleaned_data)
            if looks_chinese(request.POST.get("rank", "")):
                tell(request, messages.INFO, [Reason("handicap.chinese_scale")])
            return redirect("hall:sign-up", state.managed.sign_up_key)
    context = {"title": state.managed.event.name, "state": state, "form": form, "price": entry_price(state.id)}
    return render(request, "hall/sign_up.html", context)


# The projector's page.


_VIEWS = ("names", "tables", "standings")
_TEAMS_WIDTH = 22


@keyed("hall_key")
def wall(request: HttpRequest, hall: HallView) -> HttpResponse:
    """Left to itself, it shows the pairings while games are being played, and the standings between rounds."""
    state, asked = hall.state, request.GET.get("show", "")
    url, is_lesson = shared_url(request, reverse("hall:family", args=[state.managed.hall_key])), state.is_lesson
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


app_name = "hall"
urlpatterns = [
    path("results/<slug:key>/", volunteer, name="volunteer"),
    path("sign-up/<slug:key>/", sign_up, name="sign-up"),
    path("<slug:key>/", family, name="family"),
    path("<slug:key>/<int:player>/", child, name="child"),
    path("<slug:key>/wall/", wall, name="wall"),
]
