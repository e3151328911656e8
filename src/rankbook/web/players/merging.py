from datetime import date
from functools import partial

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.holdings import holdings
from rankbook.club.book.figures import own_figures
from rankbook.club.book.households import status_of
from rankbook.club.book.merging import likely_duplicates, merge_players
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.preview import ListLines
from rankbook.club.book.ratings import count_games
from rankbook.rules.system import Listing
from rankbook.web.players.editing import Effects, foresee
from rankbook.web.players.forms import DuplicateForm, MembershipForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import player_or_404
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.working import worked_out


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
    """`keep` says whose name and figures stay: by default the first's."""
    both, actor = [player_or_404(pk), player_or_404(other)], actor_of(request)
    if both[0] == both[1]:
        return redirect("players:history", both[0].id)
    asked = request.POST.get("keep") or request.GET.get("keep")
    kept, extra = both[::-1] if asked == str(both[1].id) else both
    form, effects = Form(request.POST), None
    with refusals(form):
        if request.method == "POST":
            merge_players(actor, extra.id, kept.id)
            messages.success(request, _("Merged. If that was a mistake, undo it below."))
            return redirect("players:history", kept.id)
        work = partial(foresee, actor, partial(merge_players, actor, extra.id, kept.id), kept, extra)
        effects = worked_out(request, work, _("Merge a duplicate"), "players/base.html")
    context = {
        "title": _("Merge a duplicate"),
        "player": both[0],
        "both": both,
        "kept": kept,
        "compared": _compared(both, club_of(request).today()),
        "effects": effects,
        "lines": _lines(effects, both, kept) if effects else [],
        "form": form,
    }
    return render(request, "players/merge_with.html", context)


def _compared(both: list[PlayerRow], today: date) -> list[tuple[str, object, object]]:
    """A line for each thing that either record has."""
    held = holdings(both)

    def facts(row: PlayerRow) -> dict[str, object]:
        starts = own_figures(row).starts.values()
        return {
            _("Student number"): row.number,
            _("School"): row.school,
            _("Class"): row.school_class,
            _("Household"): row.household,
            _("Born"): row.born,
            _("Name in its own script"): row.native_name,
            _("E-mail address"): row.email,
            _("Federation numbers"): ", ".join(filter(None, (row.egf_pin, row.aga_id, row.ffg_licence, row.fide_id))),
            _("Membership"): MembershipForm.LABELS[status_of(row.id, today)],
            _("Games"): str(count_games(row.id)),
            _("Starting rating"): ", ".join(f"{each.rating:g}" for each in starts if each.rating is not None),
            _("Go rank"): held[row.id].rank,
            _("Certificate held"): held[row.id].held,
        }

    one, other = map(facts, both)
    return [(label, one[label], other[label]) for label in one if one[label] or other[label]]


def _lines(effects: Effects, both: list[PlayerRow], kept: PlayerRow) -> list[tuple[ListLines, list[Listing | None]]]:
    """On each list that has either of them: their two lines, and the one that they would have."""
    lines = ((each, [*(each.before.get(row.id) for row in both), each.after.get(kept.id)]) for each in effects.lines)
    return [(each, three) for each, three in lines if any(three)]
