"""Writing the ledger: charges follow the facts, and payments, waivers and refunds are typed."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date

from rankbook.club.awards.models import Certificate, EventHost
from rankbook.club.book.fields import LARGEST_NUMBER, revise
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EntryRow, EventRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.fees.accounts import Fee, every_fee, fees_with, written
from rankbook.club.fees.models import EntryPrice, LedgerLine, LineKind, Receipt, Remittance
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Figure, Reason, Refusal, some

# Charges follow the facts: a certificate that stands, and an entry to an event that has a price.


def set_entry_fee(actor: Actor, event: EventId, amount: int, currency: str) -> None:
    """Everybody who is entered is charged it, now and later. With 0 the event is free, and what was paid is owed."""
    check_amount(amount, least=0)
    with operation(actor) as op:
        if amount and (host := EventHost.objects.filter(event=event).first()):
            raise Refusal(Reason("exchange.hosts_fees", host=host.name))
        price = EntryPrice.objects.filter(event=event).first() or EntryPrice(event=find(EventRow, event), amount=0)
        if not revise(price, {"amount": amount, "currency": currency if amount else price.currency}).after:
            return
        if amount:
            price.save()
            op.log(Reason("fees.entry_fee_set", event=event, amount=written([(price.currency, amount)])), event)
        else:
            price.delete()
            op.log(Reason("fees.entry_fee_dropped", event=event), event)
        follow(op, event)


def check_amount(amount: int, least: int = 1) -> None:
    if not least <= amount < LARGEST_NUMBER:
        raise Refusal(Reason("fees.bad_amount", least=least / 100, most=(LARGEST_NUMBER - 1) // 100))


def usual_currency(today: date) -> str:
    """That of the last charge, or of the club's certificate rules."""
    if (last := LedgerLine.objects.order_by("id").values_list("currency", flat=True).last()) is not None:
        return last
    return str(rulebook.settings.currency) if (rulebook := rulebook_on(None, today)) else "$"


def follow(op: Operation, event: EventId) -> None:
    """Adds the lines that bring an event's charges to what they should be, and fits waivers to them."""
    today = op.club.today()
    if not (charges := missing_charges(event, today)):
        return
    first = LedgerLine.objects.bulk_create(charges)[0].id
    if LedgerLine.objects.filter(event=event, kind=LineKind.WAIVER).exists():
        fit_waivers((fee for fee in every_fee(event) if fee.lines[-1].id >= first), today)


def fit_waivers(fees: Iterable[Fee], day: date) -> None:
    waivers = [line_of(fee, LineKind.WAIVER, more, day) for fee in fees if (more := _waiver_lacking(fee))]
    for waiver in waivers:
        waiver.follows_charge = True
    LedgerLine.objects.bulk_create(waivers)


def missing_charges(event: EventId, day: date) -> list[LedgerLine]:
    """Not saved. What is taken back comes first."""
    lacking: Counter[tuple[PlayerId, int | None, str]] = Counter()
    standing = Certificate.objects.filter(event=event, revoked=None).order_by("id")
    for player, id, currency, fee in standing.values_list("player", "id", "currency", "fee"):
        lacking[player, id, currency] = fee
    if price := EntryPrice.objects.filter(event=event).first():
        for player in EntryRow.objects.filter(event=event).order_by("id").values_list("player", flat=True):
            lacking[player, None, price.currency] = price.amount
    charged = LedgerLine.objects.filter(event=event, kind=LineKind.CHARGE).order_by("id")
    for player, certificate, currency, amount in charged.values_list("player", "certificate", "currency", "amount"):
        lacking[player, certificate, currency] -= amount
    return [
        LedgerLine(
            date=day,
            kind=LineKind.CHARGE,
            amount=amount,
            currency=currency,
            player_id=player,
            event_id=event,
            certificate_id=certificate,
        )
        for (player, certificate, currency), amount in sorted(lacking.items(), key=lambda item: item[1] > 0)
        if amount
    ]


def priced(events: Iterable[EventId]) -> list[EventId]:
    return list(EntryPrice.objects.filter(event__in=list(events)).values_list("event", flat=True))


