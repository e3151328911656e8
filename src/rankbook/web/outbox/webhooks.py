from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import RatingList
from rankbook.club.outbox import webhooks
from rankbook.club.outbox.addresses import target_of
from rankbook.club.outbox.models import Webhook
from rankbook.web.outbox.forms import EditWebhookForm, WebhookForm
from rankbook.web.outbox.log import log_of, retried
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import say


@needs(Right.OWN)
def index(request: HttpRequest) -> HttpResponse:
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
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    retried(request, get_object_or_404(Webhook, pk=pk))
    return redirect("outbox:webhook", pk)


@needs(Right.OWN)
@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    webhooks.remove_webhook(actor_of(request), pk)
    messages.success(request, _("The webhook is removed."))
    return redirect("outbox:webhooks")
