"""The first step of a round: who is there."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rankbook.club.accounts.rights import Right
from rankbook.club.events import attendance
from rankbook.club.events.attendance import Whereabouts
from rankbook.club.events.sections import unplaced
from rankbook.club.fees.accounts import entry_fees
from rankbook.web.events.pages import found, page, people
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number
from rankbook.web.shell.notices import refusals_told


@needs(Right.ORGANISE)
def roll(request: HttpRequest, pk: int, round: int) -> HttpResponse:
    state = found(pk)
    if state.is_lesson:
        return redirect("lessons:roll", pk)
    if request.method == "POST" and "HX-Request" not in request.headers:
        with refusals_told(request):
            _change(request, pk, round)
        return redirect("events:attendance", pk, round)
    if request.method == "POST":
        _change(request, pk, round)
        state = found(pk)
    if round != state.coming or not state.rounds_left or state.day.closed:
        return redirect("events:current", pk)
    known, here, fees = people(state), set(state.present), entry_fees(pk)
    known = {player: person for player, person in known.items() if player not in state.knocked_out}
    return page(
        request,
        state,
        "attendance",
        "rounds",
        round=round,
        step=1,
        rows=[
            (person, player in here, state.has_withdrawn(player), fees.get(player)) for player, person in known.items()
        ],
        here=len(here & known.keys()),
        has_fees=bool(fees),
        forfeits=[(known[player], game) for player, game in attendance.open_forfeits(state).items()],
        unplaced=[known[player].name for player in unplaced(state) if player in here & known.keys()],
    )


def _change(request: HttpRequest, pk: int, round: int) -> None:
    actor, given = actor_of(request), request.POST
    if "present" in given:
        attendance.check_in_all(actor, pk, present=bool(given["present"]))
    elif given.get("forfeit") in tuple(Whereabouts):
        attendance.explain_forfeit(actor, pk, number(given.get("player")), round, Whereabouts(given["forfeit"]))
    else:
        attendance.set_present(
            actor, pk, number(given.get("here") or given.get("away")), round, present="here" in given
        )
