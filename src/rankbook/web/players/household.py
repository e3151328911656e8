"""A child's household: who is in it, and whom to contact."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book import households
from rankbook.club.book.models import Guardian
from rankbook.club.publishing.families import family_of
from rankbook.web.players.forms import GuardianForm, HouseholdNameForm, MoveForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import player_or_404
from rankbook.web.shell.forms import posted, refusals
from rankbook.wording.languages import LANGUAGES


@needs(Right.ORGANISE)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    player, act = player_or_404(pk), request.POST.get("act")
    naming = HouseholdNameForm(request.POST if act == "rename" else None, initial={"name": player.household})
    moving = MoveForm(request.POST if act == "join" else None)
    if naming.is_valid():
        with refusals(naming):
            renamed = households.rename_household(actor_of(request), player.id, naming.cleaned_data["name"])
            messages.success(request, _("Saved.") if renamed else _("Nothing was changed."))
            return redirect("players:household", player.id)
    if act == "part" or moving.is_valid():
        sibling = moving.cleaned_data["sibling"] if moving.is_bound else None
        moved = households.move_to_household(actor_of(request), player.id, sibling)
        done = _("Moved. The link of their old household no longer shows them.")
        messages.success(request, done if moved else _("Nothing was changed."))
        return redirect("players:household", player.id)
    guardians = player.household_row.guardians.all() if player.household_row else ()
    context = {
        "title": _("Household"),
        "player": player,
        "children": family_of(player.id).children,
        "guardians": [(each, LANGUAGES.get(each.language)) for each in guardians],
        "naming": naming,
        "moving": moving,
    }
    return render(request, "players/household.html", context)


@needs(Right.ORGANISE)
def guardian(request: HttpRequest, pk: int, guardian: int | None = None) -> HttpResponse:
    player, actor = player_or_404(pk), actor_of(request)
    row = None if guardian is None else get_object_or_404(Guardian, pk=guardian, household__players=player)
    if row and "remove" in request.POST:
        households.remove_guardian(actor, player.id, row.id)
        messages.success(request, _("Removed %(name)s.") % {"name": row})
        return redirect("players:household", player.id)
    form = GuardianForm(posted(request), initial=vars(row) if row else None)
    if form.is_valid():
        with refusals(form):
            if row:
                households.edit_guardian(actor, player.id, row.id, **form.cleaned_data)
            else:
                households.add_guardian(actor, player.id, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("players:household", player.id)
    title = _("Edit a guardian") if row else _("Add a guardian")
    return render(request, "players/guardian.html", {"title": title, "player": player, "form": form, "guardian": row})
