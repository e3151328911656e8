"""Suggested ranks on an event's entry list."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.advice.advising import Suggestion, suggestions
from rankbook.club.day.entries import edit_entry
from rankbook.club.day.progress import Progress
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.day.pages import found
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.forms import RankField
from rankbook.web.shell.notices import refusals_told


class _Accepted(forms.Form):
    rank = RankField()


def offered(progress: Progress) -> dict[PlayerId, Suggestion]:
    """Those that would change an entry in a rating tournament, until its first round is out."""
    if not _is_open(progress):
        return {}
    entries = progress.tournament.entries
    return {player: each for player, each in suggestions(entries).items() if each.differs_from(entries[player].rank)}


@needs(Right.ORGANISE)
@require_POST
def accept(request: HttpRequest, pk: int, player: int) -> HttpResponse:
    """Takes the rank that the teacher saw, whatever the advice has become since."""
    progress, form = found(pk), _Accepted(request.POST)
    with refusals_told(request):
        if not (form.is_valid() and _is_open(progress)):
            raise Refusal(Reason("day.moved_on"))
        edit_entry(actor_of(request), pk, player, rank=form.cleaned_data["rank"])
        entered = {"name": progress.tournament.name(player), **form.cleaned_data}
        messages.success(request, _("%(name)s is entered at %(rank)s.") % entered)
    return redirect("day:entries", pk)


def _is_open(progress: Progress) -> bool:
    return progress.rules is not None and not progress.released and not progress.day.closed
