from datetime import date

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rankbook.web.shell.forms import DateInput


class StartForm(forms.Form):
    start = forms.DateField(
        label=_("In force from"),
        help_text=_("Earlier games keep the rules they had. Leave it empty to work out the whole history again."),
        required=False,
        widget=DateInput(),
    )
    throughout = forms.BooleanField(label=_("Put these rules in place of the later editions too"), required=False)
    seen = forms.DateField(required=False, widget=forms.HiddenInput)
    """With `seen_throughout`, the choice for which the page showed its figures."""
    seen_throughout = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, start: date = date.min, throughout: bool = False) -> None:
        shown = {"start": None if start == date.min else start, "seen": start.isoformat()}
        super().__init__(data, initial=shown | {"throughout": throughout, "seen_throughout": throughout})
