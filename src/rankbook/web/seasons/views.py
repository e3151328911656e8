from collections import Counter
from hashlib import sha256

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.stationery import style
from rankbook.club.seasons import planning
from rankbook.club.seasons.models import SeasonPlan
from rankbook.club.seasons.standings import season_standings
from rankbook.documents.season_table import season_pdf
from rankbook.web.seasons.forms import PrizeForm, SeasonForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number
from rankbook.web.shell.club import club_of
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.paging import page_of
from rankbook.web.shell.words import language
from rankbook.web.shell.working import worked_out

_MOST_RESULTS, _FEWEST_ROWS = 1500, 50
"""On one page of the table. The printed one has them all."""


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "seasons/index.html", {"title": _("Seasons"), "seasons": planning.seasons()})


@needs(Right.READ)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    season = _season(pk)
    standings = worked_out(request, lambda: season_standings(season), season.name, "seasons/show.html")
    page = page_of(request, standings.rows, max(_FEWEST_ROWS, _MOST_RESULTS // max(len(standings.events), 1)))
    names = {row.contender.player: row.contender.person.name for row in standings.rows}
    numbers = range(len(standings.events))
    context = {
        "title": season.name,
        "season": season,
        "standings": standings,
        "lines": [(row, list(map({it.event: it for it in row.results}.get, numbers))) for row in page],
        "page": page,
        "tied": {total for total, count in Counter(row.total for row in standings.rows).items() if count > 1},
        "namesakes": {name for name, count in Counter(names.values()).items() if count > 1},
        "winners": [(winner, names[winner.player]) for winner in standings.winners],
    }
    return render(request, "seasons/show.html", context)


@needs(Right.RECORD)
def sheet(request: HttpRequest, pk: int) -> FileResponse:
    table = season_standings(season := _season(pk))
    events = [event.name for event in table.events]
    pdf = season_pdf(
        season.name, events, table.rows, table.winners, table.notes, paper=style().paper, language=language()
    )
    return file_named(pdf, season.name, "season", ending="pdf")


@needs(Right.ORGANISE)
def create(request: HttpRequest) -> HttpResponse:
    form = SeasonForm(posted(request), SeasonPlan())
    if form.is_valid():
        with refusals(form):
            return redirect("seasons:show", planning.create_season(actor_of(request), **form.cleaned_data).id)
    return render(request, "seasons/edit.html", {"title": _("New season"), "form": form})


@needs(Right.ORGANISE)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    form = SeasonForm(posted(request), season := _season(pk))
    if form.is_valid():
        with refusals(form):
            planning.edit_season(actor_of(request), pk, **form.cleaned_data)
            return redirect("seasons:show", pk)
    return render(request, "seasons/edit.html", {"title": season.name, "form": form, "season": season})


@needs(Right.ORGANISE)
def prizes(request: HttpRequest, pk: int) -> HttpResponse:
    season, given = _season(pk), request.POST
    listed, version = season.prizes, sha256(repr(season.stored_prizes).encode()).hexdigest()
    if "version" in given:
        index = number(given.get("up") or given.get("remove"))
        if given["version"] == version and index < len(listed):
            prize = listed.pop(index)
            if "up" in given:
                listed.insert(max(index - 1, 0), prize)
            planning.set_prizes(actor_of(request), pk, listed)
        else:
            messages.warning(request, _("The prizes have changed meanwhile. Look at them again."))
        return redirect("seasons:prizes", pk)
    form = PrizeForm(posted(request), club_of(request))
    if form.is_valid():
        with refusals(form):
            planning.set_prizes(actor_of(request), pk, list(dict.fromkeys([*listed, form.prize()])))
            return redirect("seasons:prizes", pk)
    context = {"title": _("Prizes"), "form": form, "season": season, "prizes": listed, "version": version}
    return render(request, "seasons/prizes.html", context)


@needs(Right.ORGANISE)
@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    planning.remove_season(actor_of(request), _season(pk).id)
    messages.success(request, _("Removed. The audit log can bring it back."))
    return redirect("seasons:index")


def _season(pk: int) -> SeasonPlan:
    return get_object_or_404(planning.seasons(), pk=pk)
