from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.models import User
from rankbook.club.accounts.registering import Admission
from rankbook.club.accounts.rights import Role
from rankbook.club.book.matching.matcher import PlayerMatch
from rankbook.model.players import PlayerId
from rankbook.web.shell.asking import number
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


class AdmissionForm(forms.Form):
    admission = forms.TypedChoiceField(
        label=_("Who lets them in"),
        coerce=Admission,
        widget=forms.RadioSelect,
        choices=[
            (Admission.CLOSED, described(_("Nobody can register"), _("Each player needs an invitation."))),
            (Admission.APPROVAL, described(_("An owner"), _("You approve each one, and say which player they are."))),
            (
                Admission.EMAIL,
                described(
                    _("A confirmed e-mail address"),
                    _("For a public server. You are asked only about somebody who may be one of the club's players."),
                ),
            ),
        ],
    )


class ApprovalForm(forms.Form):
    who = forms.ChoiceField(label=_("Which player are they?"), widget=forms.RadioSelect)
    other = PlayerField(label=_("The other player's name"), required=False)

    def __init__(self, data: Any, match: PlayerMatch) -> None:
        """With a candidate, nothing is chosen beforehand: anybody can type a child's name."""
        super().__init__(data, initial={"who": None if match.candidates else "new"})
        taken = User.objects.filter(player__in=[each.id for each in match.candidates], is_active=True)
        holders = dict(taken.values_list("player", "username"))
        choices: list[tuple[object, object]] = []
        for candidate in match.candidates:
            known = candidate.known.player
            holder = holders.get(candidate.id)
            held = gettext("Signs in as “%(username)s”.") % {"username": holder} if holder else ""
            details = " · ".join(filter(None, (known.club, known.born, known.email, held)))
            choices.append((candidate.id, described(known.name, details or _("One of the club's players"))))
        choices += [("new", _("A new player")), ("other", _("Another of the club's players"))]
        self.fields["who"].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        who, other = self.cleaned_data.get("who"), self.cleaned_data.get("other")
        if who and "other" not in self.errors and (who == "other") != bool(other):
            self.add_error("other", _("This name goes with “Another of the club's players”. Give both, or neither."))

    def player(self) -> PlayerId | None:
        return number(self.cleaned_data["who"]) or self.cleaned_data["other"]