def line_of(fee: Fee, kind: LineKind, amount: int, day: date) -> LedgerLine:
    """Not saved."""
    return LedgerLine(
        date=day,
        kind=kind,
        amount=amount,
        currency=fee.currency,
        player=fee.player,
        event=fee.event,
        certificate=fee.certificate,
    )


def _waiver_lacking(fee: Fee) -> int:
    """A waiver settles the family's share. However the charge changes after that, their share does not rise."""
    charged = waived = 0
    share = None
    for line in fee.lines:
        if line.kind == LineKind.CHARGE:
            charged += line.amount
        elif line.kind == LineKind.WAIVER:
            waived += line.amount
            if not line.follows_charge:
                share = max(charged - waived, 0) if waived > 0 else None
    return (0 if share is None else max(charged - share, 0)) - waived


# What a teacher records: payments, refunds and waivers, and fees passed on to the association.
#
# Fees are named by `Fee.id`. `seen` is the last of their lines that the teacher had before them: if another has been
# written since, as when a page is sent twice, the operation is refused.


def take_payment(
    actor: Actor,
    fees: Collection[int],
    *,
    amount: int | None = None,
    payer: str = "",
    method: str = "",
    day: date | None = None,
    seen: int | None = None,
) -> Receipt:
    """Settles the fees on one receipt. What is to be refunded on some is set against what is due on the others.

    `amount` is what changes hands, where that is only a part. It goes to the oldest fee first.
    """
    with operation(actor) as op:
        if not (open_fees := [fee for fee in _as_seen(fees, seen) if fee.balance]):
            raise Refusal(Reason("fees.nothing_due"))
        parts = [(fee, fee.balance) for fee in open_fees]
        if amount is not None:
            sign = -1 if sum(fee.balance for fee in open_fees) < 0 else 1
            set_off = [(fee, part) for fee, part in parts if part * sign < 0]
            paying = [(fee, abs(part)) for fee, part in parts if part * sign > 0]
            credit = sum(abs(part) for _, part in set_off)
            _check_part(open_fees, amount, sum(part for _, part in paying) - credit)
            parts = [*set_off, *((fee, part * sign) for fee, part in _spread(paying, amount + credit))]
        receipt = Receipt(date=_day(op, day))
        revise(receipt, {"payer": payer, "method": method})
        receipt.save()
        for fee, part in parts:
            line = line_of(fee, LineKind.PAYMENT if part > 0 else LineKind.REFUND, abs(part), receipt.date)
            line.receipt = receipt
            line.save()
            figures: dict[str, Figure] = {
                "player": fee.player.id,
                "amount": written([(fee.currency, abs(part))]),
                "number": receipt.id,
            }
            op.log(Reason("awards.paid" if part > 0 else "fees.refunded", **figures), receipt.id)
        return receipt


def cancel_receipt(actor: Actor, receipt: int) -> None:
    """For one that was made by mistake. It keeps its number, and its fees stand as if it had not been made."""
    with operation(actor) as op:
        lines = find(Receipt, receipt).lines.order_by("id")
        if is_cancelled(lines):
            raise Refusal(Reason("fees.cancelled_already", number=receipt))
        for fee in fees_with(lines):
            taken = sum(it.amount for it in fee.lines if it.receipt_id == receipt and it.kind == LineKind.PAYMENT)
            if taken and taken > fee.paid:
                refunds = {line.receipt_id for line in fee.lines if line.kind == LineKind.REFUND}
                later = [number for number in fee.receipts if number in refunds]
                raise Refusal(Reason("fees.refunded_since", number=receipt, refunds=some(later), count=len(later)))
        for line in lines:
            line.pk, line.date, line.amount = None, op.club.today(), -line.amount
            line.save(force_insert=True)
        op.log(Reason("awards.receipt_cancelled", number=receipt), receipt)


def is_cancelled(lines_of_receipt: Iterable[LedgerLine]) -> bool:
    return any(line.amount < 0 for line in lines_of_receipt)


