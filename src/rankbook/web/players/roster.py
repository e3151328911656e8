from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book import audit, careers, lists, players
from rankbook.club.book.models import PlayerRow
from rankbook.web.players.forms import AdjustForm, PlayerForm
from rankbook.web.results.showing import log_page
from rankbook.web.shell.access import actor_of, needs, rights_of
from rankbook.web.shell.asking import player_or_404, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import note_scale, posted, refusals
from rankbook.web.shell.paging import page_of

_GROUPS = ("school", "school_class", "household")
_CARRIED_OVER = ("school", "school_class", "sport")


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    everybody = {"school": _("Every school"), "school_class": _("Every class")}
    if Right.ORGANISE in rights_of(request):
        everybody["household"] = _("Every household")
    chosen = {name: value for name in everybody if (value := request.GET.get(name, "").replace("\0", ""))}
    search = search_in(request)
    context = {
        "title": _("Players"),
        "page": page_of(request, players.search_players(search).filter(**chosen)),
        "narrowed": bool(search or chosen),
        "filters": [(name, label, _known(name), chosen.get(name)) for name, label in everybody.items()],
    }
    return render(request, "players/index.html", context)


@needs(Right.ORGANISE)
def add(request: HttpRequest) -> HttpResponse:
    club = club_of(request)
    blank = PlayerRow()
    vars(blank).update({name: request.GET.get(name, "") for name in _CARRIED_OVER})
    form = PlayerForm(posted(request), club.sports, blank)
    if form.is_valid():
        with refusals(form):
            details = {"sport": club.only_sport} | form.cleaned_data
            player = players.add_player(actor_of(request), **details)
            messages.success(request, _("Added %(name)s.") % {"name": player.name})
            note_scale(request, form)
            if "another" in request.POST:
                return redirect(f"{request.path}?{urlencode({name: details[name] for name in _CARRIED_OVER})}")
            return redirect("players:show", player.id)
    return _form_page(request, form, _("Add a player"), None)


@needs(Right.ORGANISE)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    form = PlayerForm(posted(request), club_of(request).sports, player)
    if form.is_valid():
        with refusals(form):
            players.edit_player(actor_of(request), player.id, **form.cleaned_data)
            messages.success(request, _("Saved."))
            note_scale(request, form)
            return redirect("players:show", player.id)
    return _form_page(request, form, _("Edit details"), player)


@needs(Right.ORGANISE)
def adjust(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    listings = careers.lists_of(player.id)
    shown = next((each for each, _listing in listings if each.slug == request.GET.get("list")), None)
    initial = {"day": club_of(request).today(), "rating_list": shown or (listings[0][0] if listings else None)}
    form = AdjustForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals(form):
            details = dict(form.cleaned_data)
            rating_list = details.pop("rating_list")
            lists.adjust(actor_of(request), rating_list.id, player.id, **details)
            messages.success(request, _("Adjusted. You can undo it in the player's history."))
            note_scale(request, form)
            return redirect(f"{reverse('players:show', args=[player.id])}?list={rating_list.slug}")
    context = {"title": _("Adjust a rank or rating"), "player": player, "form": form, "listings": listings}
    return render(request, "players/adjust.html", context)


@needs(Right.ORGANISE)
def history(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    context = {"title": _("History"), "player": player, **log_page(request, audit.entries(player=player.id))}
    return render(request, "players/history.html", context)


def _form_page(request: HttpRequest, form: PlayerForm, title: str, player: PlayerRow | None) -> HttpResponse:
    context = {"title": title, "form": form, "player": player, "known": {name: _known(name) for name in _GROUPS}}
    return render(request, "players/form.html", context)


def _known(column: str) -> list[str]:
    named = players.present_players().exclude(**{column: ""})
    return list(named.order_by(column).values_list(column, flat=True).distinct())
