"""A person's own account: signing in, their password, second factor and devices."""

from datetime import timedelta

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from rankbook import __version__
from rankbook.club.accounts import links, people, registering, second_factor, signing_in, telling
from rankbook.club.accounts.models import Link, Registration, User
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.signing_in import end_sessions
from rankbook.club.config import can_mail_links
from rankbook.club.outbox.smtp import mail_server
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.account.forms import (
    CodeForm,
    ConfirmForm,
    FactorForm,
    JoinForm,
    NewFactorForm,
    PasswordForm,
    RegisterForm,
    ResetForm,
    SignInForm,
)
from rankbook.web.account.sessions import admit, awaited, begin_session, holder_of, list_device
from rankbook.web.shell.access import needs, public, signed_in
from rankbook.web.shell.addresses import client_address, own_path
from rankbook.web.shell.answers import show_next, show_once
from rankbook.web.shell.asking import number
from rankbook.web.shell.club import club_of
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
        for device in signing_in.devices_of(signed_in(request))
    ]
    return render(request, "account/devices.html", {"title": _("Your devices"), "devices": rows})


@needs(Right.READ)
@require_POST
def sign_out_device(request: HttpRequest) -> HttpResponse:
    """The one that is named, or else all but this one."""
    user, device = signed_in(request), request.POST.get("device", "")
    if device:
        signing_in.end_session(user, number(device))
        messages.success(request, _("That device is signed out."))
    else:
        signing_in.end_sessions(user, but=request.session.session_key)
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


# The second factor: giving its code, setting it up, and looking after it.


_TIME_TO_MOVE = timedelta(minutes=30)


@public
def code(request: HttpRequest) -> HttpResponse:
    if not (waiting := awaited(request)):
        messages.info(request, _("Give your password first."))
        return redirect("account:sign-in")
    (user, onward), form = waiting, CodeForm(posted(request))
    if form.is_valid():
        with refusals(form):
            _check(request, user, form.cleaned_data["code"])
            begin_session(request, user)
            return redirect(onward)
    return render(request, "account/code.html", {"title": _("Your code"), "form": form, "since": user.factor_since})


@needs(Right.READ)
def set_up(request: HttpRequest) -> HttpResponse:
    """Somebody who has one comes here through `manage`, which asks for a code of the old one."""
    user = signed_in(request)
    if user.totp_secret and request.session.get("may move until", 0) < timezone.now().timestamp():
        return redirect("account:factor")
    secret = request.session.setdefault("new factor", second_factor.new_totp_secret())
    form = NewFactorForm(posted(request))
    if form.is_valid():
        with refusals(form):
            holder_of(request, user.username, form.cleaned_data["password"])
            codes = second_factor.switch_on(user, secret, form.cleaned_data["code"])
            del request.session["new factor"]
            request.session.pop("may move until", None)
            end_sessions(user, but=request.session.session_key)
            note(request, "second-factor-on")
            messages.success(request, _("Your second factor is set up, and your other devices are signed out."))
            return _show_codes(request, codes)
    context = {
        "title": _("Set up a second factor"),
        "form": form,
        "link": second_factor.app_link(secret, user.username, club_of(request).name),
        "secret": secret,
        "required": second_factor.is_owed_by(user),
    }
    return render(request, "account/new_factor.html", context)


@needs(Right.READ)
def manage(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), FactorForm(posted(request))
    if not user.totp_secret:
        return redirect("account:set-up-factor")
    if form.is_valid():
        with refusals(form):
            if (wish := form.cleaned_data["wish"]) == "off" and second_factor.is_required_of(user):
                raise Refusal(Reason("accounts.factor_stays"))
            holder_of(request, user.username, form.cleaned_data["password"])
            _check(request, user, form.cleaned_data["code"])
            if wish == "codes":
                return _show_codes(request, second_factor.new_recovery_codes(user))
            if wish == "move":
                request.session["new factor"] = second_factor.new_totp_secret()
                request.session["may move until"] = (timezone.now() + _TIME_TO_MOVE).timestamp()
                return redirect("account:set-up-factor")
            second_factor.switch_off(user.actor, user)
            note(request, "second-factor-off")
            messages.success(request, _("You now sign in with your password alone."))
            return redirect("account:index")
    context = {"title": _("Your second factor"), "lead": _codes_left(user), "form": form, "submit": _("Go on")}
    return render(request, "shell/form_page.html", context)


@needs(Right.READ)
def recovery_codes(request: HttpRequest) -> HttpResponse:
    return show_once(request, "account/recovery_codes.html", "account:index")


def _show_codes(request: HttpRequest, codes: list[str]) -> HttpResponse:
    return show_next(request, "account:recovery-codes", title=_("Your recovery codes"), codes=codes)


def _check(request: HttpRequest, user: User, code: str) -> None:
    try:
        if second_factor.check_code(user, code):
            messages.warning(request, _codes_left(user))
    except Refusal:
        note(request, "wrong-code", user)
        raise


def _codes_left(user: User) -> str:
    count = len(user.recovery_digests)
    text = ngettext("You have %(count)s recovery code left.", "You have %(count)s recovery codes left.", count)
    return text % {"count": count}


app_name = "account"
urlpatterns = [
    path("", index, name="index"),
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", sign_out, name="sign-out"),
    path("sign-in/code/", code, name="code"),
    path("second-factor/", manage, name="factor"),
    path("second-factor/new/", set_up, name="set-up-factor"),
    path("second-factor/codes/", recovery_codes, name="recovery-codes"),
    path("alerts/<int:pk>/dismiss/", dismiss, name="dismiss"),
    path("devices/", devices, name="devices"),
    path("devices/sign-out/", sign_out_device, name="sign-out-device"),
    path("join/<str:secret>/", join, name="join"),
    path("register/<str:key>/", register, name="register"),
    path("confirm/<str:secret>/", confirm, name="confirm"),
    path("reset/<str:secret>/", reset, name="reset"),
]
