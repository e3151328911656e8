from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.config import can_mail_links, public_url, smtp_url
from rankbook.club.outbox import mail
from rankbook.club.outbox.smtp import mail_server
from rankbook.web.account.passwords import holder_of
from rankbook.web.outbox.forms import AddressForm, ForgottenForm, MailServerForm, TrialForm
from rankbook.web.outbox.log import log_of, retried
from rankbook.web.shell.access import actor_of, needs, public, signed_in
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.notices import refusals_told


@needs(Right.OWN)
def index(request: HttpRequest) -> HttpResponse:
    form = TrialForm(posted(request), initial={"address": mail.own_address(signed_in(request))})
    if form.is_valid():
        with refusals(form):
            mail.send_test(form.cleaned_data["address"])
            _tell_of_test(request, form.cleaned_data["address"])
            return redirect("outbox:mail")
    context = {"title": _("E-mail"), "form": form, "server": mail_server(), "is_operators": bool(smtp_url())}
    return render(request, "outbox/mail.html", context | {"public_url": public_url()} | log_of(request, None))


@needs(Right.OWN)
@sensitive_post_parameters("password")
def set_up(request: HttpRequest) -> HttpResponse:
    """Where the operator has set the server, it shows nothing of theirs and saves nothing."""
    form = MailServerForm(posted(request), None if smtp_url() else mail_server())
    if form.is_valid():
        with refusals(form):
            mail.set_up(actor_of(request), server := form.server())
            _tell_of_test(request, server.address)
            return redirect("outbox:mail")
    page = {"title": _("Set up e-mail"), "submit": _("Test and save"), "cancel": reverse("outbox:mail")}
    lead = _(
        "Rankbook sends through an e-mail account of the club's. The mail service's help pages have these details."
    )
    return render(request, "shell/form_page.html", {"form": form, "lead": lead, **page})


def _tell_of_test(request: HttpRequest, address: str) -> None:
    text = _("The mail server has taken a test for %(address)s. If it does not arrive, look in the spam folder.")
    messages.success(request, text % {"address": address})


@needs(Right.OWN)
@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    with refusals_told(request):
        mail.forget_server(actor_of(request))
        messages.success(request, _("Rankbook sends no more mail, and has forgotten the password."))
    return redirect("outbox:mail")


@needs(Right.OWN)
@require_POST
def retry(request: HttpRequest) -> HttpResponse:
    retried(request, None)
    return redirect("outbox:mail")


@needs(Right.READ)
def address(request: HttpRequest) -> HttpResponse:
    """It asks for the password, because whoever has the address can choose a new one."""
    user = signed_in(request)
    form = AddressForm(posted(request), initial={"address": user.email})
    if form.is_valid():
        with refusals(form):
            holder_of(request, user.username, form.cleaned_data["password"])
            mail.change_address(user, form.cleaned_data["address"])
            messages.success(request, _("Saved."))
            return redirect("account:index")
    page = {"title": _("Your e-mail address"), "cancel": reverse("account:index")}
    return render(request, "shell/form_page.html", {"form": form, **page})


@public
def forgotten(request: HttpRequest) -> HttpResponse:
    if not can_mail_links():
        return redirect("account:sign-in")
    form = ForgottenForm(posted(request))
    if form.is_valid():
        mail.ask_for_reset(form.cleaned_data["name"])
        messages.success(request, _("If that account has an e-mail address, a link is on its way there."))
        return redirect("account:sign-in")
    lead = _("We will send you a link to choose a new one.")
    context = {"title": _("Forgotten your password?"), "lead": lead, "submit": _("Send the link")}
    return render(request, "account/link.html", context | {"form": form})
