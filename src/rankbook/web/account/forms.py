from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.models import User
from rankbook.web.account.passwords import refuse_obvious

_USERNAME = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}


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


class ResetForm(ChoosingForm):
    password = NewPassword(label=_("New password"))


class PasswordForm(ChoosingForm):
    current = Password(label=_("Current password"))
    password = NewPassword(label=_("New password"))
