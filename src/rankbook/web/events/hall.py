from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.operation import Actor
from rankbook.club.events import sign_ups
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.pairings import PairingView
from rankbook.club.events.prospects import prospects
from rankbook.club.events.state import EventState, state_of
from rankbook.club.fees.accounts import entry_price
from rankbook.club.lessons.tables import current_pairings
from rankbook.model.players import PlayerId
from rankbook.model.ranks import looks_chinese
from rankbook.model.reasons import Reason
from rankbook.web.events.board import board, device_of, take_tap
from rankbook.web.events.entry_forms import SignUpForm
from rankbook.web.events.overview import overview, settled
from rankbook.web.events.pages import people, table
from rankbook.web.shell.access import public
from rankbook.web.shell.club import club_of
from rankbook.web.shell.errors import error_page
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.notices import tell


def keyed(field: str) -> Callable[[Callable[..., HttpResponse]], Callable[..., HttpResponse]]:
    """Makes a view public, and gives it the event that the key in its address opens."""

    def decorate(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @wraps(view)
        def opened(request: HttpRequest, key: str, **more: Any) -> HttpResponse:
            if day := ManagedEvent.objects.filter(**{field: key}).first():
                return view(request, day, **more)
            text = gettext("Ask the organiser for the event's current link or QR code.")
            return error_page(request, 404, gettext("This link does not work"), text)

        return public(opened)

    return decorate


def seats_by_player(state: EventState) -> dict[PlayerId, PairingView]:
    """Of those who have one now."""
    return {player: seat for seat in current_pairings(state) for player in seat.players}


@keyed("volunteer_key")
def volunteer(request: HttpRequest, day: ManagedEvent) -> HttpResponse:
    device = device_of(request)
    if request.method == "POST":
        take_tap(request, Actor(f"volunteer {device[:4]}"), day.pk, decides=False)
        if "HX-Request" not in request.headers:
            return redirect("hall:volunteer", day.volunteer_key)
    state = state_of(day.pk)
    context = board(state, 0 if day.closed else state.released, decides=False, names=state.hall_names)
    template = "events/board.html" if "HX-Request" in request.headers else "hall/volunteer.html"
    return render(request, template, context | {"title": day.event.name})


@keyed("hall_key")
def family(request: HttpRequest, day: ManagedEvent) -> HttpResponse:
    state = state_of(day.pk)
    seats = {} if state.day.closed else seats_by_player(state)
    rows = [(person, seats.get(player)) for player, person in people(state, state.hall_names).items()]
    return _page(
        request, state, "family", rows=rows, **(overview(settled(state), state.hall_names) if state.released else {})
    )


@keyed("hall_key")
def child(request: HttpRequest, day: ManagedEvent, player: int) -> HttpResponse:
    state = state_of(day.pk)
    if player not in (known := people(state, state.hall_names)):
        raise Http404
    seat, card = seats_by_player(state).get(player), state.tournament.cards[player]
    divisions = state.standings(after=state.settled_through).divisions if state.settled_through else ()
    placed = next(((it.name, row) for it in divisions for row in it.rows if row.player == player), None)
    return _page(
        request,
        state,
        "child",
        person=known[player],
        now=seat and table(seat, known, opponent=known.get(seat.black if seat.white == player else seat.white)),
        games=[(game, known.get(game.opponent(player)), game.points(player)) for game in card.values()],
        placed=placed,
        prospects=[] if any(game.id in state.disputes for game in card.values()) else prospects(state, player),
    )


@keyed("sign_up_key")
def sign_up(request: HttpRequest, day: ManagedEvent) -> HttpResponse:
    state = state_of(day.pk)
    form = SignUpForm(posted(request), state, club_of(request).today())
    if form.is_valid():
        with refusals(form):
            sign_ups.sign_up(state.id, **form.cleaned_data)
            thanks = _("Thank you. The organiser has the sign-up of %(name)s, and will approve it.")
            messages.success(request, thanks % form.cleaned_data)
            if looks_chinese(request.POST.get("rank", "")):
                tell(request, messages.INFO, [Reason("handicap.chinese_scale")])
            return redirect("hall:sign-up", day.sign_up_key)
    return _page(request, state, "sign_up", form=form, price=entry_price(state.id))


def _page(request: HttpRequest, state: EventState, template: str, **context: Any) -> HttpResponse:
    return render(request, f"hall/{template}.html", {"title": state.day.event.name, "state": state, **context})
