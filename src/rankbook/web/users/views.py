from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts import links, people
from rankbook.club.accounts.models import Link, User
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.sessions import end_sessions
from rankbook.web.shell.access import actor_of, needs, signed_in
from rankbook.web.shell.addresses import only_this_computer, shared_url
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.logs import note
from rankbook.web.shell.paging import page_of
from rankbook.web.users.forms import AccessForm, InvitationForm


@needs(Right.OWN)
def index(request: HttpRequest) -> HttpResponse:
    context = {
        "title": _("People"),
        "page": page_of(request, User.objects.order_by("-is_active", "name", "pk")),
        "invitations": links.open_links(Link.Purpose.INVITATION).order_by("expires"),
    }
    return render(request, "users/index.html", context)


@needs(Right.OWN)
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(posted(request))
    if form.is_valid():
        with refusals(form):
            secret = links.invite(issuer=signed_in(request), **form.cleaned_data)
            title = _("Invitation for %(name)s") % form.cleaned_data
            return _show_link(request, title, reverse("account:join", args=[secret]), Link.Purpose.INVITATION)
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
    if form.is_valid():
        with refusals(form):
            people.change_access(actor_of(request), user, **form.cleaned_data)
            messages.success(request, _("Saved what %(name)s may do.") % {"name": user})
            return redirect("home:index" if user == request.user else "users:index")
    lead = _("Signs in as “%(username)s”.") % {"username": user.username}
    context = {"title": str(user), "lead": lead, "person": user, "form": form, "cancel": reverse("users:index")}
    return render(request, "users/form.html", context)


@needs(Right.OWN)
@require_POST
def reset(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk, is_active=True)
    path = reverse("account:reset", args=[links.reset_link(user, signed_in(request))])
    return _show_link(request, _("New password for %(name)s") % {"name": user}, path, Link.Purpose.RESET)


@needs(Right.OWN)
@require_POST
def sign_out(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    end_sessions(user, but=request.session.session_key)
    note(request, "signed-out", user)
    messages.success(request, _("%(name)s is signed out on every other device.") % {"name": user})
    return redirect("users:index")


def _show_link(request: HttpRequest, title: str, path: str, purpose: Link.Purpose) -> HttpResponse:
    url = shared_url(request, path)
    context = {"title": title, "url": url, "days": links.LIFETIME[purpose].days, "local": only_this_computer(url)}
    return render(request, "users/link.html", context)
