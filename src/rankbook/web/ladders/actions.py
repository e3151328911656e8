"""The buttons. Each leads back to a page, which says what was done or why it could not be."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.ladders import challenges, members
from rankbook.club.ladders.models import Outcome
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.ladders.visitors import ladder_at, ladder_url, player_at, represented
from rankbook.web.shell.access import actor_of, needs, own_player
from rankbook.web.shell.notices import refusals_told


def _acting(request: HttpRequest) -> PlayerId:
    if player := represented(request) or own_player(request):
        return player
    raise Refusal(Reason("ladders.no_player"))


@needs(Right.READ)
@require_POST
def join(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = ladder_at(slug)
    with refusals_told(request):
        position = members.join(actor_of(request), ladder.id, _acting(request))
        messages.success(request, _("Joined at position %(position)s.") % {"position": position})
    return redirect(ladder_url(request, ladder))


@needs(Right.READ)
@require_POST
def withdraw(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = ladder_at(slug)
    with refusals_told(request):
        members.withdraw(actor_of(request), ladder.id, _acting(request))
        messages.success(request, _("Withdrawn from the ladder."))
    return redirect(ladder_url(request, ladder))


@needs(Right.READ)
@require_POST
def holiday(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, away = ladder_at(slug), request.POST.get("away") == "yes"
    with refusals_told(request):
        members.set_holiday(actor_of(request), _acting(request), away)
        messages.success(request, _("The holiday flag is set, on every ladder.") if away else _("Welcome back."))
    return redirect(ladder_url(request, ladder))


@needs(Right.READ)
@require_POST
def challenge(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, opponent = ladder_at(slug), player_at(request.POST.get("opponent"))
    with refusals_told(request):
        game = challenges.challenge(actor_of(request), ladder.id, _acting(request), opponent)
        messages.success(request, _("The challenge is issued. Play the game, and then report its result here."))
        return redirect("ladders:game", slug, game.id)
    return redirect(ladder_url(request, ladder))


@needs(Right.READ)
@require_POST
def report(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    game, actor = get_object_or_404(ladder_at(slug).challenges, pk=pk), actor_of(request)
    said = request.POST.get("confirm") or request.POST.get("winner")
    with refusals_told(request):
        if said == "back":
            challenges.take_back(actor, pk, _acting(request))
            messages.success(request, _("Your answer is taken back."))
        elif said == "not-played":
            challenges.deny_played(actor, pk, _acting(request))
        else:
            winner = None if said == "draw" else player_at(said)
            if challenges.report(actor, pk, _acting(request), winner, confirming="confirm" in request.POST).ended:
                messages.success(request, _("The result is confirmed."))
    return redirect("ladders:game", slug, game.id)


@needs(Right.ORGANISE)
@require_POST
def settle(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    game = get_object_or_404(ladder_at(slug).challenges, pk=pk)
    outcome, _space, winner = request.POST.get("ruling", "").partition(" ")
    if outcome not in Outcome.values:
        raise Http404
    with refusals_told(request):
        challenges.settle(actor_of(request), game.id, Outcome(outcome), player_at(winner) if winner else None)
        messages.success(request, _("The game is settled."))
    return redirect("ladders:game", slug, game.id)


@needs(Right.ORGANISE)
@require_POST
def remove(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    with refusals_told(request):
        members.remove(actor_of(request), ladder_at(slug).id, player_at(pk))
        messages.success(request, _("Removed from the ladder."))
    return redirect("ladders:show", slug)


@needs(Right.ORGANISE)
@require_POST
def subscriber(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    ladder = ladder_at(slug)
    members.mark_subscriber(actor_of(request), player_at(pk), request.POST.get("subscriber") == "yes")
    return redirect("ladders:member", ladder.slug, pk)