def waive(
    actor: Actor, fees: Collection[int], *, amount: int | None = None, day: date | None = None, seen: int | None = None
) -> str:
    """Lets the family off what is still due, or `amount` of it. Returns how much that is, as it is written."""
    with operation(actor) as op:
        parts = [(fee, part) for fee in _as_seen(fees, seen) if (part := min(fee.due, fee.charged - fee.waived)) > 0]
        if not parts:
            raise Refusal(Reason("fees.nothing_due"))
        if amount is not None:
            _check_part([fee for fee, _ in parts], amount, sum(part for _, part in parts))
            parts = list(_spread(parts, amount))
        return _write_waivers(op, parts, _day(op, day))


def charge_again(actor: Actor, fees: Collection[int], *, seen: int | None = None) -> str:
    """Takes their waivers back. Returns how much that is, as it is written."""
    with operation(actor) as op:
        if not (parts := [(fee, -fee.waived) for fee in _as_seen(fees, seen) if fee.waived]):
            raise Refusal(Reason("fees.nothing_waived"))
        return _write_waivers(op, parts, op.club.today())


def pass_on(
    actor: Actor,
    amount: int,
    currency: str,
    *,
    event: EventId | None = None,
    day: date | None = None,
    note: str = "",
    seen: int | None = None,
) -> Remittance:
    """Records what the school has sent to the association. `seen` is the id of the last such record, or 0."""
    check_amount(amount)
    with operation(actor) as op:
        if seen is not None and Remittance.objects.filter(id__gt=seen).exists():
            raise Refusal(Reason("fees.changed_meanwhile"))
        row = Remittance(date=_day(op, day), amount=amount, event=find(EventRow, event) if event else None)
        revise(row, {"currency": currency, "note": note})
        row.save()
        op.log(Reason("fees.passed_on", amount=written([(row.currency, amount)])), row.id)
        return row


def cancel_remittance(actor: Actor, remittance: int) -> None:
    with operation(actor) as op:
        row = find(Remittance, remittance)
        if row.reverses_id or Remittance.objects.filter(reverses=row).exists():
            raise Refusal(Reason("book.undone_already"))
        same = {"currency": row.currency, "event_id": row.event_id}
        Remittance.objects.create(date=op.club.today(), amount=-row.amount, reverses=row, **same)
        op.log(Reason("fees.passing_cancelled", amount=written([(row.currency, row.amount)])), row.id)


def _as_seen(fees: Collection[int], seen: int | None) -> list[Fee]:
    found = fees_with(LedgerLine.objects.filter(id__in=fees))
    if seen is not None and any(fee.lines[-1].id > seen for fee in found):
        raise Refusal(Reason("fees.changed_meanwhile"))
    return found


def _check_part(fees: Sequence[Fee], amount: int, whole: int) -> None:
    check_amount(amount)
    if len({fee.currency for fee in fees}) > 1:
        raise Refusal(Reason("fees.several_currencies"))
    if amount > whole:
        currency = fees[0].currency
        raise Refusal(Reason("fees.too_much", amount=written([(currency, amount)]), most=written([(currency, whole)])))


def _spread(parts: Sequence[tuple[Fee, int]], amount: int) -> Iterator[tuple[Fee, int]]:
    for fee, most in parts:
        if part := min(most, amount):
            amount -= part
            yield fee, part


def _write_waivers(op: Operation, parts: Sequence[tuple[Fee, int]], day: date) -> str:
    for fee, part in parts:
        line_of(fee, LineKind.WAIVER, part, day).save()
        figures: dict[str, Figure] = {
            "player": fee.player.id,
            "event": fee.event.id,
            "amount": written([(fee.currency, abs(part))]),
        }
        op.log(Reason("fees.waiver_given" if part > 0 else "fees.waiver_taken_back", **figures), fee.id)
    return written((fee.currency, abs(part)) for fee, part in parts)


def _day(op: Operation, given: date | None) -> date:
    if given and given > op.club.today():
        raise Refusal(Reason("fees.day_to_come", day=given))
    return given or op.club.today()
