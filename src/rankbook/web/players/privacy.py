from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.privacy import erase_player, export_player
from rankbook.web.players.forms import EraseForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import player_or_404
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import language


@needs(Right.ORGANISE)
@require_POST
def export(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    return JsonResponse(
        export_player(actor_of(request), player.id, language()),
        json_dumps_params={"ensure_ascii": False, "indent": 2},
        headers={"Content-Disposition": f'attachment; filename="player-{player.id}.json"'},
    )


@needs(Right.ORGANISE)
def erase(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    form = EraseForm(posted(request), player)
    if form.is_valid():
        with refusals(form):
            erase_player(actor_of(request), player.id)
            messages.success(request, _("The player's personal details are erased."))
            return redirect("players:index")
    return render(request, "players/privacy.html", {"title": _("Export or erase"), "player": player, "form": form})
