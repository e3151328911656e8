"""Adding a player, and changing who they are and how strong."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.holdings import holding
from rankbook.club.awards.issuing import CertificateEffect, certificate_effects
from rankbook.club.awards.judging import verdicts_of
from rankbook.club.book import households, lists, players, raising, ratings, undoing
from rankbook.club.book.figures import own_figures
from rankbook.club.book.matching.matcher import MatchVerdict, match_player
from rankbook.club.book.models import AuditEntry, Club, EventRow, PlayerRow
from rankbook.club.book.models.players import GROUPS, player_value
from rankbook.club.book.operation import Actor
from rankbook.club.book.preview import ListEffect, ListLines, list_effect, rehearse
from rankbook.club.book.raising import declare_rank
from rankbook.model.events import Sport
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.players.forms import (
    AdjustForm,
    CertificateForm,
    DetailsForm,
    MembershipForm,
    NewPlayerForm,
    RaiseForm,
    StartForm,
)
from rankbook.web.results.showing import log_page
from rankbook.web.shell.access import actor_of, needs, own_player
from rankbook.web.shell.asking import player_or_404
from rankbook.web.shell.club import club_of, usage_of
from rankbook.web.shell.forms import RankInput, note_scale, offer_shown_lists, posted, refusals
from rankbook.web.shell.words import SPORTS
from rankbook.web.shell.working import worked_out

# What a change to a player would do to ratings and certificates, for the page that asks before it is made.


class Effects(NamedTuple):
    lines: list[ListLines]
    lists: list[ListEffect]
    """Only those that change."""
    certificates: list[CertificateEffect]


def foresee(actor: Actor, change: Callable[[], object], player: PlayerRow, twin: PlayerRow | None = None) -> Effects:
    """What a `twin` has earned is compared as the player's own."""
    ids = [row.id for row in (player, twin) if row]
    lines, before, after = rehearse(
        actor, change, lambda: [replace(each, player=player.id) for each in verdicts_of(ids)]
    )
    lists = (
        list_effect(rating_list, decimals, ((old[id], new[id]) for id in old.keys() & new.keys()))
        for rating_list, decimals, old, new in lines
    )
    return Effects(lines, [each for each in lists if each.players], certificate_effects(before, after))


# Adding a player, and correcting who they are and where they started.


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

            if form.has_changed() and "confirm" not in request.POST and ratings.count_games(player.id):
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
    form = MembershipForm(posted(request), initial={"status": households.status_of(player.id, today), "day": today})
    if form.is_valid():
        with refusals(form):
            changed = households.set_membership(actor_of(request), [player.id], **form.cleaned_data)
            messages.success(request, _("Saved.") if changed else _("Nothing was changed."))
            return redirect("players:membership", player.id)
    spells = [(row, MembershipForm.LABELS[row.status]) for row in player.memberships.order_by("-start", "-id")]
    context = {"title": _("Membership"), "player": player, "form": form, "spells": spells}
    return render(request, "players/membership.html", context)


