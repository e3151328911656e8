"""The messages of one webhook or, for None, the e-mail."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import ngettext

from rankbook.club.outbox.delivery import KEPT_FOR, failed, retry
from rankbook.club.outbox.models import Message, Webhook
from rankbook.web.shell.notices import refusals_told
from rankbook.web.shell.paging import page_of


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
