"""The people who can sign in, their invitations, and players who register themselves."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext, gettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts import links, people, registering, second_factor
from rankbook.club.accounts.models import Link, User
from rankbook.club.accounts.registering import Admission
from rankbook.club.accounts.rights import Right, Role
from rankbook.club.accounts.signing_in import end_sessions
from rankbook.club.book.matching.matcher import PlayerMatch
from rankbook.club.config import public_url
from rankbook.club.outbox.posting import target_of
from rankbook.club.outbox.webhooks import webhooks_of
from rankbook.model.players import PlayerId
from rankbook.web.shell.access import actor_of, needs, rights_of, signed_in
from rankbook.web.shell.addresses import only_this_computer, shared_url
from rankbook.web.shell.answers import make_once, show_once
from rankbook.web.shell.asking import number, page_of
from rankbook.web.shell.forms import PlayerField, described, posted, refusals
from rankbook.web.shell.logs import note
from rankbook.web.shell.words import refusals_told

_ROLES = {
    Role.OWNER: gettext_lazy("Everything, with people, tokens and the club's settings."),
    Role.ORGANISER: gettext_lazy("Players, events, lists, imports and corrections."),
    Role.VOLUNTEER: gettext_lazy("Enters results, and sees no personal details."),
    Role.PLAYER: gettext_lazy("Sees lists, events and players' games, and plays on ladders."),
}


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        label=gettext_lazy("Role"),
        choices=[(role, described(role.label, text)) for role, text in _ROLES.items()],
        initial=Role.VOLUNTEER,
        widget=forms.RadioSelect,
    )
    player = PlayerField(
        label=gettext_lazy("Plays as"),
        help_text=gettext_lazy(
            "If they play in the club too: their name among its players. Add a newcomer under Players first."
        ),
        required=False,
    )


class InvitationForm(RoleForm):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=150)
    field_order = ("name",)


class AccessForm(RoleForm):
    active = forms.BooleanField(
        label=gettext_lazy("May sign in"),
        help_text=gettext_lazy("Untick for somebody who has left. What they entered stays."),
        required=False,
    )


class AdmissionForm(forms.Form):
    admission = forms.TypedChoiceField(
        label=gettext_lazy("Who lets them in"),
        coerce=Admission,
        widget=forms.RadioSelect,
        choices=[
            (
                Admission.CLOSED,
                described(gettext_lazy("Nobody can register"), gettext_lazy("Each player needs an invitation.")),
            ),
            (
                Admission.APPROVAL,
                described(
                    gettext_lazy("An owner"), gettext_lazy("You approve each one, and say which player they are.")
                ),
            ),
            (
                Admission.EMAIL,
                described(
                    gettext_lazy("A confirmed e-mail address"),
                    gettext_lazy(
                        "For a public server. You are asked only about somebody who may be one of the club's players."
                    ),
                ),
            ),
        ],
    )


class ApprovalForm(forms.Form):
    who = forms.ChoiceField(label=gettext_lazy("Which player are they?"), widget=forms.RadioSelect)
    other = PlayerField(label=gettext_lazy("The other player's name"), required=False)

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
            choices.append((candidate.id, described(known.name, details or gettext_lazy("One of the club's players"))))
        choices += [("new", gettext_lazy("A new player")), ("other", gettext_lazy("Another of the club's players"))]
        self.fields["who"].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        who, other = self.cleaned_data.get("who"), self.cleaned_data.get("other")
        if who and "other" not in self.errors and (who == "other") != bool(other):
            self.add_error(
                "other", gettext_lazy("This name goes with “Another of the club's players”. Give both, or neither.")
            )

    def player(self) -> PlayerId | None:
        return number(self.cleaned_data["who"]) or self.cleaned_data["other"]


# The owner's side of players registering themselves.


def applicants(request: HttpRequest) -> int:
    """What `users/applicants.html` takes."""
    return registering.waiting().count() if Right.OWN in rights_of(request) else 0


@needs(Right.OWN)
def registration_page(request: HttpRequest) -> HttpResponse:
    policy = registering.access_policy()
    form = AdmissionForm(posted(request), initial={"admission": policy.admission})
    if form.is_valid():
        with refusals(form):
            renewing = "renew" in request.POST
            registering.set_admission(actor_of(request), form.cleaned_data["admission"], new_link=renewing)
            messages.success(request, _("The old link no longer works.") if renewing else _("Saved."))
            return redirect("users:registration")
    context = {"title": _("Registration"), "form": form, "page": page_of(request, registering.waiting())}
    if policy.admission != registering.Admission.CLOSED:
        url = shared_url(request, reverse("account:register", args=[policy.registration_key]))
        context |= {"url": url, "local": only_this_computer(url)}
    return render(request, "users/registration.html", context)


@needs(Right.OWN)
def approve(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(registering.waiting(), pk=pk)
    form = ApprovalForm(posted(request), registering.match_of(row))
    if form.is_valid():
        with refusals(form):
            user = registering.approve(actor_of(request), pk, form.player())
            messages.success(request, _("%(name)s can now sign in.") % {"name": user})
            return redirect("users:registration")
    context = {"title": row.name, "applicant": row, "form": form, "submit": _("Let them in")}
    context |= {"shut_out": registering.shut_out(row), "cancel": reverse("users:registration")}
    return render(request, "users/approve.html", context)


@needs(Right.OWN)
@require_POST
def turn_down(request: HttpRequest) -> HttpResponse:
    """Only those whom the page showed."""
    shown = [number(id) for id in request.POST.getlist("applicant")]
    registering.turn_down(registering.waiting().filter(pk__in=shown))
    messages.success(request, _("Turned down. Nothing that they typed is kept."))
    return redirect("users:registration")


@needs(Right.OWN)
def index(request: HttpRequest) -> HttpResponse:
    context = {
        "title": _("People"),
        "page": page_of(request, User.objects.order_by("-is_active", "name", "pk")),
        "invitations": links.open_links(Link.Purpose.INVITATION).order_by("expires"),
        "applicants": applicants(request),
        "is_public": bool(public_url()),
        "factor_required": second_factor.is_required_of(signed_in(request)),
    }
    return render(request, "users/index.html", context)


@needs(Right.OWN)
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(posted(request))

    def make() -> dict[str, object]:
        path = reverse("account:join", args=[links.invite(issuer=signed_in(request), **form.cleaned_data)])
        return _link_page(request, _("Invitation for %(name)s") % form.cleaned_data, path, Link.Purpose.INVITATION)

    if form.is_valid():
        with refusals(form):
            return make_once(request, "users:link", make)
    context = {
        "title": _("Invite somebody"),
        "lead": _("You get a link to pass on. With it they choose their own username and password."),
        "submit": _("Create the invitation"),
    }
    return render(request, "users/form.html", context | {"form": form, "cancel": reverse("users:index")})


@needs(Right.OWN)
@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    links.withdraw_invitation(pk)
    messages.success(request, _("The invitation no longer works."))
    return redirect("users:index")


@needs(Right.OWN)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    form = AccessForm(posted(request), initial={"role": user.role, "active": user.is_active, "player": user.player_id})
    tokens = ", ".join(f"“{token}”" for token in people.working_tokens(user))
    hosts = ", ".join(target_of(webhook.url).host for webhook in webhooks_of(user)) if Right.OWN in user.rights else ""
    if form.is_valid():
        with refusals(form):
            people.change_access(actor_of(request), user, **form.cleaned_data)
            messages.success(request, _("Saved what %(name)s may do.") % {"name": user})
            if Right.OWN in user.rights - User.objects.get(pk=pk).rights:
                _tell_of_former_owner(request, tokens, hosts)
            return redirect("home:index" if user == request.user else "users:index")
    lead = _("Signs in as “%(username)s”.") % {"username": user.username}
    context = {"title": str(user), "lead": lead, "person": user, "form": form, "cancel": reverse("users:index")}
    return render(request, "users/form.html", context | {"tokens": tokens, "hosts": hosts})


def _tell_of_former_owner(request: HttpRequest, tokens: str, hosts: str) -> None:
    if tokens:
        messages.warning(request, _("The API tokens that they made no longer work: %(names)s.") % {"names": tokens})
    if hosts:
        text = _("The webhooks that they set up are switched off: %(hosts)s. An owner can switch them on again.")
        messages.warning(request, text % {"hosts": hosts})


@needs(Right.OWN)
@require_POST
def reset(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk, is_active=True)

    def make() -> dict[str, object]:
        path = reverse("account:reset", args=[links.reset_link(user, signed_in(request))])
        return _link_page(request, _("New password for %(name)s") % {"name": user}, path, Link.Purpose.RESET)

    return make_once(request, "users:link", make)


@needs(Right.OWN)
@require_POST
def sign_out(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    end_sessions(user, but=request.session.session_key)
    note(request, "signed-out", user)
    messages.success(request, _("%(name)s is signed out on every other device.") % {"name": user})
    return redirect("users:index")


@needs(Right.OWN)
@require_POST
def remove_factor(request: HttpRequest, pk: int) -> HttpResponse:
    """An owner changes their own under their account, which asks for a code."""
    user = get_object_or_404(User.objects.exclude(pk=signed_in(request).pk), pk=pk)
    second_factor.switch_off(actor_of(request), user)
    end_sessions(user)
    note(request, "second-factor-off", user)
    messages.success(request, _("%(name)s is signed out everywhere, and has no second factor.") % {"name": user})
    return redirect("users:index")


@needs(Right.OWN)
@require_POST
def require_factor(request: HttpRequest) -> HttpResponse:
    with refusals_told(request):
        second_factor.require_of_staff(signed_in(request), request.POST.get("required") == "yes")
        messages.success(request, _("Saved."))
    return redirect("users:index")


@needs(Right.OWN)
def link(request: HttpRequest) -> HttpResponse:
    return show_once(request, "users/link.html", "users:index")


def _link_page(request: HttpRequest, title: str, path: str, purpose: Link.Purpose) -> dict[str, object]:
    url = shared_url(request, path)
    return {"title": title, "url": url, "days": links.LIFETIME[purpose].days, "local": only_this_computer(url)}


app_name = "users"
urlpatterns = [
    path("", index, name="index"),
    path("invite/", invite, name="invite"),
    path("registration/", registration_page, name="registration"),
    path("registration/<int:pk>/", approve, name="approve"),
    path("registration/turn-down/", turn_down, name="turn-down"),
    path("link/", link, name="link"),
    path("second-factor/", require_factor, name="require-factor"),
    path("invitations/<int:pk>/withdraw/", withdraw, name="withdraw"),
    path("<int:pk>/", edit, name="edit"),
    path("<int:pk>/reset/", reset, name="reset"),
    path("<int:pk>/second-factor/", remove_factor, name="remove-factor"),
    path("<int:pk>/sign-out/", sign_out, name="sign-out"),
]
