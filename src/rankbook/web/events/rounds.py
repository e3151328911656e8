"""The path through a round: attendance, draft, release."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from rankbook.club.accounts.rights import Right
from rankbook.club.events import attendance, drafts, rounds
from rankbook.club.events.attendance import Whereabouts
from rankbook.club.events.pairing_process import check_not_interrupted, share_paired
from rankbook.club.events.sections import unplaced
from rankbook.club.events.state import EventState
from rankbook.club.fees.accounts import entry_fees
from rankbook.model.players import NOBODY
from rankbook.web.events.forms import SeatForm, TwoForm
from rankbook.web.events.pages import found, page, people, table
from rankbook.web.shell.access import actor_of, needs, rights_of
from rankbook.web.shell.asking import number
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import RESULTS, refusals_told, tell

# The first step of a round: who is there.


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
    if round != state.coming or not state.rounds_left or state.managed.closed:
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


# The path through a round: attendance, draft, release.


@needs(Right.RECORD)
def current(request: HttpRequest, pk: int) -> HttpResponse:
    """Leads to the next step, whatever it is."""
    state = found(pk)
    if state.is_lesson:
        return redirect("lessons:tables", pk)
    if Right.ORGANISE not in rights_of(request):
        return redirect("events:results", pk, state.released)
    if state.managed.closed:
        return redirect("events:finish", pk)
    if state.unsettled:
        return redirect("events:results", pk, state.unsettled[0].round)
    if state.draft:
        return redirect("events:draft", pk, state.coming)
    if state.released:
        return redirect("events:results", pk, state.released)
    return redirect("events:attendance", pk, 1) if state.tournament.entries else redirect("events:entries", pk)


@needs(Right.ORGANISE)
def draft(request: HttpRequest, pk: int, round: int) -> HttpResponse:
    share = share_paired(pk)
    if request.method == "GET" and request.headers.get("HX-Trigger") == "pairing-progress":
        if share is None:
            return HttpResponseClientRefresh()
        return render(request, "events/pairing_progress.html", {"percent": int(100 * share)})
    state = found(pk)
    if request.method == "POST":
        with refusals_told(request):
            keep = "afresh" not in request.POST
            drafts.start_draft(actor_of(request), state, round, request.POST.get("version", ""), keep_changes=keep)
        return redirect("events:draft", pk, round)
    if not _is_coming(state, round):
        return redirect("events:current", pk)
    if share is not None:
        return page(request, state, "pairing", "rounds", round=round, percent=int(100 * share))
    with refusals_told(request):
        check_not_interrupted(pk)
    if state.draft is None:
        return redirect("events:attendance", pk, round)
    known, breaches, seats = people(state), drafts.warnings(state), drafts.draft_pairings(state)
    here = {*state.present, *state.knocked_out}
    tables = [
        table(
            seat,
            known,
            index=index,
            words=RESULTS[seat.result],
            breaches=[it for it in breaches if set(it.players) & set(seat.players)],
        )
        for index, seat in enumerate(seats)
    ]
    return page(
        request,
        state,
        "draft",
        "rounds",
        round=round,
        step=2,
        tables=tables,
        stale=drafts.is_stale(state),
        serious=[breach for breach in breaches if breach.serious],
        changed=any(seat.by_hand for seat in seats),
        played=any(seat.is_decided for seat in seats),
        lost=[table(it, known, words=RESULTS[it.result]) for it in drafts.lost_results(state)],
        left_out=[person for player, person in known.items() if player not in here and not state.has_withdrawn(player)],
    )


@needs(Right.ORGANISE)
def change(request: HttpRequest, pk: int, round: int, index: int) -> HttpResponse:
    state = found(pk)
    if not (_is_coming(state, round) and state.draft) or drafts.is_stale(state):
        return redirect("events:draft", pk, round)
    if index >= len(seats := drafts.draft_pairings(state)):
        raise Http404
    known, seat = people(state), seats[index]
    places = {
        p: _("bye") if it.is_bye else _("table %(table)s") % {"table": it.table} for it in seats for p in it.players
    }
    choices = [(player, f"{person} · {places[player]}") for player, person in known.items() if player in places]
    form = SeatForm(posted(request), choices, seat, state.draft.version, state.tournament.sport)
    if form.is_valid():
        with refusals(form):
            given = form.cleaned_data
            two = given["white"], given.get("black", NOBODY)
            broken = drafts.change_pairing(actor_of(request), pk, given["version"], index, *two, **form.terms())
            messages.success(request, _("Changed.") if broken else _("Changed. It breaks no rule."))
            tell(request, messages.WARNING, [breach.reason for breach in broken if not breach.serious])
            return redirect("events:draft", pk, round)
    return page(request, state, "change", "rounds", round=round, step=2, form=form, table=table(seat, known))


@needs(Right.ORGANISE)
@require_POST
def release(request: HttpRequest, pk: int, round: int) -> HttpResponse:
    with refusals_told(request):
        rounds.release(actor_of(request), pk, round, request.POST.get("version", ""))
    return redirect("events:current", pk)


@needs(Right.ORGANISE)
@require_POST
def unpair(request: HttpRequest, pk: int, round: int) -> HttpResponse:
    with refusals_told(request):
        rounds.unpair(actor_of(request), pk, round)
    return redirect("events:current", pk)


@needs(Right.ORGANISE)
def latecomer(request: HttpRequest, pk: int, round: int) -> HttpResponse:
    state = found(pk)
    known, free = people(state), rounds.without_game(state)
    initial = {"white": free[0], "black": free[-1]} if free else {}
    form = TwoForm(posted(request), [(player, str(known[player])) for player in free], initial=initial)
    if form.is_valid():
        with refusals(form):
            tell(request, messages.WARNING, rounds.add_table(actor_of(request), pk, round, **form.cleaned_data))
            messages.success(request, _("They have the last table."))
            return redirect("events:results", pk, round)
    return page(request, state, "latecomer", "rounds", round=round, step=3, form=form, possible=len(free) > 1)


def _is_coming(state: EventState, round: int) -> bool:
    return round == state.coming <= state.planned and not (state.managed.closed or state.is_lesson)
