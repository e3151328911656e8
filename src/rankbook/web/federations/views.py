"""The club's federations, and their lists of players."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from rankbook.club.accounts.rights import Right
from rankbook.club.book.operation import operation
from rankbook.club.federations import loading, ratings, store
from rankbook.formats.federation_lists import Federation
from rankbook.model.events import Sport
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import refusals_told, tell

NAMES = {
    "fide": _("FIDE"),
    "cfc": _("Chess Federation of Canada"),
    "egd": _("European Go Database"),
    "aga": _("American Go Association"),
    "ffg": _("French Go Federation"),
}
_LABELS = {Sport.GO: _("Go results go to"), Sport.CHESS: _("Chess results go to")}
_STALE_AFTER = 45
"""Days. FIDE's list is monthly."""


class ListUploadForm(forms.Form):
    file = forms.FileField(
        label=_("The federation's file"),
        help_text=_("Just as the federation gives it, zipped or not. Rankbook tells whose it is."),
    )


class ChoiceForm(forms.Form):
    def __init__(self, data: Any, sports: list[Sport]) -> None:
        super().__init__(data, initial=ratings.chosen_federations())
        for sport in sports:
            choices = {"": "–", **{key: NAMES[key] for key in ratings.FILE_FOR[sport]}}
            self.fields[sport] = forms.ChoiceField(label=_LABELS[sport], choices=choices, required=False)


def federation_or_404(name: str) -> Federation:
    if name not in set(Federation):
        raise Http404
    return Federation(name)


def _sports(request: HttpRequest) -> list[Sport]:
    return [sport for sport in Sport if sport in (club_of(request).sports or Sport)]


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    form, today = ListUploadForm(posted(request), request.FILES or None), club_of(request).today()
    if form.is_valid():
        with refusals(form):
            loading.start_loading(form.cleaned_data["file"].name, form.cleaned_data["file"].chunks(), today)
            return redirect("federations:index")
    if (job := loading.loading()) and job.outcome:
        tell(request, messages.SUCCESS if job.step == "done" else messages.ERROR, [job.outcome])
        loading.dismiss()
    stored, sports = {it.federation: it for it in store.stored_lists()}, _sports(request)
    lists = [
        {
            "federation": federation,
            "name": NAMES[federation],
            "stored": (own := stored.get(federation)),
            "is_stale": own and (today - own.day).days > _STALE_AFTER,
            "address": loading.address(federation),
        }
        for federation, keeps in ratings.KEEPS.items()
        if keeps.sport in sports or federation in stored
    ]
    context = {
        "form": form,
        "choice": ChoiceForm(None, sports),
        "lists": lists,
        "job": job if job and job.is_running else None,
    }
    return render(request, "federations/index.html", {"title": gettext("Federations"), **context})


@needs(Right.ORGANISE)
def progress(request: HttpRequest) -> HttpResponse:
    if (job := loading.loading()) and job.is_running:
        return render(request, "federations/progress.html", {"job": job})
    return HttpResponseClientRefresh()


@needs(Right.ORGANISE)
@require_POST
def download(request: HttpRequest, federation: str) -> HttpResponse:
    with refusals_told(request):
        loading.start_download(federation_or_404(federation), club_of(request).today())
    return redirect("federations:index")


@needs(Right.ORGANISE)
@require_POST
def remove(request: HttpRequest, federation: str) -> HttpResponse:
    store.remove(federation_or_404(federation))
    messages.success(
        request, gettext("The list is removed. Players keep the numbers and ratings that they got from it.")
    )
    return redirect("federations:index")


@needs(Right.ORGANISE)
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    if (form := ChoiceForm(request.POST, _sports(request))).is_valid():
        with operation(actor_of(request)) as op:
            for sport, federation in form.cleaned_data.items():
                ratings.choose_federation(op.actor, Sport(sport), federation)
        messages.success(request, gettext("Saved."))
    return redirect("federations:index")


app_name = "federations"
urlpatterns = [
    path("", index, name="index"),
    path("choose/", choose, name="choose"),
    path("loading/", progress, name="progress"),
    path("<slug:federation>/download/", download, name="download"),
    path("<slug:federation>/remove/", remove, name="remove"),
]
