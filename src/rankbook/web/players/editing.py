"""Adding a player, and correcting who they are and where they started."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book import audit, careers, membership, players
from rankbook.club.book.figures import own_figures
from rankbook.club.book.matching.matcher import Verdict, match_player
from rankbook.club.book.models import Club, PlayerRow
from rankbook.club.book.models.players import GROUPS, player_value
from rankbook.model.events import Sport
from rankbook.web.players.foreseeing import foresee
from rankbook.web.players.forms import DetailsForm, MembershipForm, NewPlayerForm, StartForm
from rankbook.web.results.showing import log_page
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import player_or_404
from rankbook.web.shell.club import club_of, usage_of
from rankbook.web.shell.forms import note_scale, posted, refusals
from rankbook.web.shell.labels import SPORTS
from rankbook.web.shell.working import worked_out

_CARRIED_OVER = ("school", "school_class", "sport", "membership")


@needs(Right.ORGANISE)
def add(request: HttpRequest) -> HttpResponse:
    club, alike = club_of(request), []
    form = NewPlayerForm(posted(request), club.sports, {name: request.GET.get(name, "") for name in _CARRIED_OVER})
    if not usage_of(request).family_links:
        del form.fields["household"]
    if form.is_valid():
        with refusals(form):
            details: dict[str, Any] = {"sport": club.only_sport} | form.cleaned_data
            alike = [] if "namesake" in request.POST else _alike(details)
            if not alike:
                player = players.add_player(actor_of(request), namesake=True, **details)
                messages.success(request, _("Added %(name)s.") % {"name": player.name})
                note_scale(request, form)
                if "another" in request.POST:
                    return redirect(f"{request.path}?{urlencode({name: details[name] for name in _CARRIED_OVER})}")
                return redirect("players:show", player.id)
    return _form_page(request, title=_("Add a player"), form=form, alike=alike)


@needs(Right.ORGANISE)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    form = DetailsForm(posted(request), club_of(request).sports, players.details_of(player))
    if not (usage_of(request).family_links or form.initial["household"]):
        del form.fields["household"]
    if form.is_valid():
        with refusals(form):
            changed = players.edit_player(actor_of(request), player.id, **form.changes())
            messages.success(request, _("Saved.") if changed else _("Nothing was changed."))
            if changed and changed.before.get("household_row"):
                messages.info(request, _("The link of their old household no longer shows them."))
            return redirect("players:show", player.id)
    return _form_page(request, title=_("Edit details"), form=form, player=player)


@needs(Right.ORGANISE)
def start(request: HttpRequest, pk: int) -> HttpResponse:
    """Changing these figures corrects the past, so for one who has played it takes a second step."""
    player = player_or_404(pk)
    games = _games_of(player, club_of(request))
    if (game := request.GET.get("game") or player.sport or games[0]) not in games:
        raise Http404
    stored_as = game if len(games) > 1 else ""
    form = StartForm(posted(request), [game], own_figures(player).start(stored_as).cells())
    context: dict[str, Any] = {"title": _("Starting figures"), "form": form, "player": player, "game": game}
    if form.is_valid() and "back" not in request.POST:
        with refusals(form):

            def save() -> object:
                return players.edit_player(actor_of(request), player.id, figures_for=stored_as, **form.changes())

            if form.has_changed() and "confirm" not in request.POST and careers.count_games(player.id):
                title, work = _("Check the correction"), partial(foresee, actor_of(request), save, player)
                context |= {"title": title, "effects": worked_out(request, work, title, "players/base.html")}
                return render(request, "players/start_preview.html", context)
            messages.success(request, _("Saved.") if save() else _("Nothing was changed."))
            note_scale(request, form)
            return redirect("players:show", player.id)
    return render(request, "players/start.html", context | {"games": [(each, SPORTS[Sport(each)]) for each in games]})


@needs(Right.ORGANISE)
def belong(request: HttpRequest, pk: int) -> HttpResponse:
    player, today = player_or_404(pk), club_of(request).today()
    form = MembershipForm(posted(request), initial={"status": membership.status_of(player.id, today), "day": today})
    if form.is_valid():
        with refusals(form):
            changed = membership.set_membership(actor_of(request), [player.id], **form.cleaned_data)
            messages.success(request, _("Saved.") if changed else _("Nothing was changed."))
            return redirect("players:membership", player.id)
    spells = [(row, MembershipForm.LABELS[row.status]) for row in player.memberships.order_by("-start", "-id")]
    context = {"title": _("Membership"), "player": player, "form": form, "spells": spells}
    return render(request, "players/membership.html", context)


@needs(Right.ORGANISE)
def history(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    context = {"title": _("History"), "player": player, **log_page(request, audit.entries(player=player.id))}
    return render(request, "players/history.html", context)


def _alike(details: dict[str, Any]) -> list[PlayerRow]:
    """The players whom the new one may be."""
    match = match_player(player_value(details), sport=details["sport"])
    found = [] if match.verdict is Verdict.NEW else [candidate.id for candidate in match.candidates]
    return list(players.present_players().filter(id__in=found))


def _games_of(player: PlayerRow, club: Club) -> list[str]:
    played = {*(club.sports or SPORTS), player.sport, *own_figures(player).starts}
    return [sport for sport in SPORTS if sport in played]


def _form_page(request: HttpRequest, **context: object) -> HttpResponse:
    named = players.present_players()
    known = {
        name: named.exclude(**{name: ""}).order_by(name).values_list(name, flat=True).distinct() for name in GROUPS
    }
    return render(request, "players/form.html", context | {"known": known})
