"""The last step of an import: the review of its players, and what else the user may overrule."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.importing.plan import Choices, ImportPlan
from rankbook.club.book.importing.players import is_only_a_list
from rankbook.club.book.models import Club, EventRow
from rankbook.model.record import Record
from rankbook.web.imports.review import ReviewForm
from rankbook.web.shell.forms import described, optional_text
from rankbook.web.shell.labels import SPORTS
from rankbook.web.shell.tags import day

_MOST_EVENTS = 200
_BOTH = "both"


class MatchForm(ReviewForm):
    sport = forms.ChoiceField(label=_("Is this Go or chess?"), choices=SPORTS, widget=forms.RadioSelect)
    school_class = optional_text(_("Put the new players in a class"), 100)
    take_changes = forms.BooleanField(label=_("Change the record book to what the file says"), required=False)
    separate = forms.TypedMultipleChoiceField(
        label=_("These continue events that the club has. Tick any that is a different event"),
        required=False,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, club: Club, record: Record, plan: ImportPlan) -> None:
        super().__init__(data, plan.players, only_a_list=is_only_a_list(record))
        events = EventRow.objects.in_bulk([id for id in plan.events.values() if id][:_MOST_EVENTS])
        fields: dict[str, Any] = self.fields
        fields["separate"].choices = {
            number: described(events[id].name, day(events[id].first_day))
            for number, id in plan.events.items()
            if id in events
        }
        sports = [event.sport for number, event in record.events.items() if not plan.events.get(number)]
        if club.only_sport or (record.events and all(sports)):
            del self.fields["sport"]
        elif not record.events:
            fields["sport"].choices = {**SPORTS, _BOTH: _("Both")}
            fields["sport"].help_text = _("New players start from their ranks and ratings in the lists of this game.")
            fields["sport"].required = any(match.written.rating is not None for match in plan.new_players)

    def choices(self) -> Choices:
        given = self.cleaned_data
        return Choices(
            players=self.answers(),
            events=dict.fromkeys(given["separate"]),
            take_changes=given["take_changes"],
            sport=given["sport"] if given.get("sport") in SPORTS else "",
            school_class=given["school_class"],
            guests=given["guests"],
            asked=True,
        )
