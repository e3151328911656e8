"""Charges follow the facts: a certificate that stands, and an entry to an event that has a price."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from rankbook.club.awards.models import Certificate, EventHost
from rankbook.club.book.fields import LARGEST_NUMBER, revise
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EntryRow, EventRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.fees.accounts import Fee, every_fee, written
from rankbook.club.fees.models import EntryPrice, LedgerLine, LineKind
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal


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
        changed = [fee for fee in every_fee(event) if fee.lines[-1].id >= first]
        waivers = [line_of(fee, LineKind.WAIVER, more, today) for fee in changed if (more := _waiver_lacking(fee))]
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
                share = charged - waived if waived else None
    return 0 if share is None else max(charged - share, 0) - waived
