"""Correcting an event's details, and the day of each round."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book import events
from rankbook.club.book.models import Club, EventRow
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.round_days import round_days, set_round_days
from rankbook.club.events.state import state_of
from rankbook.web.events.pages import event_page
from rankbook.web.events.unlikely_days import question_days
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import DateInput, EditForm, optional_text, posted, refusals
from rankbook.web.shell.words import SPORTS


class EventForm(EditForm):
    """Its fields are columns of `EventRow`."""

    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=300)
    sport = forms.ChoiceField(label=gettext_lazy("Game"), choices=SPORTS)
    start = forms.DateField(label=gettext_lazy("First day"), required=False, widget=DateInput)
    end = forms.DateField(label=gettext_lazy("Last day"), required=False, widget=DateInput)
    place = optional_text(pgettext_lazy("venue", "Place"), 300)
    country = optional_text(gettext_lazy("Country"), 100)
    director = optional_text(gettext_lazy("Director"), 300)
    time_control = optional_text(
        gettext_lazy("Time control"), 300, help_text=gettext_lazy("Minutes + seconds a move, such as 15+5.")
    )
    size = forms.IntegerField(label=gettext_lazy("Board size"), required=False, min_value=2, max_value=52)
    komi = forms.FloatField(label=gettext_lazy("Komi in even games"), required=False)
    rating_class = optional_text(gettext_lazy("EGF class"), 20, help_text=gettext_lazy("A, B, C or D."))

    def __init__(self, data: Any, club: Club, event: EventRow) -> None:
        super().__init__(data, initial={name: getattr(event, name) for name in self.base_fields})
        self.today = club.today()
        if event.pk and not event.sport:
            sport: Any = self.fields["sport"]
            sport.choices, sport.required = {"": gettext_lazy("Counts in every list"), **SPORTS}, False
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
    return render(request, "events/form.html", {"title": gettext_lazy("New event"), "form": form})


@needs(Right.ORGANISE)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(EventRow, pk=pk)
    form = EventForm(posted(request), club_of(request), event)
    if form.is_valid():
        with refusals(form):
            logged = events.edit_event(actor_of(request), event.id, **form.cleaned_data)
            moved = logged and "round_days" in logged.before
            messages.success(
                request,
                gettext_lazy("Saved. The rounds have moved with the event.") if moved else gettext_lazy("Saved."),
            )
            return redirect("events:show", event.id)
    return event_page(request, event, "details", "settings", form=form)


@needs(Right.ORGANISE)
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    events.delete_event(actor_of(request), get_object_or_404(EventRow, pk=pk).id)
    messages.success(request, gettext_lazy("The event is deleted."))
    return redirect("events:index")


# The day of each round of an event, run here or imported.


_MOST_ROUNDS = 200


class RoundDaysForm(EditForm):
    """A round that has games needs a day, even if they are set aside. One still to come may be left blank."""

    def __init__(self, data: Any, event: EventRow, today: date) -> None:
        days, self.today = round_days(event), today
        paired = set(event.games.values_list("round", flat=True).distinct())
        if not event.finished and ManagedEvent.objects.filter(pk=event.id).exists():
            days = dict.fromkeys(range(1, state_of(event.id).planned + 1)) | days
        self.rounds = {f"round{round}": round for round in list(days)[:_MOST_ROUNDS]}
        super().__init__(data, initial={name: days[round] for name, round in self.rounds.items()})
        for name, round in self.rounds.items():
            label, needed = _("Round %(round)s") % {"round": round}, round in paired and bool(days[round])
            self.fields[name] = forms.DateField(label=label, required=needed, widget=DateInput)

    def changes(self) -> dict[int, date | None]:
        return {round: self.cleaned_data.get(name) for name, round in self.rounds.items() if name in self.changed_data}

    def clean(self) -> None:
        super().clean()
        question_days(self, self.changes().values(), self.today)


@needs(Right.ORGANISE)
def edit_days(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(EventRow, pk=pk)
    form = RoundDaysForm(posted(request), event, club_of(request).today())
    home = "events:current" if ManagedEvent.objects.filter(pk=pk).exists() else "events:show"
    if form.is_valid():
        with refusals(form):
            if set_round_days(actor_of(request), pk, form.changes()):
                messages.success(request, _("Saved. The games of each round have its day."))
            return redirect(home, pk)
    lead = _(
        "A round's games move with it, and the ratings follow. A round left blank gets its day when it is released."
    )
    context = {
        "title": _("Days of the rounds of %(event)s") % {"event": event},
        "lead": lead,
        "form": form,
        "cancel": reverse(home, args=[pk]),
    }
    return render(request, "shell/form_page.html", context)
