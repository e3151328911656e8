"""Webhooks and mail: setting them up, and what was sent."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import RatingList
from rankbook.club.config import can_mail_links, public_url, smtp_url
from rankbook.club.outbox import mail, webhooks
from rankbook.club.outbox.delivery import KEPT_FOR, failed, retry
from rankbook.club.outbox.models import Message, Topic, Webhook
from rankbook.club.outbox.posting import target_of
from rankbook.club.outbox.smtp import PORTS, Encryption, MailServer, mail_server
from rankbook.web.account.forms import Password
from rankbook.web.account.sessions import holder_of
from rankbook.web.shell.access import actor_of, needs, public, signed_in
from rankbook.web.shell.asking import page_of
from rankbook.web.shell.forms import described, optional_text, posted, refusals
from rankbook.web.shell.words import refusals_told, say

_MEANINGS = {
    Topic.GAME_RECORDED: gettext_lazy("A result is entered or sent. Imported games are not told."),
    Topic.GAME_CORRECTED: gettext_lazy("A result is corrected, struck out or restored."),
    Topic.RANK_CHANGED: gettext_lazy("A new result changes a player's rank."),
    Topic.TITLE_EARNED: gettext_lazy("A new result earns a title."),
    Topic.CHALLENGE_ISSUED: gettext_lazy("A player challenges another on a ladder."),
    Topic.CHALLENGE_CHANGED: gettext_lazy("A ladder game is reported or disputed, or becomes a standard game."),
    Topic.CHALLENGE_ENDED: gettext_lazy("A ladder game is decided, forfeited or called off."),
}


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=gettext_lazy("Address"),
        help_text=gettext_lazy(
            "Where to send them, such as https://games.example.org/rankbook. It receives players' names."
        ),
        widget=forms.URLInput,
    )
    topics = forms.TypedMultipleChoiceField(
        label=gettext_lazy("What to send"),
        choices=[(topic, described(topic, _MEANINGS[topic])) for topic in Topic],
        coerce=Topic,
        initial=list(Topic),
        widget=forms.CheckboxSelectMultiple,
    )
    lists = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Ranks and titles of which lists"),
        help_text=gettext_lazy(
            "With none ticked, all but a list that Rankbook made by itself, such as the ladders' own."
        ),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        if len(lists := [(each.id, str(each)) for each in RatingList.objects.all()]) > 1:
            self.fields["lists"].choices = lists  # type: ignore[attr-defined]
        else:
            del self.fields["lists"]


class EditWebhookForm(WebhookForm):
    active = forms.BooleanField(
        label=gettext_lazy("Switched on"),
        help_text=gettext_lazy("What happens while it is off is never sent."),
        required=False,
    )


class MailServerForm(forms.Form):
    address = forms.EmailField(
        label=gettext_lazy("The club's e-mail address"),
        help_text=gettext_lazy("Mail comes from it, and replies go to it."),
        max_length=254,
    )
    host = forms.CharField(
        label=gettext_lazy("Mail server"),
        help_text=gettext_lazy("Your mail service calls it the outgoing or SMTP server, such as smtp.example.org."),
        max_length=253,
        widget=forms.TextInput({"autocapitalize": "none"}),
    )
    encryption = forms.TypedChoiceField(
        label=gettext_lazy("Encryption"),
        choices=[
            (Encryption.STARTTLS, described("STARTTLS", gettext_lazy("The usual one, on port 587."))),
            (Encryption.TLS, described("SSL/TLS", gettext_lazy("On port 465."))),
            (
                Encryption.NONE,
                described(gettext_lazy("No encryption"), gettext_lazy("For a school's own relay, with no password.")),
            ),
        ],
        coerce=Encryption,
        initial=Encryption.STARTTLS,
        widget=forms.RadioSelect,
    )
    port = forms.IntegerField(
        label=gettext_lazy("Port"),
        help_text=gettext_lazy("Leave it blank for the usual one."),
        min_value=1,
        max_value=65535,
        required=False,
    )
    username = optional_text(
        gettext_lazy("User name"),
        254,
        help_text=gettext_lazy("Often the e-mail address."),
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )
    password = Password(
        label=gettext_lazy("Password"),
        help_text=gettext_lazy("It stays on this computer, and is in no backup. Leave it blank to keep the last one."),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    def __init__(self, data: Any, kept: MailServer | None) -> None:
        initial = {}
        if kept:
            port = None if kept.port == PORTS[kept.encryption] else kept.port
            initial = asdict(kept) | {"address": kept.address, "port": port}
        super().__init__(data, initial=initial)

    def server(self) -> MailServer:
        typed = self.cleaned_data
        port = typed["port"] or PORTS[typed["encryption"]]
        sign_in = typed["username"], typed["password"]
        return MailServer(typed["encryption"], typed["host"].lower(), port, *sign_in, typed["address"])


class TrialForm(forms.Form):
    address = forms.EmailField(label=gettext_lazy("Send a test to"))


class AddressForm(forms.Form):
    address = forms.EmailField(
        label=gettext_lazy("E-mail address"),
        help_text=gettext_lazy("For challenges, warnings and a forgotten password."),
        required=False,
    )
    password = Password(label=gettext_lazy("Your password"))


class ForgottenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Username or e-mail address"),
        max_length=254,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )


# The messages of one webhook or, for None, the e-mail.


def log_of(request: HttpRequest, webhook: Webhook | None) -> dict[str, Any]:
    """What `outbox/log.html` takes."""
    url = reverse("outbox:retry", args=[webhook.id]) if webhook else reverse("outbox:retry-mail")
    page = page_of(request, Message.objects.filter(webhook=webhook).order_by("-id"))
    may_retry = (not webhook or webhook.active) and failed(webhook).exists()
    return {"page": page, "retry_url": may_retry and url, "kept_days": KEPT_FOR.days}


def retried(request: HttpRequest, webhook: Webhook | None) -> None:
    with refusals_told(request):
        count = retry(webhook)
        text = ngettext("%(count)s message will be tried again.", "%(count)s messages will be tried again.", count)
        messages.success(request, text % {"count": count})


@needs(Right.OWN)
def mail_page(request: HttpRequest) -> HttpResponse:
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
def retry_mail(request: HttpRequest) -> HttpResponse:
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


@needs(Right.OWN)
def webhooks_page(request: HttpRequest) -> HttpResponse:
    rows = Webhook.objects.annotate(failing=Count("messages", filter=Q(messages__stored_trouble__isnull=False)))
    return render(request, "outbox/webhooks.html", {"title": _("Webhooks"), "webhooks": rows.order_by("id")})


@needs(Right.OWN)
def create(request: HttpRequest) -> HttpResponse:
    form = WebhookForm(posted(request))
    if form.is_valid():
        with refusals(form, "url"):
            return redirect("outbox:webhook", webhooks.add_webhook(actor_of(request), **form.cleaned_data).id)
    page = {"title": _("New webhook"), "submit": _("Add the webhook"), "cancel": reverse("outbox:webhooks")}
    return render(request, "shell/form_page.html", {"form": form, **page})


@needs(Right.OWN)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)
    context: dict[str, object] = {"title": target_of(webhook.url).host, "webhook": webhook}
    context["why_off"] = (why := webhooks.why_off(webhook)) and say(why)
    context["lists"] = RatingList.objects.filter(id__in=webhook.lists)
    return render(request, "outbox/webhook.html", context | log_of(request, webhook))


@needs(Right.OWN)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    form = EditWebhookForm(posted(request), initial=vars(get_object_or_404(Webhook, pk=pk)))
    if form.is_valid():
        with refusals(form, "url"):
            webhooks.edit_webhook(actor_of(request), pk, **form.cleaned_data)
            return redirect("outbox:webhook", pk)
    page = {"title": _("Edit the webhook"), "cancel": reverse("outbox:webhook", args=[pk])}
    return render(request, "shell/form_page.html", {"form": form, **page})


@needs(Right.OWN)
@require_POST
def test(request: HttpRequest, pk: int) -> HttpResponse:
    webhooks.send_test(get_object_or_404(Webhook, pk=pk))
    messages.success(request, _("A test is on its way. Reload this page to see whether it arrived."))
    return redirect("outbox:webhook", pk)


@needs(Right.OWN)
@require_POST
def retry_webhook(request: HttpRequest, pk: int) -> HttpResponse:
    retried(request, get_object_or_404(Webhook, pk=pk))
    return redirect("outbox:webhook", pk)


@needs(Right.OWN)
@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    webhooks.remove_webhook(actor_of(request), pk)
    messages.success(request, _("The webhook is removed."))
    return redirect("outbox:webhooks")


app_name = "outbox"
urlpatterns = [
    path("webhooks/", webhooks_page, name="webhooks"),
    path("webhooks/new/", create, name="create"),
    path("webhooks/<int:pk>/", show, name="webhook"),
    path("webhooks/<int:pk>/edit/", edit, name="edit"),
    path("webhooks/<int:pk>/test/", test, name="test"),
    path("webhooks/<int:pk>/retry/", retry_webhook, name="retry"),
    path("webhooks/<int:pk>/remove/", remove, name="remove"),
    path("mail/", mail_page, name="mail"),
    path("mail/server/", set_up, name="set-up-mail"),
    path("mail/server/remove/", forget, name="forget-mail"),
    path("mail/retry/", retry_mail, name="retry-mail"),
    path("account/address/", address, name="address"),
    path("account/forgotten/", forgotten, name="forgotten"),
]
