from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook import __version__
from rankbook.club.accounts import links, people
from rankbook.club.accounts.models import Link
from rankbook.club.accounts.rights import Right
from rankbook.club.outbox.mail import can_reset
from rankbook.club.outbox.smtp import mail_server
from rankbook.web.account.forms import JoinForm, PasswordForm, ResetForm, SignInForm
from rankbook.web.account.passwords import holder_of
from rankbook.web.account.sessions import begin_session
from rankbook.web.shell.access import needs, public, signed_in
from rankbook.web.shell.addresses import own_path
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.logs import note


@public
def sign_in(request: HttpRequest) -> HttpResponse:
    onward = own_path(request.GET.get("next", ""), "home:index")
    form = SignInForm(posted(request))
    if form.is_valid():
        with refusals(form):
            begin_session(request, holder_of(request, **form.cleaned_data))
            return redirect(onward)
    context = {
        "title": _("Sign in"),
        "form": form,
        "has_owner": people.has_owner(),
        "can_reset": can_reset(),
        "demo_sign_in": people.DEMO_SIGN_IN,
        "demo_player_sign_in": people.DEMO_PLAYER_SIGN_IN,
    }
    return render(request, "account/sign_in.html", context)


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
def reset(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find_link(Link.Purpose.RESET, secret)
    form = ResetForm(posted(request), user=link.user)
    if form.is_valid():
        begin_session(request, links.reset_password(link, form.cleaned_data["password"]))
        messages.success(request, _("Your password is changed."))
        return redirect("home:index")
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
            people.change_password(user, form.cleaned_data["password"])
            auth.update_session_auth_hash(request, user)
            note(request, "password-changed")
            messages.success(request, _("Your password is changed, and your other devices are signed out."))
            return redirect("account:index")
    context = {"title": _("Your account"), "form": form, "submit": _("Change the password"), "mails": mail_server()}
    return render(request, "account/index.html", context | {"version": __version__})
