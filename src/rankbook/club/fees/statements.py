"""The ledger on paper and in spreadsheets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from rankbook.club.awards import printing
from rankbook.club.awards.holders import by_school
from rankbook.club.awards.models import Certificate
from rankbook.club.book.club import the_club
from rankbook.club.book.models import EventRow
from rankbook.club.book.operation import find
from rankbook.club.database import snapshot
from rankbook.club.fees import accounts
from rankbook.club.fees.accounts import Fee, Totals, written
from rankbook.club.fees.models import LedgerLine, LineKind, Receipt, Remittance
from rankbook.club.fees.payments import is_cancelled
from rankbook.documents import fees as pages
from rankbook.formats.tables import Table
from rankbook.model.games import EventId
from rankbook.model.reasons import Reason

_FEE_COLUMNS = (
    *("event", "date", "school", "household", "name", "certificate", "serial", "revoked"),
    *("currency", "fee", "paid", "waived", "due", "receipts", "to_refund", "for"),
)
_LINE_COLUMNS = ("date", "kind", "currency", "amount", "household", "name", "event", "for", "serial", "receipt")
_KINDS = {
    (LineKind.CHARGE, True): Reason("fees.line_charged"),
    (LineKind.CHARGE, False): Reason("fees.line_charge_dropped"),
    (LineKind.WAIVER, True): Reason("fees.waived"),
    (LineKind.WAIVER, False): Reason("fees.line_waiver_dropped"),
    (LineKind.PAYMENT, True): Reason("fees.paid"),
    (LineKind.PAYMENT, False): Reason("fees.line_payment_cancelled"),
    (LineKind.REFUND, True): Reason("fees.refunded_column"),
    (LineKind.REFUND, False): Reason("fees.line_refund_cancelled"),
}


class StatementLine(NamedTuple):
    """A line of the ledger, with the fee that it is a part of."""

    line: LedgerLine
    fee: Fee

    @property
    def certificate(self) -> Certificate | None:
        return next((each for each in self.fee.certificates if each.id == self.line.certificate_id), None)

    @property
    def happening(self) -> Reason:
        return _KINDS[LineKind(self.line.kind), self.line.amount > 0]

    @property
    def change(self) -> int:
        """To what the family owes."""
        return self.line.amount if self.line.kind in (LineKind.CHARGE, LineKind.REFUND) else -self.line.amount

    @property
    def written(self) -> str:
        return written([(self.line.currency, self.change)])

    @property
    def left_to_pay(self) -> str:
        """Of its fee after this payment, as it is written. Empty if nothing."""
        # An upgraded book has all its charges before its payments, so a later certificate's are left out too.
        latest = self.line.certificate_id or 0
        so_far = (it for it in self.fee.lines if it.id <= self.line.id and (it.certificate_id or 0) <= latest)
        left = sum(StatementLine(line, self.fee).change for line in so_far)
        return written([(self.line.currency, left)]) if left > 0 and self.line.kind == LineKind.PAYMENT else ""


class ReceiptSummary(NamedTuple):
    receipt: Receipt
    total: str
    is_refund: bool
    cancelled: bool


class PassedOn(NamedTuple):
    """One event's certificate fees, as they are written. With no event, what was passed on for none in particular."""

    event: EventRow | None
    charged: str
    collected: str
    """Without what is to be refunded."""
    passed_on: str
    in_hand: str
    """Collected, and not yet passed on."""


def statement(listed: Iterable[Fee]) -> list[StatementLine]:
    """Oldest first."""
    lines = (StatementLine(line, fee) for fee in listed for line in fee.lines)
    return sorted(lines, key=lambda each: (each.line.date, each.line.id))


def receipts_of(listed: Iterable[Fee]) -> list[ReceiptSummary]:
    """Newest first."""
    numbers = {line.receipt_id for fee in listed for line in fee.lines}
    return [
        summary_of(each) for each in Receipt.objects.filter(id__in=numbers).prefetch_related("lines").order_by("-id")
    ]


