from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.models import RatingList
from rankbook.club.outbox.models import Topic
from rankbook.club.outbox.smtp import PORTS, Encryption, MailServer
from rankbook.web.account.forms import Password
from rankbook.web.shell.forms import described, optional_text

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
        if len(lists := [(each.id, str(each)) for each in RatingList.objects.all()]) > 1:
            self.fields["lists"].choices = lists  # type: ignore[attr-defined]
        else:
            del self.fields["lists"]


class EditWebhookForm(WebhookForm):
    active = forms.BooleanField(
        label=_("Switched on"), help_text=_("What happens while it is off is never sent."), required=False
    )


class MailServerForm(forms.Form):
    address = forms.EmailField(
        label=_("The club's e-mail address"), help_text=_("Mail comes from it, and replies go to it."), max_length=254
    )
    host = forms.CharField(
        label=_("Mail server"),
        help_text=_("Your mail service calls it the outgoing or SMTP server, such as smtp.example.org."),
        max_length=253,
        widget=forms.TextInput({"autocapitalize": "none"}),
    )
    encryption = forms.TypedChoiceField(
        label=_("Encryption"),
        choices=[
            (Encryption.STARTTLS, described("STARTTLS", _("The usual one, on port 587."))),
            (Encryption.TLS, described("SSL/TLS", _("On port 465."))),
            (Encryption.NONE, described(_("No encryption"), _("For a school's own relay, with no password."))),
        ],
        coerce=Encryption,
        initial=Encryption.STARTTLS,
        widget=forms.RadioSelect,
    )
    port = forms.IntegerField(
        label=_("Port"), help_text=_("Leave it blank for the usual one."), min_value=1, max_value=65535, required=False
    )
    username = optional_text(
        _("User name"),
        254,
        help_text=_("Often the e-mail address."),
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )
    password = Password(
        label=_("Password"),
        help_text=_("It stays on this computer, and is in no backup. Leave it blank to keep the last one."),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    def __init__(self, data: Any, kept: MailServer | None) -> None:
        initial = {}
        if kept:
            port = None if kept.port == PORTS[kept.encryption] else kept.port
            initial = asdict(kept) | {"address": kept.address, "port": port}
        super().__init__(data, initial=initial)

    def server(self) -> MailServer:
        typed = self.cleaned_data
        port = typed["port"] or PORTS[typed["encryption"]]
        sign_in = typed["username"], typed["password"]
        return MailServer(typed["encryption"], typed["host"].lower(), port, *sign_in, typed["address"])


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