@needs(Right.ORGANISE)
def history(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    context = {"title": _("History"), "player": player, **log_page(request, undoing.entries(player=player.id))}
    return render(request, "players/history.html", context)


def _alike(details: dict[str, Any]) -> list[PlayerRow]:
    """The players whom the new one may be."""
    match = match_player(player_value(details), sport=details["sport"])
    found = [] if match.verdict is MatchVerdict.NEW else [candidate.id for candidate in match.candidates]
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


# What a teacher knows better than the results: a raise, a certificate from elsewhere, or a rating set by hand.


@needs(Right.ORGANISE)
def raise_rank(request: HttpRequest, pk: int) -> HttpResponse:
    """`?rank=` and `?why=` fill the form in, as the advice does."""
    player = player_or_404(pk)
    advised = {name: request.GET.get(name, "")[:500] for name in ("rank", "why")}
    form = RaiseForm(posted(request), initial={"day": club_of(request).today(), **advised})
    if form.is_valid():
        with refusals(form):
            return _raised(request, player, form)
    title = _("Raise this child's rank") if usage_of(request).children else _("Raise this player's rank")
    context = {"title": title, "player": player, "form": form, "holding": holding(player)}
    return render(request, "players/raise.html", context)


@needs(Right.ORGANISE)
def certificate(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    form = CertificateForm(posted(request), initial={"day": club_of(request).today()})
    if form.is_valid():
        with refusals(form):
            entry = raising.hold_certificate(actor_of(request), player.id, **form.cleaned_data)
            figures = {"name": player.name, "rank": form.cleaned_data["rank"].plain}
            messages.success(request, _("Noted the %(rank)s certificate of %(name)s.") % figures)
            _note_entries(request, entry)
            note_scale(request, form)
            return redirect("players:show", player.id)
    context = {"title": _("A certificate from elsewhere"), "player": player, "form": form, "holding": holding(player)}
    return render(request, "players/certificate.html", context)


@needs(Right.ORGANISE)
def adjust(request: HttpRequest, pk: int) -> HttpResponse:
    """A stronger rank is a raise, whichever page it is typed on."""
    player = player_or_404(pk)
    listings = ratings.lists_of(player.id)
    shown = next((each for each, _listing in listings if each.slug == request.GET.get("list")), None)
    initial = {"day": club_of(request).today(), "rating_list": shown or (listings[0][0] if listings else None)}
    form = AdjustForm(posted(request), initial=initial)
    offer_shown_lists(form["rating_list"])
    if form.is_valid():
        with refusals(form):
            details = dict(form.cleaned_data)
            rating_list, rank, present = details.pop("rating_list"), details["rank"], holding(player).rank
            if rank and details["rating"] is None and present and rank.level > present.level:
                return _raised(request, player, form)
            lists.adjust(actor_of(request), rating_list.id, player.id, **details)
            done = _("Adjusted on the list %(name)s. You can undo it in the player's history.")
            messages.success(request, done % {"name": rating_list})
            note_scale(request, form)
            return redirect(f"{reverse('players:show', args=[player.id])}?list={rating_list.slug}")
    context = {"title": _("Adjust a rating"), "player": player, "form": form, "listings": listings}
    return render(request, "players/adjust.html", context | {"ranked": any(line.rank for _each, line in listings)})


def _raised(request: HttpRequest, player: PlayerRow, form: RaiseForm | AdjustForm) -> HttpResponse:
    rank, day, why = (form.cleaned_data[name] for name in ("rank", "day", "why"))
    entry = raising.raise_rank(actor_of(request), player.id, rank, why=why, day=day, above=holding(player).rank)
    done = _("Raised %(name)s to %(rank)s. Events that they have played stay as they were.")
    messages.success(request, done % {"name": player.name, "rank": rank})
    _note_entries(request, entry)
    note_scale(request, form)
    return redirect("players:show", player.id)


def _note_entries(request: HttpRequest, entry: AuditEntry) -> None:
    for event in EventRow.objects.filter(id__in=list(entry.before.get("entries", ()))):
        messages.info(request, _("Their entry in %(event)s now has this rank.") % {"event": event.name})


# The page on which a newcomer gives their own rank.


class _RankForm(forms.Form):
    rank = RankInput(
        label=gettext_lazy("Go rank"), help_text=gettext_lazy("Such as 12k or 1d, or BC for the beginners' class.")
    )


@needs(Right.READ)
def declare(request: HttpRequest) -> HttpResponse:
    form = _RankForm(posted(request))
    if form.is_valid():
        with refusals(form):
            if not (player := own_player(request)):
                raise Refusal(Reason("ladders.no_player"))
            declare_rank(actor_of(request), player, form.cleaned_data["rank"])
            messages.success(request, gettext_lazy("Saved."))
            note_scale(request, form)
            return redirect("players:show", player)
    lead = gettext_lazy("Make a fair estimate. It is shown with a question mark until your games have settled it.")
    return render(
        request, "shell/form_page.html", {"title": gettext_lazy("Give your rank"), "lead": lead, "form": form}
    )
