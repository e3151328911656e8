"""The second factor: giving its code, setting it up, and looking after it."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rankbook.club.accounts import second_factor
from rankbook.club.accounts.models import User
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.sessions import end_sessions
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.account.forms import CodeForm, FactorForm, NewFactorForm
from rankbook.web.account.passwords import holder_of
from rankbook.web.account.sessions import awaited, begin_session
from rankbook.web.shell.access import needs, public, signed_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.logs import note
from rankbook.web.shell.secrets import show_next, show_once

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
