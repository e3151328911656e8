"""Prizes by age group and by school, as the organiser asks for them in a page's address."""

import re
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from rankbook.model.reasons import Refusal
from rankbook.tournament.standings.report import age_groups, club_table
from rankbook.tournament.standings.table import Standings
from rankbook.tournament.tournament import Tournament
from rankbook.web.shell.words import say

_USUAL_TEAM = 4
_NO_BIRTHS = _("Age groups need years of birth. Add them to the players' details.")


class PrizesForm(forms.Form):
    ages = forms.CharField(
        label=_("Age groups"),
        required=False,
        max_length=100,
        widget=forms.TextInput({"placeholder": "U8, U10, U12"}),
    )
    team = forms.IntegerField(
        label=_("Players who count for a school"),
        required=False,
        min_value=1,
        max_value=99,
        widget=forms.NumberInput({"placeholder": _USUAL_TEAM}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET)

    def clean_ages(self) -> list[int]:
        text = self.cleaned_data["ages"]
        ages = [int(age) for age in re.findall(r"\d+", text)]
        if text and not (ages and all(1 < age < 100 for age in ages)):
            raise forms.ValidationError(_("Write age limits such as “U8, U10, U12”."))
        return ages

    def tables(self, tournament: Tournament, standings: Standings) -> dict[str, Any]:
        """`ages` and `clubs`, as the wall chart takes them. What cannot be had becomes the form's error."""
        self.full_clean()
        found: dict[str, Any] = {"ages": None, "clubs": ()}
        if ages := self.cleaned_data.get("ages"):
            try:
                found["ages"] = age_groups(tournament, standings, ages)
            except Refusal as refusal:
                unborn = refusal.reason.key == "standings.ages_need_births"
                self.add_error("ages", _NO_BIRTHS if unborn else say(refusal))
        if len({tournament.entries[row.player].club for row in standings.rows} - {""}) > 1 and standings.round:
            found["clubs"] = club_table(tournament, standings, self.cleaned_data.get("team") or _USUAL_TEAM)
        return found
