from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.models import EventRow
from rankbook.web.shell.forms import DateInput, optional_text


class AmountField(forms.DecimalField):
    """Cleaned to hundredths."""

    def __init__(self, label: Any, *, least: str = "0.01", required: bool = False, help_text: Any = "") -> None:
        super().__init__(
            label=label,
            min_value=Decimal(least),
            max_digits=9,
            decimal_places=2,
            required=required,
            help_text=help_text,
        )

    def clean(self, value: Any) -> int | None:
        amount = super().clean(value)
        return None if amount is None else int(amount * 100)


class PaymentForm(forms.Form):
    amount = AmountField(_("Amount"), help_text=_("Leave it empty for all that is ticked."))
    day = forms.DateField(label=_("Date"), widget=DateInput, required=False)
    payer = optional_text(_("Received from"))
    method = optional_text(_("Method"), 100, widget=forms.TextInput({"list": "methods"}))
    seen = forms.IntegerField(required=False)


class EntryFeeForm(forms.Form):
    amount = AmountField(_("Entry fee"), least="0", help_text=_("Everybody entered is charged it. Empty means free."))
    currency = optional_text(_("Currency"), 20)


class RemittanceForm(forms.Form):
    amount = AmountField(_("Amount"), required=True)
    currency = optional_text(_("Currency"), 20)
    day = forms.DateField(label=_("Date"), widget=DateInput)
    event = forms.TypedChoiceField(label=_("Event"), coerce=int, empty_value=None, required=False)
    note = optional_text(_("Note"))
    seen = forms.IntegerField(required=False)

    def __init__(self, data: QueryDict | None, events: Iterable[EventRow], initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        choices = [("", _("No event in particular")), *((event.id, str(event)) for event in events)]
        self.fields["event"].choices = choices  # type: ignore[attr-defined]
