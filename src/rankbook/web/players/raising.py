"""What a teacher knows better than the results: a raise, a certificate from elsewhere, or a rating set by hand."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.holdings import holding
from rankbook.club.book import careers, lists, raising
from rankbook.club.book.models import AuditEntry, EventRow, PlayerRow
from rankbook.web.players.forms import AdjustForm, CertificateForm, RaiseForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import player_or_404
from rankbook.web.shell.club import club_of, usage_of
from rankbook.web.shell.forms import note_scale, posted, refusals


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
    listings = careers.lists_of(player.id)
    shown = next((each for each, _listing in listings if each.slug == request.GET.get("list")), None)
    initial = {"day": club_of(request).today(), "rating_list": shown or (listings[0][0] if listings else None)}
    form = AdjustForm(posted(request), initial=initial)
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
