"""Forms for entries and tables."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rankbook.club.events.entries import kept_from
from rankbook.club.events.seats import Seat
from rankbook.club.events.state import EventState
from rankbook.model.events import Sport, System
from rankbook.model.games import Result
from rankbook.model.players import PlayerId
from rankbook.web.events.pages import Entrant, people
from rankbook.web.shell.forms import RankField, optional_text

LARGEST_LIST = 5_000_000
"""Bytes."""


class EntrantsForm(forms.Form):
    text = forms.CharField(label=_("One player on each line"), required=False, max_length=300_000, strip=False)
    file = forms.FileField(
        label=_("Or a spreadsheet"),
        required=False,
        help_text=_("Excel or CSV, with headings such as name, rank or rating, certificate, school and household."),
    )

    def __init__(self, data: Any, files: Any, sport: Sport) -> None:
        super().__init__(data, files)
        example = "Mei Lin 15k\nOmar Aziz 28k, Maple School" if sport is Sport.GO else "Mei Lin 1250\nOmar Aziz"
        self.fields["text"].widget = forms.Textarea({"rows": 8, "placeholder": example, "spellcheck": "false"})
        self.fields["text"].help_text = _("The name, then any rank or rating, then any school. Type or paste them.")

    def clean(self) -> None:
        text, file = self.cleaned_data.get("text", ""), self.cleaned_data.get("file")
        if not (text.strip() or file or self.errors):
            raise forms.ValidationError(_("Type or paste some names, or choose a file."))
        if file and file.size > LARGEST_LIST:
            self.add_error("file", _("The file is too large for a list of players. Save the list alone, as CSV."))


class StrengthForm(forms.Form):
    """Asks for a rank in Go, and a rating in chess."""

    rank = RankField(
        label=_("Entry rank"), required=False, help_text=_("On the North American and European scale, such as 15k.")
    )
    rating = forms.FloatField(
        label=_("Rating"), required=False, min_value=0, max_value=9999, widget=forms.NumberInput({"step": "any"})
    )
    school = optional_text(_("School or club"), 200)

    def __init__(self, data: Any, progress: EventState, **options: Any) -> None:
        super().__init__(data, **options)
        if progress.tournament.sport is Sport.GO:
            self.fields["rank"].required = progress.rules is not None
        del self.fields["rating" if progress.tournament.sport is Sport.GO else "rank"]


class EntryForm(StrengthForm):
    section = forms.ChoiceField(label=_("Section"), required=False)
    correction = forms.IntegerField(label=_("McMahon correction"), required=False, min_value=-30, max_value=30)
    apart = forms.TypedMultipleChoiceField(
        label=_("Not to be paired with"), required=False, coerce=int, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, progress: EventState, player: PlayerId) -> None:
        tournament = progress.tournament
        entry, card = tournament.entries[player], tournament.cards[player]
        initial = {name: getattr(entry, name) for name in ("rank", "section", "correction")}
        initial |= {"rating": entry.rating and round(entry.rating), "school": entry.club}
        super().__init__(data, progress, initial=initial | {"apart": list(kept_from(progress, player))})
        fields: dict[str, Any] = self.fields
        fields["apart"].choices = _choices(person for person in people(progress).values() if person.id != player)
        sections = dict.fromkeys([*progress.day.event.sections, *(it.section for it in tournament.entries.values())])
        fields["section"].choices = [(name, name or "–") for name in sections]
        if not any(sections):
            del fields["section"]
        if tournament.system is not System.MCMAHON:
            del fields["correction"]
        self.columns, self._rounds = [name for name in fields if name != "apart"], progress.rounds_left
        plans = [
            ("", pgettext_lazy("in a round", "Plays")),
            (Result.ABSENT.value, _("Absent")),
            (Result.HALF_BYE.value, _("Half-point bye")),
        ]
        for n in self._rounds:
            plan = card[n].result.value if n in card else Result.ABSENT.value if n in entry.absent else ""
            label = gettext("Round %(round)s") % {"round": n}
            fields[f"round{n}"] = forms.ChoiceField(label=label, choices=plans, initial=plan, required=False)

    def details(self) -> list[forms.BoundField]:
        return [self[name] for name in self.columns]

    def rounds(self) -> list[forms.BoundField]:
        return [self[f"round{round}"] for round in self._rounds]

    def plans(self) -> dict[int, Result | None]:
        given = {round: self.cleaned_data[f"round{round}"] for round in self._rounds}
        return {n: Result(plan) if plan else None for n, plan in given.items() if f"round{n}" in self.changed_data}


class TwoForm(forms.Form):
    white = forms.TypedChoiceField(label=_("White"), coerce=int)
    black = forms.TypedChoiceField(label=_("Black"), coerce=int)

    def __init__(self, data: Any, choices: list[tuple[PlayerId, str]], **options: Any) -> None:
        super().__init__(data, **options)
        fields: dict[str, Any] = self.fields
        fields["white"].choices = fields["black"].choices = choices


class SeatForm(TwoForm):
    version = forms.CharField(widget=forms.HiddenInput)
    handicap = forms.IntegerField(label=_("Stones"), required=False, min_value=0, max_value=25)
    komi = forms.FloatField(label=_("Komi"), required=False, min_value=-199, max_value=199)

    def __init__(self, data: Any, choices: list[tuple[PlayerId, str]], seat: Seat, version: str, sport: Sport) -> None:
        super().__init__(data, choices, initial={"white": seat.white, "black": seat.black, "version": version})
        if seat.is_bye:
            self.fields["white"].label = _("The bye goes to")
            del self.fields["black"]
        if seat.is_bye or sport is not Sport.GO:
            del self.fields["handicap"], self.fields["komi"]
        else:
            self.fields["handicap"].help_text = _("Leave both blank for the proper handicap.")

    def terms(self) -> dict[str, Any]:
        """Stones bring the half point of a handicap game, unless a komi is given."""
        stones, komi = self.cleaned_data.get("handicap"), self.cleaned_data.get("komi")
        terms: dict[str, Any] = {} if stones is None else {"handicap": stones if stones > 1 else 0}
        return terms | ({"komi": komi} if komi is not None else {"komi": 0.5} if stones else {})


def _choices(listed: Iterable[Entrant]) -> list[tuple[PlayerId, str]]:
    return [(person.id, str(person)) for person in listed]
