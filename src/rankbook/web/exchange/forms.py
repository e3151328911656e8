from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.models import PlayerRow
from rankbook.club.exchange.children import cga_numbers
from rankbook.model.players import PlayerId


class EntryListForm(forms.Form):
    event = forms.CharField(
        label=_("The event"), help_text=_("A later list for the same event corrects this one."), max_length=200
    )
    player = forms.TypedMultipleChoiceField(
        label=_("Children"), coerce=int, error_messages={"required": _("Tick the children who will play.")}
    )

    def __init__(self, data: Any, players: Iterable[PlayerRow]) -> None:
        super().__init__(data)
        field: Any = self.fields["player"]
        field.choices = [(row.id, row.name) for row in players]


class CgaNumbersForm(forms.Form):
    def __init__(self, data: Any, players: Iterable[PlayerRow]) -> None:
        super().__init__(data, prefix="cga")
        rows = {row.id: row for row in players}
        known = cga_numbers(rows)
        for id, row in rows.items():
            self.fields[str(id)] = forms.CharField(label=row.name, initial=known[id], required=False, max_length=40)

    def numbers(self) -> dict[PlayerId, str]:
        """Of the fields that were sent."""
        return {int(id): number for id, number in self.cleaned_data.items() if self.add_prefix(id) in self.data}


class TakingForm(forms.Form):
    """What is asked about a file besides who its children are."""

    trust = forms.BooleanField(
        label=_("They have read me this fingerprint, and it is the same"),
        error_messages={"required": _("Check the fingerprint with the sender, and then tick this.")},
    )

    def __init__(self, data: Any, *, is_trusted: bool) -> None:
        super().__init__(data)
        if is_trusted:
            del self.fields["trust"]
