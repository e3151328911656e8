from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook import __version__
from rankbook.club.accounts import links, people, registering, sessions, telling
from rankbook.club.accounts.models import Link, Registration, User
from rankbook.club.accounts.rights import Right
from rankbook.club.config import can_mail_links
from rankbook.club.outbox.smtp import mail_server
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.account.forms import ConfirmForm, JoinForm, PasswordForm, RegisterForm, ResetForm, SignInForm
from rankbook.web.account.passwords import holder_of
from rankbook.web.account.sessions import admit, begin_session, list_device
from rankbook.web.shell.access import needs, public, signed_in
from rankbook.web.shell.addresses import client_address, own_path
from rankbook.web.shell.asking import number
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.logs import note
from rankbook.web.shell.words import say


@public
def sign_in(request: HttpRequest) -> HttpResponse:
    onward = own_path(request.GET.get("next", ""), "home:index")
    form = SignInForm(posted(request))
    if form.is_valid():
        with refusals(form):
            return admit(request, _member(request, **form.cleaned_data), onward)
    context = {
        "title": _("Sign in"),
        "form": form,
        "has_owner": people.has_owner(),
        "can_reset": can_mail_links(),
        "demo_sign_in": people.DEMO_SIGN_IN,
        "demo_player_sign_in": people.DEMO_PLAYER_SIGN_IN,
    }
    return render(request, "account/sign_in.html", context)


def _member(request: HttpRequest, username: str, password: str) -> User:
    """Somebody who has only registered is told what they are waiting for."""
    try:
        return holder_of(request, username, password)
    except Refusal as refusal:
        if refusal.reason.key == "accounts.wrong_password" and (row := registering.applicant(username, password)):
            raise Refusal(_awaited_by(row)) from None
        raise


def _awaited_by(row: Registration) -> Reason:
    return Reason("accounts.awaits_owner") if row.for_owner else Reason("accounts.awaits_confirming", address=row.email)


@public
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    note(request, "signed-out")
    auth.logout(request)
    return redirect("account:sign-in")


@public
def join(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find_link(Link.Purpose.INVITATION, secret)
    form = JoinForm(posted(request), initial={"name": link.name})
    if form.is_valid():
        with refusals(form):
            begin_session(request, links.join(link, **form.cleaned_data))
            return redirect("home:index")
    lead = _("You are invited with the role “%(role)s”. Choose how you will sign in.")
    context = {"title": _("Welcome"), "lead": lead % {"role": link.get_role_display()}, "submit": _("Join the club")}
    return render(request, "account/link.html", context | {"form": form})


@public
def register(request: HttpRequest, key: str) -> HttpResponse:
    by_email = registering.admission_by(key) == registering.Admission.EMAIL
    form = RegisterForm(posted(request), needs_email=by_email)
    if form.is_valid():
        with refusals(form):
            row = registering.register(key, address=client_address(request), **form.cleaned_data)
            note(request, "registered")
            messages.success(request, say(_awaited_by(row)))
            return redirect("account:sign-in")
    lead = _("We will send you a link to confirm your address.") if by_email else _("The club's owner will let you in.")
    context = {"title": _("Register as a player"), "lead": lead, "submit": _("Register"), "form": form}
    return render(request, "account/link.html", context | {"or_sign_in": True})


@public
def confirm(request: HttpRequest, secret: str) -> HttpResponse:
    row, form = registering.find_unconfirmed(secret), ConfirmForm(posted(request))
    if form.is_valid():
        with refusals(form):
            if user := registering.confirm(secret, form.cleaned_data["password"], client_address(request)):
                begin_session(request, user)
                return redirect("home:index")
            messages.success(request, say(Reason("accounts.awaits_owner")))
            return redirect("account:sign-in")
    lead = _("Your username is “%(username)s”.") % {"username": row.username}
    context = {"title": _("Confirm your address"), "lead": lead, "submit": _("Confirm"), "form": form}
    return render(request, "account/link.html", context)


@public
def reset(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find_link(Link.Purpose.RESET, secret)
    form = ResetForm(posted(request), user=link.user)
    if form.is_valid():
        user = links.reset_password(link, form.cleaned_data["password"])
        messages.success(request, _("Your password is changed."))
        return admit(request, user, reverse("home:index"))
    lead = _("Your username is “%(username)s”.") % {"username": link.user and link.user.username}
    context = {"title": _("Choose a new password"), "lead": lead, "submit": _("Save and sign in")}
    return render(request, "account/link.html", context | {"form": form})


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = PasswordForm(posted(request), user=user)
    if form.is_valid():
        with refusals(form):
            holder_of(request, user.username, form.cleaned_data["current"])
            people.change_password(user, form.cleaned_data["password"], keep_session=request.session.session_key)
            auth.update_session_auth_hash(request, user)
            list_device(request)
            note(request, "password-changed")
            messages.success(request, _("Your password is changed, and your other devices are signed out."))
            return redirect("account:index")
    context = {"title": _("Your account"), "form": form, "submit": _("Change the password"), "mails": mail_server()}
    return render(request, "account/index.html", context | {"version": __version__})


@needs(Right.READ)
def devices(request: HttpRequest) -> HttpResponse:
    rows = [
        (device, _device_name(device.agent), device.session_id == request.session.session_key)
        for device in sessions.devices_of(signed_in(request))
    ]
    return render(request, "account/devices.html", {"title": _("Your devices"), "devices": rows})


@needs(Right.READ)
@require_POST
def sign_out_device(request: HttpRequest) -> HttpResponse:
    """The one that is named, or else all but this one."""
    user, device = signed_in(request), request.POST.get("device", "")
    if device:
        sessions.end_session(user, number(device))
        messages.success(request, _("That device is signed out."))
    else:
        sessions.end_sessions(user, but=request.session.session_key)
        messages.success(request, _("Your other devices are signed out."))
    note(request, "signed-out")
    return redirect("account:devices")


@needs(Right.READ)
@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    telling.dismiss_alert(signed_in(request), pk)
    return redirect(own_path(request.GET.get("next", ""), "home:index"))


def _device_name(agent: str) -> str:
    from ua_parser import parse_os, parse_user_agent

    parts = [part.family for part in (parse_user_agent(agent), parse_os(agent)) if part]
    return " · ".join(parts) or _("Unknown browser")
