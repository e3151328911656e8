"""Closing an event, and all that comes of it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.status import Awards, State, event_awards
from rankbook.club.book.names import search_words
from rankbook.club.events import closing
from rankbook.club.fees import accounts
from rankbook.web.events import files
from rankbook.web.events.overview import overview, settled
from rankbook.web.events.pages import found, page, people
from rankbook.web.events.prizes import PrizesForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number
from rankbook.web.shell.notices import refusals_told


@needs(Right.ORGANISE)
def finish(request: HttpRequest, pk: int) -> HttpResponse:
    state = found(pk)
    if request.method == "POST":
        with refusals_told(request):
            closing.finish(actor_of(request), pk, unplayed=frozenset(map(number, request.POST.getlist("unplayed"))))
        return redirect("events:finish", pk)
    known = people(state)
    context: dict[str, Any] = {
        "open_games": [(game, known[game.white], known[game.black]) for game in state.tournament.missing_results()]
    }
    if state.released:
        awards = event_awards(pk) if closing.gives_awards(state) else Awards()
        standings, due = state.standings(), accounts.fees(event=pk)
        prizes = (form := PrizesForm(request)).tables(state.tournament, standings)
        divisions = [*standings.divisions, *(prizes["ages"].divisions if prizes["ages"] else ())]
        earned = (line for line in awards.lines if line.state not in (State.NOTHING, State.REVOKED, State.UNPLAYED))
        context |= {
            **prizes,
            **overview(settled(state)),
            "prizes_form": form,
            "earned": sorted(earned, key=lambda line: search_words(line.player.name)),
            "issued": awards.having(State.ISSUED, State.FLAGGED),
            "unissued": awards.having(State.READY),
            "flagged": awards.having(State.FLAGGED),
            "unplayed": awards.having(State.UNPLAYED),
            "notes": awards.notes,
            "fees": due and accounts.totals(due),
            "podiums": [(it, [(row, known[row.player]) for row in it.rows if row.place <= 3]) for it in divisions],
        }
    if state.day.closed:
        lists = [(it, [(known[move.player], move) for move in it.movements]) for it in closing.outcomes(state)]
        context |= {"lists": lists, "files": files.listed(state.tournament, state.rules)}
    return page(request, state, "finish", "finish", **context)


@needs(Right.ORGANISE)
@require_POST
def reopen(request: HttpRequest, pk: int) -> HttpResponse:
    closing.reopen(actor_of(request), pk)
    return redirect("events:current", pk)
