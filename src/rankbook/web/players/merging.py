from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.careers import count_games
from rankbook.club.book.duplicates import likely_duplicates
from rankbook.club.book.merging import merge_players
from rankbook.web.players.forms import DuplicateForm, KeepForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import player_or_404
from rankbook.web.shell.forms import posted, refusals


@needs(Right.ORGANISE)
def duplicates(request: HttpRequest) -> HttpResponse:
    return render(request, "players/duplicates.html", {"title": _("Likely duplicates"), "pairs": likely_duplicates()})


@needs(Right.ORGANISE)
def choose(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    form = DuplicateForm(posted(request))
    if form.is_valid():
        if form.cleaned_data["other"] != player.id:
            return redirect("players:merge-with", player.id, form.cleaned_data["other"])
        form.add_error("other", _("That is this player. Choose their other entry."))
    context = {"title": _("Merge a duplicate"), "player": player, "form": form, "pairs": likely_duplicates(player.id)}
    return render(request, "players/merge.html", context)


@needs(Right.ORGANISE)
def confirm(request: HttpRequest, pk: int, other: int) -> HttpResponse:
    both = [player_or_404(pk), player_or_404(other)]
    if both[0] == both[1]:
        return redirect("players:history", both[0].id)
    form = KeepForm(posted(request), both)
    if form.is_valid():
        with refusals(form):
            kept, extra = sorted(both, key=lambda player: player.id != form.cleaned_data["keep"])
            merge_players(actor_of(request), extra.id, kept.id)
            messages.success(request, _("Merged. If that was a mistake, undo it below."))
            return redirect("players:history", kept.id)
    compared = [(each, count_games(each.id)) for each in both]
    context = {"title": _("Merge a duplicate"), "player": both[0], "both": compared, "form": form}
    return render(request, "players/merge_with.html", context)
