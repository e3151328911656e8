"""Fees on paper and in spreadsheets."""

from collections.abc import Sequence

from rankbook.club.awards import stationery
from rankbook.club.awards.fees import Fee, fees, sum_of, totals
from rankbook.club.awards.holders import Held, by_school, holders
from rankbook.club.awards.models import Certificate, Receipt
from rankbook.club.book.club import the_club
from rankbook.club.book.models import EventRow
from rankbook.club.book.operation import find
from rankbook.documents import fees as pages
from rankbook.formats.tables import Table
from rankbook.model.games import EventId

_COLUMNS = (
    *("event", "date", "school", "household", "name", "certificate", "serial", "revoked"),
    *("currency", "fee", "paid", "waived", "due", "receipts"),
)


def fee_list_pdf(event: EventId, school: str | None = None) -> bytes:
    """A page for each school, after a summary where there are several. Refuses if no fee is charged."""
    listed = {fee.held.certificate.id: fee for fee in fees(event=event, school=school)}
    given_first, parts = the_club().given_first, []
    for name, group in by_school(fee.held for fee in listed.values()).items():
        own = [listed[held.certificate.id] for held in group]
        rows = [pages.FeeRow(_item(fee.held, given_first), fee.totals) for fee in own]
        parts.append(pages.SchoolFees(name, rows, totals(own)))
    whole = totals(listed.values())
    return pages.fee_list_pdf(find(EventRow, event).name, parts, whole, stationery.issuer(), stationery.style())


def receipt_lines(receipt: Receipt) -> list[tuple[Held, int]]:
    """Each certificate, with the amount paid for it."""
    amounts = dict(receipt.payments.values_list("certificate", "amount"))
    held = holders(Certificate.objects.filter(id__in=amounts).order_by("id"))
    return [(each, amounts[each.certificate.id]) for each in held]


def receipt_total(receipt: Receipt) -> str:
    return sum_of(receipt.payments.values_list("certificate__currency", "amount"))


def receipt_pdf(receipt: Receipt) -> bytes:
    lines, given_first = receipt_lines(receipt), the_club().given_first
    items = [(_item(held, given_first), sum_of([(held.certificate.currency, amount)])) for held, amount in lines]
    page = pages.Receipt(
        receipt.id, receipt.date, receipt.payer, receipt.method, items, receipt_total(receipt), receipt.cancelled
    )
    return pages.receipt_pdf(page, stationery.issuer(), stationery.style())


def fees_table(listed: Sequence[Fee]) -> Table:
    rows = [
        (
            *(certificate.event.name, certificate.date, school, player.household, player.name),
            *(certificate.earned, certificate.serial, bool(certificate.revoked), certificate.currency),
            *(amount / 100 for amount in (fee.charged, fee.paid, fee.waived, fee.due)),
            " ".join(map(str, fee.receipts)),
        )
        for fee in listed
        for certificate, player, school in [fee.held]
    ]
    return Table("fees", _COLUMNS, rows)


def _item(held: Held, given_first: bool) -> pages.Item:
    certificate, name = held.certificate, held.player.value().printed_name(given_first=given_first)
    return pages.Item(name, certificate.earned, certificate.event.name, certificate.serial, bool(certificate.revoked))
