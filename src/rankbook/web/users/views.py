from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts import links, people, second_factor
from rankbook.club.accounts.models import Link, User
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.sessions import end_sessions
from rankbook.club.config import public_url
from rankbook.club.outbox.addresses import target_of
from rankbook.club.outbox.webhooks import webhooks_of
from rankbook.web.shell.access import actor_of, needs, signed_in
from rankbook.web.shell.addresses import only_this_computer, shared_url
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.logs import note
from rankbook.web.shell.notices import refusals_told
from rankbook.web.shell.paging import page_of
from rankbook.web.shell.secrets import make_once, show_once
from rankbook.web.users.forms import AccessForm, InvitationForm
from rankbook.web.users.registration import applicants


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
