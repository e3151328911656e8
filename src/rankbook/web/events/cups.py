"""Correcting a knock-out's result, after seeing what that undoes."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rankbook.club.accounts.rights import Right
from rankbook.club.events import cups
from rankbook.model.games import UNPAIRED, Result
from rankbook.model.players import NOBODY
from rankbook.web.events.pages import found, page, people
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number
from rankbook.web.shell.words import RESULTS, refusals_told


@needs(Right.ORGANISE)
def correct(request: HttpRequest, pk: int) -> HttpResponse:
    """Without a game, it offers to strike out those that the bracket does not lead to as it stands."""
    state, given = found(pk), request.POST
    game = next((it for it in state.tournament.games if it.id == number(given.get("game"))), None)
    result = next((it for it in Result if it == given.get("result") and it not in UNPAIRED), None)
    if not state.is_cup or (given.get("game") and not (game and game.black != NOBODY and result)):
        raise Http404
    undone = cups.undone_by(state, game.id if game else None, result)
    if "agreed" in given:
        with refusals_told(request):
            seen = list(map(number, given.getlist("undo")))
            cups.correct_and_undo(actor_of(request), pk, game.id if game else None, result, seen)
            struck = ngettext("%(count)s later game is struck out.", "%(count)s later games are struck out.", len(seen))
            messages.success(request, struck % {"count": len(seen)} if seen else _("Corrected."))
            return redirect("events:current", pk)
    if not (game or undone):
        return redirect("events:show", pk)
    known = people(state)
    return page(
        request,
        state,
        "correct",
        "rounds",
        game=game,
        result=result,
        change=game and result and (known[game.white], known[game.black], RESULTS[game.result], RESULTS[result]),
        undone=[(it, known[it.white], known[it.black], RESULTS[it.result]) for it in undone],
    )
