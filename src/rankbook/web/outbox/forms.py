from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.models import RatingList
from rankbook.club.outbox.models import Topic
from rankbook.web.account.forms import Password
from rankbook.web.shell.forms import described

_MEANINGS = {
    Topic.GAME_RECORDED: _("A result is entered or sent. Imported games are not told."),
    Topic.GAME_CORRECTED: _("A result is corrected, struck out or restored."),
    Topic.RANK_CHANGED: _("A new result changes a player's rank."),
    Topic.TITLE_EARNED: _("A new result earns a title."),
    Topic.CHALLENGE_ISSUED: _("A player challenges another on a ladder."),
    Topic.CHALLENGE_CHANGED: _("A ladder game is reported or disputed, or becomes a standard game."),
    Topic.CHALLENGE_ENDED: _("A ladder game is decided, forfeited or called off."),
}


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Address"),
        help_text=_("Where to send them, such as https://games.example.org/rankbook. It receives players' names."),
        widget=forms.URLInput,
    )
    topics = forms.TypedMultipleChoiceField(
        label=_("What to send"),
        choices=[(topic, described(topic, _MEANINGS[topic])) for topic in Topic],
        coerce=Topic,
        initial=list(Topic),
        widget=forms.CheckboxSelectMultiple,
    )
    lists = forms.TypedMultipleChoiceField(
        label=_("Ranks and titles of which lists"),
        help_text=_("With none ticked, all but a list that Rankbook made by itself, such as the ladders' own."),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        if len(lists := list(RatingList.objects.values_list("id", "name"))) > 1:
            self.fields["lists"].choices = lists  # type: ignore[attr-defined]
        else:
            del self.fields["lists"]


class EditWebhookForm(WebhookForm):
    active = forms.BooleanField(
        label=_("Switched on"), help_text=_("What happens while it is off is never sent."), required=False
    )


class TrialForm(forms.Form):
    address = forms.EmailField(label=_("Send a test to"))


class AddressForm(forms.Form):
    address = forms.EmailField(
        label=_("E-mail address"), help_text=_("For challenges, warnings and a forgotten password."), required=False
    )
    password = Password(label=_("Your password"))


class ForgottenForm(forms.Form):
    name = forms.CharField(
        label=_("Username or e-mail address"),
        max_length=254,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
