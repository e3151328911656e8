"""Forms for entries and tables."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.events.pairings import PairingView
from rankbook.model.events import Sport
from rankbook.model.players import PlayerId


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

    def __init__(
        self, data: Any, choices: list[tuple[PlayerId, str]], seat: PairingView, version: str, sport: Sport
    ) -> None:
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
