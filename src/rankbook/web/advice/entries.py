"""Suggested ranks on an entry list, and the button that accepts one."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.advice import advising
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.events.pages import found
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number_in
from rankbook.web.shell.forms import RankInput, note_scale
from rankbook.web.shell.words import refusals_told
from rankbook.web.shell.working import worked_out


class _Accepted(forms.Form):
    rank = RankInput()


@needs(Right.ORGANISE)
def suggestions(request: HttpRequest, pk: int) -> HttpResponse:
    """Advice that rests on no games waits on each entry's own page: a new club would have it for everybody."""
    progress, only = found(pk), number_in(request, "player")
    tournament = progress.tournament
    offered = worked_out(request, lambda: advising.offered(progress), _("Suggested ranks"))
    suggested = [
        (player, tournament.name(player), tournament.entries[player].rank, each)
        for player, each in offered.items()
        if (player == only if only else each.games or not tournament.entries[player].rank)
    ]
    return render(request, "advice/suggestions.html", {"suggested": suggested, "event": pk})


@needs(Right.ORGANISE)
@require_POST
def accept(request: HttpRequest, pk: int, player: int) -> HttpResponse:
    progress, form = found(pk), _Accepted(request.POST)
    with refusals_told(request):
        if not form.is_valid():
            raise Refusal(Reason("day.moved_on"))
        advising.accept(actor_of(request), pk, player, form.cleaned_data["rank"])
        entered = {"name": progress.tournament.name(player), **form.cleaned_data}
        messages.success(request, _("%(name)s is entered at %(rank)s.") % entered)
        note_scale(request, form)
    return redirect("events:entries", pk)
