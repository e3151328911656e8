"""Sending what is due. Any number of processes may do so at once: each claims a message before it tries."""

import logging
import random
import threading
from collections.abc import Callable
from datetime import timedelta

from django.db import close_old_connections, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from rankbook.club.accounts.links import confirmation_link, mailed_reset_link
from rankbook.club.config import public_url
from rankbook.club.outbox import posting, smtp
from rankbook.club.outbox.failures import Gone, NotYet, Unreachable, Withdrawn
from rankbook.club.outbox.models import Message, Webhook
from rankbook.club.outbox.posting import allowed_networks
from rankbook.model.reasons import Reason, Refusal

KEPT_FOR = timedelta(days=14)
_WAITS = [timedelta(minutes=minutes) for minutes in (0.1, 5, 30, 120, 300, 600, 840, 1200, 1440)]
_CLAIM = timedelta(minutes=3)
"""Longer than any attempt. After it, the message of a process that died is due again."""
_REST = timedelta(seconds=30)
_ROUNDS_EVERY = 5

sending_letter = Signal()
"""`message`, and `mail`: Django's `EmailMessage`, which a receiver writes. It may refuse."""

letter_sent = Signal()
"""`message`. Sent in the transaction that marks it so."""

_log = logging.getLogger(__name__)
_mail_called, _webhooks_called = threading.Event(), threading.Event()


def start() -> None:
    """Call once in each serving process. Mail and webhooks have a thread each, so that neither waits for the other."""
    threading.Thread(target=_run, args=[_deliver_mail, _mail_called], name="rankbook-mail", daemon=True).start()
    threading.Thread(
        target=_run, args=[_deliver_webhooks, _webhooks_called], name="rankbook-webhooks", daemon=True
    ).start()


def refuse_bad_settings() -> None:
    allowed_networks()
    smtp.mail_server()


def call() -> None:
    """Has the threads look at once, when the present transaction has committed."""
    transaction.on_commit(_mail_called.set)
    transaction.on_commit(_webhooks_called.set)


def deliver_due() -> None:
    """What the two threads do, here and now."""
    _deliver_mail()
    _deliver_webhooks()


def _deliver_mail() -> None:
    while _deliver_next(None):
        pass


def _deliver_webhooks() -> None:
    """Receivers take turns, so that one's backlog delays no other."""
    active = Webhook.objects.filter(active=True).values_list("id", flat=True)
    while sum(map(_deliver_next, active.all())):
        pass


def failed(webhook: Webhook | None) -> QuerySet[Message]:
    """This webhook's messages, or for None the e-mails, whose last attempt failed."""
    return Message.objects.filter(webhook=webhook, stored_trouble__isnull=False)


def retry(webhook: Webhook | None) -> int:
    """Starts the failed ones afresh, and gives their number."""
    if webhook and not webhook.active:
        raise Refusal(Reason("outbox.switched_off"))
    count = failed(webhook).update(due=timezone.now(), attempts=0)
    call()
    return count


def forget_old() -> None:
    if (old := Message.objects.filter(created__lt=timezone.now() - KEPT_FOR)).exists():
        old.delete()


def _run(deliver: Callable[[], None], called: threading.Event) -> None:
    while True:
        called.clear()
        try:
            close_old_connections()
            deliver()
        except Exception:  # the messages are safe, and the next round tries again
            _log.exception("The outbox could not be worked through")
        called.wait(_ROUNDS_EVERY)


def _due(webhook: int | None) -> QuerySet[Message]:
    return Message.objects.filter(webhook=webhook, due__lte=timezone.now())


def _deliver_next(webhook: int | None) -> bool:
    """False when this receiver has nothing due."""
    message = _due(webhook).select_related("webhook", "resets", "confirms").order_by("is_letter", "due", "id").first()
    if message is None:
        return False
    row = Message.objects.filter(id=message.id)
    if not row.filter(due=message.due).update(due=timezone.now() + _CLAIM, attempts=message.attempts + 1):
        return True
    try:
        _send(message)
    except NotYet as wait:
        row.update(due=timezone.now() + _REST, attempts=message.attempts, stored_trouble=wait.reason.to_json())
    except Withdrawn:
        row.delete()
    except Refusal as failure:
        given_up = isinstance(failure, Gone) or message.attempts >= len(_WAITS)
        due = None if given_up else timezone.now() + _WAITS[message.attempts] * random.uniform(1, 1.1)
        row.update(due=due, stored_trouble=failure.reason.to_json())
        if isinstance(failure, Unreachable):
            _due(webhook).update(due=timezone.now() + _REST)
        elif isinstance(failure, Gone) and webhook:
            Webhook.objects.filter(id=webhook).update(active=False)
    else:
        with transaction.atomic():
            row.update(due=None, sent=timezone.now(), stored_trouble=None)
            if message.is_letter:
                letter_sent.send(None, message=message)
    return True


def _send(message: Message) -> None:
    if message.webhook:
        posting.post(message.webhook, message)
        return
    if message.resets and not message.resets.is_active:
        raise Gone(Reason("outbox.no_account"))
    if not (server := smtp.mail_server()):
        raise Unreachable(Reason("outbox.no_mail"))
    mail = smtp.email_of(message, server)
    if message.resets:
        mail.body = f"{message.body}\n\n{public_url()}/account/reset/{mailed_reset_link(message.resets)}/"
    elif message.confirms:
        mail.body = f"{message.body}\n\n{public_url()}/account/confirm/{confirmation_link(message.confirms)}/"
    elif message.is_letter:
        sending_letter.send(None, message=message, mail=mail)
    smtp.send(mail, server)
