"""Keeping the club's webhooks, and putting their messages in the outbox."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from rankbook.club.accounts.models import User
from rankbook.club.book.models import AuditEntry, RatingList
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.outbox import delivery
from rankbook.club.outbox.models import Message, Topic, Webhook
from rankbook.club.outbox.posting import checked_addresses, new_secret, target_of
from rankbook.club.prepared import rows_where
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal


def add_webhook(actor: Actor, url: str, topics: Iterable[Topic], lists: Iterable[int] = ()) -> Webhook:
    """Asked twice, it adds one: a second would only send everything twice."""
    host, wanted = _checked_host(url), (list(topics), list(lists))
    with operation(actor) as op:
        for same in Webhook.objects.filter(url=url, active=True):
            if (same.topics, same.lists) == wanted:
                return same
        webhook = Webhook.objects.create(url=url, topics=wanted[0], lists=wanted[1], secret=new_secret())
        op.log(Reason("outbox.webhook_added", host=host), webhook.id)
        return webhook


def edit_webhook(
    actor: Actor, webhook: int, url: str, topics: Iterable[Topic], lists: Iterable[int] = (), *, active: bool
) -> None:
    """One that is switched off gets no new messages, and keeps those that were waiting."""
    host = _checked_host(url) if active else target_of(url).host
    with operation(actor) as op:
        row = Webhook.objects.filter(id=find(Webhook, webhook).id)
        row.update(url=url, topics=list(topics), lists=list(lists), active=active)
        op.log(Reason("outbox.webhook_edited", host=host), webhook)
        delivery.call()


def remove_webhook(actor: Actor, webhook: int) -> None:
    with operation(actor) as op:
        row = find(Webhook, webhook)
        op.log(Reason("outbox.webhook_removed", host=target_of(row.url).host), webhook)
        row.delete()


def webhooks_of(user: User) -> list[Webhook]:
    """Those that are switched on, and that this person added or changed, so that they may lead to their server."""
    theirs = AuditEntry.objects.filter(user=user.pk, action__in=("outbox.webhook_added", "outbox.webhook_edited"))
    active = Webhook.objects.filter(active=True).order_by("id")
    return [webhook for webhook in active if theirs.filter(subject=webhook.id).exists()]


def stop_webhooks_of(op: Operation, user: User) -> None:
    for webhook in webhooks_of(user):
        Webhook.objects.filter(id=webhook.id).update(active=False)
        op.log(Reason("outbox.webhook_stopped", host=target_of(webhook.url).host), webhook.id)


def why_off(webhook: Webhook) -> Reason | None:
    """If the last that happened to it was that its owner left."""
    entries = AuditEntry.objects.filter(subject=webhook.id, action__startswith="outbox.webhook_")
    last = entries.order_by("id").last()
    return last.what if last and last.action == "outbox.webhook_stopped" else None


def send_test(webhook: Webhook) -> None:
    if not webhook.active:
        raise Refusal(Reason("outbox.switched_off"))
    _queue([webhook], "test", {}, ())


def announce(
    topic: Topic,
    players: Sequence[PlayerId | None],
    data: Callable[[], dict[str, Any]],
    rating_list: RatingList | None = None,
) -> None:
    """Call it inside the operation. `data` is worked out only if somebody listens."""
    listening = [webhook for webhook in rows_where(Webhook, "active", True) if topic in webhook.topics]
    if listening := [webhook for webhook in listening if not rating_list or _follows(webhook, rating_list)]:
        _queue(listening, topic, data(), players)


def _follows(webhook: Webhook, rating_list: RatingList) -> bool:
    return rating_list.id in webhook.lists if webhook.lists else rating_list.chosen


def _queue(webhooks: list[Webhook], topic: str, data: dict[str, Any], players: Sequence[PlayerId | None]) -> None:
    body = json.dumps({"type": topic, "timestamp": timezone.now(), "data": data}, cls=DjangoJSONEncoder)
    named = dict(zip(("player", "opponent"), players, strict=False))
    Message.objects.bulk_create(Message(webhook=webhook, subject=topic, body=body, **named) for webhook in webhooks)
    delivery.call()


def _checked_host(url: str) -> str:
    """Tells the owner at once what every attempt will check again."""
    checked_addresses(target := target_of(url))
    return target.host
