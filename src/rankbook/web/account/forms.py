from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.models import User
from rankbook.club.outbox.smtp import mail_server
from rankbook.model.players import name_key
from rankbook.web.account.sessions import refuse_obvious
from rankbook.web.shell.forms import described

_USERNAME = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
_CODE = _USERNAME | {"autocomplete": "one-time-code"}


class Password(forms.CharField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("widget", forms.PasswordInput({"autocomplete": "current-password"}))
        super().__init__(strip=False, max_length=1000, **options)


class NewPassword(Password):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            help_text=_("At least 8 characters. A few unrelated words are easy to remember and hard to guess."),
            validators=[validate_password],
            widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
            **options,
        )


class SignInForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150, widget=forms.TextInput(_USERNAME))
    password = Password(label=_("Password"))


class ChoosingForm(forms.Form):
    """Has a `NewPassword`, for `user` or else for the person whom the form names."""

    def __init__(self, *arguments: Any, user: User | None = None, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._known = {"name": user.name, "username": user.username} if user else {}

    def clean_password(self) -> str:
        known = self._known | self.cleaned_data
        refuse_obvious(known["password"], known.get("name", ""), known.get("username", ""))
        return str(known["password"])


class JoinForm(ChoosingForm):
    name = forms.CharField(label=_("Your name"), max_length=150, widget=forms.TextInput({"autocomplete": "name"}))
    username = forms.CharField(
        label=_("Username"),
        help_text=_("What you will type to sign in. An e-mail address will do."),
        max_length=150,
        widget=forms.TextInput(_USERNAME),
    )
    password = NewPassword(label=_("Password"))

    def clean_username(self) -> str:
        """It is kept folded, which can lengthen it."""
        MaxLengthValidator(150)(name_key(username := str(self.cleaned_data["username"])))
        return username


class ResetForm(ChoosingForm):
    password = NewPassword(label=_("New password"))


class PasswordForm(ChoosingForm):
    current = Password(label=_("Current password"))
    password = NewPassword(label=_("New password"))


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        help_text=_("The six digits in your authenticator app, or a recovery code."),
        max_length=40,
        widget=forms.TextInput(_CODE),
    )


class NewFactorForm(forms.Form):
    code = forms.CharField(
        label=_("The code that the app shows"), max_length=40, widget=forms.TextInput(_CODE | {"inputmode": "numeric"})
    )
    password = Password(label=_("Your password"))


class FactorForm(CodeForm):
    wish = forms.ChoiceField(
        label=_("What to do"),
        widget=forms.RadioSelect,
        choices=[
            ("codes", described(_("Make new recovery codes"), _("The old ones stop working."))),
            ("move", described(_("Move it to a new phone"), _("The old phone works until the new one is set up."))),
            ("off", described(_("Switch it off"), _("Your password alone will sign you in."))),
        ],
    )
    password = Password(label=_("Your password"))
    field_order = ("wish", "password")


class RegisterForm(JoinForm):
    email = forms.EmailField(label=_("E-mail address"), help_text=_("For challenges and a forgotten password."))
    field_order = ("name", "email")

    def __init__(self, data: Any, *, needs_email: bool) -> None:
        super().__init__(data)
        self.fields["name"].help_text = _("As other players will see it. If the club knows you, the name that it has.")
        self.fields["email"].required = needs_email
        if not mail_server():
            del self.fields["email"]


class ConfirmForm(forms.Form):
    password = Password(label=_("The password that you chose"))
