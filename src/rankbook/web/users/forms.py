from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.rights import Role
from rankbook.web.shell.forms import described
from rankbook.web.shell.pickers import PlayerField

_ROLES = {
    Role.OWNER: _("Everything, with people, tokens and the club's settings."),
    Role.ORGANISER: _("Players, events, lists, imports and corrections."),
    Role.VOLUNTEER: _("Enters results, and sees no personal details."),
    Role.PLAYER: _("Sees lists, events and players' games, and plays on ladders."),
}


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[(role, described(role.label, text)) for role, text in _ROLES.items()],
        initial=Role.VOLUNTEER,
        widget=forms.RadioSelect,
    )
    player = PlayerField(
        label=_("Plays as"),
        help_text=_("If they play in the club too: their name among its players. Add a newcomer under Players first."),
        required=False,
    )


class InvitationForm(RoleForm):
    name = forms.CharField(label=_("Name"), max_length=150)
    field_order = ("name",)


class AccessForm(RoleForm):
    active = forms.BooleanField(
        label=_("May sign in"),
        help_text=_("Untick for somebody who has left. What they entered stays."),
        required=False,
    )
