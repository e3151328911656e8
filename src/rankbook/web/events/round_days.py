"""The day of each round of an event, run here or imported."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import EventRow
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.round_days import round_days, set_round_days
from rankbook.club.events.state import state_of
from rankbook.web.events.unlikely_days import question_days
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import DateInput, EditForm, posted, refusals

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
def edit(request: HttpRequest, pk: int) -> HttpResponse:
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
