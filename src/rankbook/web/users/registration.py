"""The owner's side of players registering themselves."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts import registering
from rankbook.club.accounts.rights import Right
from rankbook.web.shell.access import actor_of, needs, rights_of
from rankbook.web.shell.addresses import only_this_computer, shared_url
from rankbook.web.shell.asking import number
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.paging import page_of
from rankbook.web.users.forms import AdmissionForm, ApprovalForm


def applicants(request: HttpRequest) -> int:
    """What `users/applicants.html` takes."""
    return registering.waiting().count() if Right.OWN in rights_of(request) else 0


@needs(Right.OWN)
def index(request: HttpRequest) -> HttpResponse:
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
