from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.tokens import LONGEST_NAME, SCOPES
from rankbook.web.shell.forms import DateInput, described

_MEANINGS = {
    Right.READ: _("Fetch lists, games and events."),
    Right.RECORD: _("Send new results."),
    Right.ORGANISE: _("Correct results, and keep players and events."),
}


class TokenForm(forms.Form):
    name = forms.CharField(
        label=pgettext_lazy("of a thing", "Name"),
        help_text=_("The program that will use it, such as “Our website”."),
        max_length=LONGEST_NAME,
    )
    scopes = forms.TypedMultipleChoiceField(
        label=_("What it may do"),
        choices=[(scope, described(scope, _MEANINGS[scope])) for scope in SCOPES],
        coerce=Right,
        initial=[Right.READ],
        widget=forms.CheckboxSelectMultiple,
    )
    until = forms.DateField(
        label=_("Last day"), help_text=_("Leave it blank for a token with no end."), required=False, widget=DateInput
    )
