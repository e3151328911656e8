"""The form on which the user overrules an import's plan."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.importing.plan import Choices, ImportPlan
from rankbook.club.book.importing.players import Match
from rankbook.club.book.models import Club, EventRow, PlayerRow
from rankbook.club.book.players import present_players
from rankbook.model.record import Record
from rankbook.web.shell.forms import described, optional_text
from rankbook.web.shell.labels import SPORTS
from rankbook.web.shell.pickers import PlayerField
from rankbook.web.shell.tags import day

_MOST_ASKED = 300
"""Of each kind. Django takes 1000 fields in a form."""
_NEW, _BOTH = "new", "both"


def _particulars(*details: object) -> str:
    return " · ".join(str(detail) for detail in details if detail)


class MatchForm(forms.Form):
    sport = forms.ChoiceField(label=_("Is this Go or chess?"), choices=SPORTS, widget=forms.RadioSelect)
    school_class = optional_text(_("Put the new players in a class"), 100)
    take_changes = forms.BooleanField(label=_("Change the record book to what the file says"), required=False)
    strangers = forms.TypedMultipleChoiceField(
        label=_("Tick anybody who only shares a name with the club's player"),
        required=False,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )
    separate = forms.TypedMultipleChoiceField(
        label=_("These continue events that the club has. Tick any that is a different event"),
        required=False,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, club: Club, record: Record, plan: ImportPlan) -> None:
        super().__init__(data)
        self.plan = plan
        self._ask_about_players()
        events = EventRow.objects.in_bulk([id for id in plan.events.values() if id][:_MOST_ASKED])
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

    def _ask_about_players(self) -> None:
        matches = self.plan.players
        doubts = [number for number, match in matches.items() if match.candidates or match.how is Match.REORDERED]
        doubts = sorted(doubts, key=lambda number: matches[number].how is not Match.AMBIGUOUS)[:_MOST_ASKED]
        same = [number for number, match in matches.items() if match.how is Match.SAME][:_MOST_ASKED]
        offered = {n: matches[n].candidates or [matches[n].player or 0] for n in (*doubts, *same)}
        rows = PlayerRow.objects.in_bulk({id for ids in offered.values() for id in ids})
        labels = {
            id: described(row.name, _particulars(row.school, row.school_class, row.born, row.number))
            for id, row in rows.items()
        }
        for number in doubts:
            written = matches[number].written
            self.fields[f"who-{number}"] = forms.ChoiceField(
                label=_("Who is “%(name)s”?") % {"name": written.name},
                help_text=_particulars(written.club, written.rank, written.born, written.id),
                choices={**{str(id): labels[id] for id in offered[number]}, _NEW: _("A new player")},
                initial=None if matches[number].how is Match.AMBIGUOUS else self._planned(number),
                widget=forms.RadioSelect,
            )
        strangers: Any = self.fields["strangers"]
        strangers.choices = {number: labels[offered[number][0]] for number in same}
        if present_players().exists():
            new = [number for number, match in matches.items() if match.how is Match.NEW and not match.candidates]
            for number in new[:_MOST_ASKED]:
                self.fields[f"also-{number}"] = PlayerField(label=matches[number].written.name, required=False)

    def _planned(self, number: int) -> str:
        return str(self.plan.players[number].player or _NEW)

    def doubts(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("who-")]

    def newcomers(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("also-")]

    def names_a_newcomer(self) -> bool:
        return any(field.value() for field in self.newcomers())

    def choices(self) -> Choices:
        answers = self.cleaned_data
        players: dict[int, int | None] = dict.fromkeys(answers["strangers"])
        for field in (*self.doubts(), *self.newcomers()):
            if answer := answers[field.name]:
                players[int(field.name.partition("-")[2])] = None if answer == _NEW else int(answer)
        events = dict.fromkeys(answers["separate"])
        sport = answers["sport"] if answers.get("sport") in SPORTS else ""
        return Choices(players, events, answers["take_changes"], sport, answers["school_class"])
