from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book import events
from rankbook.club.book.models import Club, EventRow
from rankbook.web.events.pages import event_page
from rankbook.web.events.unlikely_days import question_days
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import DateInput, EditForm, optional_text, posted, refusals
from rankbook.web.shell.labels import SPORTS


class EventForm(EditForm):
    """Its fields are columns of `EventRow`."""

    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=300)
    sport = forms.ChoiceField(label=_("Game"), choices=SPORTS)
    start = forms.DateField(label=_("First day"), required=False, widget=DateInput)
    end = forms.DateField(label=_("Last day"), required=False, widget=DateInput)
    place = optional_text(pgettext_lazy("venue", "Place"), 300)
    country = optional_text(_("Country"), 100)
    director = optional_text(_("Director"), 300)
    time_control = optional_text(_("Time control"), 300, help_text=_("Minutes + seconds a move, such as 15+5."))
    size = forms.IntegerField(label=_("Board size"), required=False, min_value=2, max_value=52)
    komi = forms.FloatField(label=_("Komi in even games"), required=False)
    rating_class = optional_text(_("EGF class"), 20, help_text=_("A, B, C or D."))

    def __init__(self, data: Any, club: Club, event: EventRow) -> None:
        super().__init__(data, initial={name: getattr(event, name) for name in self.base_fields})
        self.today = club.today()
        if event.pk and not event.sport:
            sport: Any = self.fields["sport"]
            sport.choices, sport.required = {"": _("Counts in every list"), **SPORTS}, False
        if (event.sport or club.only_sport) == "chess":
            for name in ("size", "komi", "rating_class"):
                del self.fields[name]
        if hasattr(event, "day"):  # these are set with its pairing
            for name in ("sport", "time_control", "size", "komi"):
                self.fields.pop(name, None)

    def clean(self) -> None:
        super().clean()
        changed = (name for name in ("start", "end") if name in self.changed_data)
        question_days(self, map(self.cleaned_data.get, changed), self.today)


@needs(Right.ORGANISE)
def create(request: HttpRequest) -> HttpResponse:
    club = club_of(request)
    form = EventForm(posted(request), club, EventRow(sport=club.only_sport, start=club.today()))
    if form.is_valid():
        with refusals(form):
            return redirect("events:show", events.create_event(actor_of(request), **form.cleaned_data).id)
    return render(request, "events/form.html", {"title": _("New event"), "form": form})


@needs(Right.ORGANISE)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(EventRow, pk=pk)
    form = EventForm(posted(request), club_of(request), event)
    if form.is_valid():
        with refusals(form):
            logged = events.edit_event(actor_of(request), event.id, **form.cleaned_data)
            moved = logged and "round_days" in logged.before
            messages.success(request, _("Saved. The rounds have moved with the event.") if moved else _("Saved."))
            return redirect("events:show", event.id)
    return event_page(request, event, "details", "settings", form=form)


@needs(Right.ORGANISE)
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    events.delete_event(actor_of(request), get_object_or_404(EventRow, pk=pk).id)
    messages.success(request, _("The event is deleted."))
    return redirect("events:index")
