"""Seasons' pages."""

import re
from collections import Counter
from hashlib import sha256
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.printing import style
from rankbook.club.book.events import LOOSE_GAMES, latest_events
from rankbook.club.book.models import Club
from rankbook.club.seasons import planning
from rankbook.club.seasons.models import SeasonPlan
from rankbook.club.seasons.planning import season_standings
from rankbook.documents.event_sheets import season_pdf
from rankbook.model.events import Section
from rankbook.tournament.prizes import Prize
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.asking import number, page_of
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import RankInput, optional_text, posted, refusals
from rankbook.web.shell.tags import day
from rankbook.web.shell.words import language
from rankbook.web.shell.working import worked_out

_EVENTS_OFFERED = 100
_POINTS = re.compile(r"[0-9]{1,5}(\.[0-9]{1,2})?")


class SeasonForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=300)
    event_ids = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Events that count"), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    points = optional_text(
        gettext_lazy("Points for places"),
        1000,
        help_text=gettext_lazy("From first place down, as in “10, 8, 6, 5”. Leave it empty to add up the scores."),
    )
    best = forms.IntegerField(
        label=gettext_lazy("Best results that count"),
        required=False,
        min_value=1,
        max_value=99,
        help_text=gettext_lazy("By default, all."),
    )
    one_prize = forms.BooleanField(label=gettext_lazy("One prize to a player"), required=False)

    field_order = ("name", "points", "best", "one_prize")

    def __init__(self, data: Any, season: SeasonPlan) -> None:
        initial = {name: getattr(season, name) for name in self.base_fields}
        super().__init__(data, initial=initial | {"points": ", ".join(f"{it:g}" for it in season.points)})
        latest = latest_events().exclude(name=LOOSE_GAMES).filter(lesson=None)[:_EVENTS_OFFERED]
        field: Any = self.fields["event_ids"]
        field.choices = [
            (event.id, f"{event} · {day(event.first_day)}" if event.first_day else str(event))
            for event in dict.fromkeys([*latest, *reversed(season.events())])
        ]

    def clean_event_ids(self) -> list[int]:
        return sorted(set(self.cleaned_data["event_ids"]))

    def clean_points(self) -> list[float]:
        parts = re.sub("[,;，、]", " ", self.cleaned_data["points"]).split()
        if not all(map(_POINTS.fullmatch, parts)):
            raise forms.ValidationError(gettext_lazy("Write numbers with commas between them, as in “10, 8, 6.5”."))
        if (points := list(map(float, parts))) != sorted(points, reverse=True):
            raise forms.ValidationError(
                gettext_lazy("Start with first place. No place can earn more than the one above it.")
            )
        return points


class PrizeForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=100)
    count = forms.IntegerField(label=gettext_lazy("Winners"), min_value=1, max_value=99, initial=1)
    sex = forms.ChoiceField(
        label=gettext_lazy("Open to"),
        required=False,
        choices={
            "": gettext_lazy("Everybody"),
            "f": gettext_lazy("Girls and women"),
            "m": gettext_lazy("Boys and men"),
        },
    )
    under_age = forms.IntegerField(label=gettext_lazy("Under the age of"), required=False, min_value=2, max_value=99)
    min_rating = forms.IntegerField(label=gettext_lazy("Lowest rating"), required=False, min_value=0, max_value=9999)
    max_rating = forms.IntegerField(label=gettext_lazy("Highest rating"), required=False, min_value=0, max_value=9999)
    weakest = RankInput(label=gettext_lazy("Weakest rank"), required=False)
    strongest = RankInput(label=gettext_lazy("Strongest rank"), required=False)
    each_school = forms.BooleanField(label=gettext_lazy("Each school has its own"), required=False)

    def __init__(self, data: Any, club: Club) -> None:
        super().__init__(data)
        if not club.plays_go:
            del self.fields["weakest"], self.fields["strongest"]

    def clean(self) -> None:
        low, high, weak, strong = map(self.cleaned_data.get, ("min_rating", "max_rating", "weakest", "strongest"))
        if (low is not None and high is not None and low > high) or (weak and strong and weak.level > strong.level):
            raise forms.ValidationError(gettext_lazy("Nobody is within these limits. Swap the two ends."))

    def prize(self) -> Prize:
        given = dict(self.cleaned_data)
        count, sex, each_school = map(given.pop, ("count", "sex", "each_school"))
        return Prize(Section(**given), count, sex, each_school)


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


app_name = "seasons"
urlpatterns = [
    path("", index, name="index"),
    path("new/", create, name="create"),
    path("<int:pk>/", show, name="show"),
    path("<int:pk>/table.pdf", sheet, name="sheet"),
    path("<int:pk>/edit/", edit, name="edit"),
    path("<int:pk>/prizes/", prizes, name="prizes"),
    path("<int:pk>/remove/", remove, name="remove"),
]
