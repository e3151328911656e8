from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rankbook.web.shell.forms import DateInput
from rankbook.web.shell.tags import day


class StartForm(forms.Form):
    start = forms.DateField(
        label=_("In force from"), help_text=_("Earlier games keep the rules they had."), widget=DateInput()
    )
    again = forms.BooleanField(label=_("Work out the results since that day again"), required=False)

    def __init__(self, data: Any, last_result: date | None, **options: Any) -> None:
        super().__init__(data, **options)
        self._last_result = last_result

    def clean(self) -> None:
        start, again = self.cleaned_data.get("start"), self.cleaned_data.get("again")
        if start and self._last_result and start <= self._last_result and not again:
            message = gettext(
                "There are results up to %(last)s, and what they earned could change. Choose a later day, or tick the "
                "box below."
            )
            self.add_error("start", forms.ValidationError(message, "past", {"last": day(self._last_result)}))

    def reaches_back(self) -> bool:
        return self.has_error("start", "past")
