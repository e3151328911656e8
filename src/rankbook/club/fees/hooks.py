"""What the record book's changes mean for the ledger."""

from collections import Counter
from typing import Any

from django.db.models import Exists, Max, OuterRef, Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from rankbook.club.awards.issuing import certificates_changed
from rankbook.club.book import signals
from rankbook.club.book.handover import count_as_handed_over
from rankbook.club.book.mentions import Mentions
from rankbook.club.book.models import AuditEntry, EntryRow, EventRow, Import, PlayerRow
from rankbook.club.book.operation import Operation, events_changed
from rankbook.club.fees.accounts import Fee, every_fee
from rankbook.club.fees.models import LedgerLine, LineKind, Receipt, Remittance
from rankbook.club.fees.payments import fit_waivers, follow, priced
from rankbook.model.games import EventId
from rankbook.model.reasons import Reason, Refusal


@receiver(certificates_changed)
def _charge_certificates(operation: Operation, event: EventId, **_: Any) -> None:
    follow(operation, event)


@receiver(events_changed)
def _charge_entries(operation: Operation, events: set[EventId], **_: Any) -> None:
    for event in priced(events):
        follow(operation, event)


@receiver(signals.player_merged)
def _follow_merge(operation: Operation, kept: PlayerRow, duplicate: PlayerRow, undone: bool, **_: Any) -> None:
    entries = EntryRow.objects.filter(player__in=(kept, duplicate))
    operation.stale.events.update(entries.values_list("event", flat=True))
    if undone:
        _part_fees(operation, kept, duplicate)
        return
    last = LedgerLine.objects.aggregate(last=Max("id", default=0))["last"]
    for event in priced(entries.values_list("event", flat=True)):
        follow(operation, event)
    # The entry that is no longer charged is the duplicate's, so an undo takes these lines along.
    count_as_handed_over(duplicate, LedgerLine.objects.filter(id__gt=last, player=kept), "player")


def _part_fees(op: Operation, kept: PlayerRow, duplicate: PlayerRow) -> None:
    """What was recorded while they were one goes back with the certificate, entry or payment that it was for."""
    entries, both = EntryRow.objects.filter(player__in=(kept, duplicate)), [kept.id, duplicate.id]
    theirs = entries.filter(player=duplicate).exclude(event__in=entries.filter(player=kept).values("event"))
    theirs = theirs.exclude(event__in=_settled_before_merge(kept, duplicate))
    for_theirs = Q(certificate__player=duplicate) | Q(certificate=None, event__in=theirs.values("event"))
    LedgerLine.objects.filter(for_theirs, player=kept).update(player=duplicate)
    taken_back = [id for fee in every_fee(players=[kept.id]) if fee.is_entry for id in _of_anothers_money(fee)]
    LedgerLine.objects.filter(id__in=taken_back).update(player=duplicate)
    for event in sorted(set(LedgerLine.objects.filter(player__in=both).values_list("event", flat=True))):
        follow(op, event)
    fit_waivers(fees := every_fee(players=both), op.club.today())
    for fee in fees:
        if fee.paid < 0 and fee.receipts:
            raise Refusal(Reason("fees.settled_as_one", number=fee.receipts[-1]))


def _settled_before_merge(kept: PlayerRow, duplicate: PlayerRow) -> set[EventId]:
    """The events at which the player kept had paid for an entry of their own, or been let off, and then withdrawn."""
    merges = AuditEntry.objects.filter(action="audit.player_merged", subject=duplicate.id)
    earlier = AuditEntry.objects.filter(player=kept.id, id__lt=merges.latest("id").id).values("subject")
    settled = Q(receipt__in=earlier.filter(action="awards.paid")) | Q(id__in=earlier.filter(action="fees.waiver_given"))
    return set(LedgerLine.objects.filter(settled, player=kept, certificate=None).values_list("event", flat=True))


def _of_anothers_money(fee: Fee) -> list[int]:
    """The lines that cancel a receipt which it no longer has, and the refunds of more than it was paid."""
    own = Counter((line.receipt_id, line.kind, line.amount) for line in fee.lines if line.amount > 0)
    found, paid = [], fee.paid
    for line in fee.lines:
        if line.receipt_id and line.amount < 0:
            own[key := (line.receipt_id, line.kind, -line.amount)] -= 1
            if own[key] < 0:
                found.append(line.id)
                paid -= line.amount if line.kind == LineKind.PAYMENT else -line.amount
    for line in reversed(fee.lines):
        if paid < 0 and line.kind == LineKind.REFUND and line.receipt_id in fee.receipts:
            found.append(line.id)
            paid += line.amount
    return found


@receiver(signals.import_undone)
def _forget_entries(source: Import, **_: Any) -> None:
    """An entry that is taken back before anything is paid leaves no line, so its player can go with it."""
    same = Q(event=OuterRef("event"), player=OuterRef("player"))
    taken_back = Exists(EntryRow.objects.filter(same, source=source))
    paid = Exists(LedgerLine.objects.filter(same, certificate=None, receipt__isnull=False))
    LedgerLine.objects.filter(taken_back, ~paid, certificate=None).delete()


@receiver(pre_delete, sender=EventRow)
def _keep_event(instance: EventRow, **_: Any) -> None:
    receipts = LedgerLine.objects.filter(event=instance, receipt__isnull=False)
    if receipts.exists() or Remittance.objects.filter(event=instance).exists():
        raise Refusal(Reason("fees.event_has_receipts", name=instance.name))


@receiver(signals.player_erased)
def _erase(ids: list[int], **_: Any) -> None:
    """The amounts stay, so that the accounts still add up."""
    Receipt.objects.filter(lines__player__in=ids).update(payer="", method="")
    mentions = Mentions.of(ids)
    for model, column in ((Receipt, "payer"), (Receipt, "method"), (Remittance, "note")):
        written = model.objects.exclude(**{column: ""}).values_list("id", column)
        model.objects.filter(id__in=[id for id, text in written if mentions(text)]).update(**{column: ""})


@receiver(signals.player_exported)
def _export(ids: list[int], data: dict[str, Any], **_: Any) -> None:
    lines = LedgerLine.objects.filter(player__in=ids).select_related("event", "certificate", "receipt").order_by("id")
    data["ledger"] = [
        {
            "date": str(line.date),
            "kind": line.kind,
            "amount": line.amount / 100,
            "currency": line.currency,
            "event": line.event.name,
            "serial": line.certificate and line.certificate.serial,
            "receipt": line.receipt_id,
            "payer": line.receipt and line.receipt.payer,
            "method": line.receipt and line.receipt.method,
        }
        for line in lines
    ]
    cancelled = {line.receipt_id for line in lines if line.amount < 0}
    data["payments"] = [
        {
            "receipt": line.receipt.id,
            "date": str(line.receipt.date),
            "payer": line.receipt.payer,
            "method": line.receipt.method,
            "cancelled": line.receipt.id in cancelled,
            "serial": line.certificate and line.certificate.serial,
            "amount": (-line.amount if line.kind == LineKind.REFUND else line.amount) / 100,
        }
        for line in lines
        if line.receipt and line.amount > 0
    ]
    waivers = [
        (line.certificate.serial, line.amount) for line in lines if line.certificate and line.kind == LineKind.WAIVER
    ]
    for certificate in data["certificates"]:
        certificate["waived"] = sum(amount for serial, amount in waivers if serial == certificate["serial"]) > 0
