"""The question that a form asks of a day whose year looks mistyped."""

from collections.abc import Iterable
from datetime import date

from django import forms
from django.utils.translation import gettext as _

from rankbook.club.book.events import date_doubt
from rankbook.web.shell.words import say


def question_days(form: forms.BaseForm, days: Iterable[date | None], today: date) -> None:
    """Call it in `clean`. The form gains the tick box `sure`, and is valid once that is ticked."""
    doubts = [say(doubt) for day in dict.fromkeys(days) if day and (doubt := date_doubt(day, today))]
    if doubts and not form.data.get("sure"):
        form.fields["sure"] = forms.BooleanField(label=_("These days are right"), required=False)
        form.add_error(None, forms.ValidationError(doubts))