def passed_on() -> tuple[list[PassedOn], PassedOn]:
    """Event by event, the latest first; and in all."""
    charged: dict[EventId | None, Counter[str]] = defaultdict(Counter)
    collected: dict[EventId | None, Counter[str]] = defaultdict(Counter)
    sent: dict[EventId | None, Counter[str]] = defaultdict(Counter)
    with snapshot():
        for fee in accounts.fee_sums():
            if not fee.is_entry:
                charged[fee.event][fee.currency] += fee.charged
                collected[fee.event][fee.currency] += fee.paid - fee.to_refund
        for row in Remittance.objects.filter(reverses=None, reversal=None).order_by("id"):
            sent[row.event_id][row.currency] += row.amount
        held = EventRow.objects.filter(id__in={*charged, *sent} - {None})
        events: list[EventRow | None] = [*sorted(held, key=lambda it: (it.first_day or date.max, it.id), reverse=True)]
    events += [None] * (None in sent)

    def summed(event: EventRow | None, of: Sequence[EventRow | None]) -> PassedOn:
        fees, taken, passed = (
            [amount for each in of for amount in sums[each.id if each else None].items()]
            for sums in (charged, collected, sent)
        )
        nothing = [(currency, 0) for currency, _ in (*passed, *fees)]
        in_hand = [*taken, *((currency, -amount) for currency, amount in passed)]
        return PassedOn(event, *(written([*nothing, *amounts]) for amounts in (fees, taken, passed, in_hand)))

    return [summed(event, [event]) for event in events], summed(None, events)


def fee_list_pdf(event: EventId, school: str | None = None) -> bytes:
    """A page for each school, after a summary where there are several. Refuses if no fee is charged."""
    listed, given_first = accounts.fees(event=event, school=school), the_club().given_first
    whole = accounts.totals(listed)

    def amounts(totals: Totals) -> pages.Amounts:
        return totals.charged, totals.paid, totals.waived, totals.due, *[totals.to_refund] * whole.is_owed

    parts = [
        pages.SchoolFees(
            name,
            [pages.FeeRow(_item(fee, fee.certificate, given_first), amounts(fee.totals)) for fee in own],
            amounts(accounts.totals(own)),
        )
        for name, own in by_school(listed).items()
    ]
    name = find(EventRow, event).name
    return pages.fee_list_pdf(name, parts, amounts(whole), printing.issuer(), printing.style())


def receipt_pdf(receipt: Receipt) -> bytes:
    summary, given_first = summary_of(receipt), the_club().given_first
    own = [each for each in statement(accounts.fees_with(receipt.lines.all())) if each.line.receipt_id == receipt.id]
    sign = 1 if summary.is_refund else -1
    lines = [
        pages.ReceiptLine(
            _item(each.fee, each.certificate, given_first),
            written([(each.line.currency, sign * each.change)]),
            is_set_off=sign * each.change < 0,
            left=each.left_to_pay,
        )
        for each in own
        if each.line.amount > 0
    ]
    page = pages.ReceiptPage(
        receipt.id,
        receipt.date,
        receipt.payer,
        receipt.method,
        lines,
        summary.total,
        summary.is_refund,
        summary.cancelled,
    )
    return pages.receipt_pdf(page, printing.issuer(), printing.style())


def fees_table(listed: Sequence[Fee]) -> Table:
    rows = [
        (
            *(fee.event.name, issued.date if issued else fee.event.first_day, fee.school, fee.player.household),
            fee.player.name,
            *((issued.earned, issued.serial, bool(issued.revoked)) if issued else ("", "", False)),
            fee.currency,
            *(amount / 100 for amount in (fee.charged, fee.paid, fee.waived, fee.due)),
            " ".join(map(str, fee.receipts)),
            fee.to_refund / 100,
            _subject(fee),
        )
        for fee in listed
        for issued in [fee.certificate]
    ]
    return Table("fees", _FEE_COLUMNS, rows)


def lines_table(listed: Sequence[Fee]) -> Table:
    rows = [
        (
            *(line.date, line.kind, line.currency, line.amount / 100, fee.player.household, fee.player.name),
            *(fee.event.name, _subject(fee), each.certificate.serial if each.certificate else "", line.receipt_id),
        )
        for each in statement(listed)
        for line, fee in [each]
    ]
    return Table("ledger", _LINE_COLUMNS, rows)


def _subject(fee: Fee) -> str:
    return "entry" if fee.is_entry else "certificate"


def summary_of(receipt: Receipt) -> ReceiptSummary:
    lines = list(receipt.lines.all())
    taken = [(it.currency, it.amount if it.kind == LineKind.PAYMENT else -it.amount) for it in lines if it.amount > 0]
    net = accounts.sums(taken).values()
    is_refund = min(net) < 0 >= max(net)
    total = written((currency, -amount if is_refund else amount) for currency, amount in taken)
    return ReceiptSummary(receipt, total, is_refund, is_cancelled(lines))


def _item(fee: Fee, certificate: Certificate | None, given_first: bool) -> pages.Item:
    name = fee.player.printed_name(given_first)
    if certificate is None:
        return pages.Item(name, Reason("fees.entry" if fee.charged else "fees.entry_dropped"), fee.event.name)
    what = Reason("fees.revoked", earned=certificate.earned) if certificate.revoked else certificate.earned
    return pages.Item(name, what, fee.event.name)
