import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rankbook.club.book.events import LOOSE_GAMES, latest_events
from rankbook.club.book.models import Club
from rankbook.club.seasons.models import SeasonPlan
from rankbook.model.events import Section
from rankbook.tournament.prizes import Prize
from rankbook.web.shell.forms import RankField, optional_text
from rankbook.web.shell.tags import day

_EVENTS_OFFERED = 100
_POINTS = re.compile(r"[0-9]{1,5}(\.[0-9]{1,2})?")


class SeasonForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=300)
    event_ids = forms.TypedMultipleChoiceField(
        label=_("Events that count"), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    points = optional_text(
        _("Points for places"),
        1000,
        help_text=_("From first place down, as in “10, 8, 6, 5”. Leave it empty to add up the scores."),
    )
    best = forms.IntegerField(
        label=_("Best results that count"), required=False, min_value=1, max_value=99, help_text=_("By default, all.")
    )
    one_prize = forms.BooleanField(label=_("One prize to a player"), required=False)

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
            raise forms.ValidationError(_("Write numbers with commas between them, as in “10, 8, 6.5”."))
        if (points := list(map(float, parts))) != sorted(points, reverse=True):
            raise forms.ValidationError(_("Start with first place. No place can earn more than the one above it."))
        return points


class PrizeForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=100)
    count = forms.IntegerField(label=_("Winners"), min_value=1, max_value=99, initial=1)
    sex = forms.ChoiceField(
        label=_("Open to"),
        required=False,
        choices={"": _("Everybody"), "f": _("Girls and women"), "m": _("Boys and men")},
    )
    under_age = forms.IntegerField(label=_("Under the age of"), required=False, min_value=2, max_value=99)
    min_rating = forms.IntegerField(label=_("Lowest rating"), required=False, min_value=0, max_value=9999)
    max_rating = forms.IntegerField(label=_("Highest rating"), required=False, min_value=0, max_value=9999)
    weakest = RankField(label=_("Weakest rank"), required=False)
    strongest = RankField(label=_("Strongest rank"), required=False)
    each_school = forms.BooleanField(label=_("Each school has its own"), required=False)

    def __init__(self, data: Any, club: Club) -> None:
        super().__init__(data)
        if not club.plays_go:
            del self.fields["weakest"], self.fields["strongest"]

    def clean(self) -> None:
        low, high, weak, strong = map(self.cleaned_data.get, ("min_rating", "max_rating", "weakest", "strongest"))
        if (low is not None and high is not None and low > high) or (weak and strong and weak.level > strong.level):
            raise forms.ValidationError(_("Nobody is within these limits. Swap the two ends."))

    def prize(self) -> Prize:
        given = dict(self.cleaned_data)
        count, sex, each_school = map(given.pop, ("count", "sex", "each_school"))
        return Prize(Section(**given), count, sex, each_school)
