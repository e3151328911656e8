"""An event's fee list, and receipts. Amounts come as they are to be written."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple, TypeAlias

from rankbook.documents import typesetting
from rankbook.documents.certificates import CertificateStyle, Issuer
from rankbook.model.reasons import Reason, Refusal, long_date
from rankbook.wording import say

Amounts: TypeAlias = tuple[str, ...]
"""Charged, paid, waived, due and, on a list that has any, to refund."""
Words: TypeAlias = Reason | str

_AMOUNTS = (
    Reason("fees.fee"),
    Reason("fees.paid"),
    Reason("fees.waived"),
    Reason("fees.due"),
    Reason("fees.to_refund"),
)


class Item(NamedTuple):
    """Whose fee it is, and for what."""

    name: str
    what: Words
    event: str


class FeeRow(NamedTuple):
    item: Item
    amounts: Amounts


class SchoolFees(NamedTuple):
    school: str
    rows: Sequence[FeeRow]
    total: Amounts


class ReceiptLine(NamedTuple):
    item: Item
    amount: str
    is_set_off: bool
    """It goes the other way than the receipt as a whole."""
    left: str
    """What was still to pay after it, if anything."""

    @property
    def what(self) -> Words:
        what = Reason("fees.set_off", what=self.item.what) if self.is_set_off else self.item.what
        return Reason("fees.in_part", what=what, left=self.left) if self.left else what


class ReceiptPage(NamedTuple):
    number: int
    date: date
    payer: str
    method: str
    lines: Sequence[ReceiptLine]
    total: str
    is_refund: bool
    cancelled: bool


def fee_list_pdf(
    event: str, schools: Sequence[SchoolFees], total: Amounts, issuer: Issuer, style: CertificateStyle
) -> bytes:
    """Each school has pages of its own, to hand to its teacher."""
    if not schools:
        raise Refusal(Reason("fees.none"))
    pages, heading, is_split = _Pages(issuer, style), Reason("fees.list"), len(schools) > 1
    names = [each.school or (Reason("fees.no_school") if is_split else "") for each in schools]
    headings = _AMOUNTS[: len(total)]
    if is_split:
        pages.add(
            heading,
            [(Reason("fees.event"), event)],
            [Reason("fees.school"), Reason("fees.count"), *headings],
            [[name, str(len(each.rows)), *each.total] for name, each in zip(names, schools, strict=True)],
            [Reason("fees.total"), str(sum(len(each.rows) for each in schools)), *total],
            words=1,
        )
    for name, each in zip(names, schools, strict=True):
        pages.add(
            heading,
            [(Reason("fees.event"), event), (Reason("fees.school"), name)],
            [Reason("fees.name"), Reason("fees.for"), *headings],
            [[item.name, item.what, *amounts] for item, amounts in each.rows],
            [Reason("fees.total"), "", *each.total],
            words=2,
        )
    return pages.pdf()


def receipt_pdf(receipt: ReceiptPage, issuer: Issuer, style: CertificateStyle) -> bytes:
    if receipt.is_refund:
        heading = Reason("fees.refund_cancelled" if receipt.cancelled else "fees.refund", number=receipt.number)
    else:
        heading = Reason("fees.receipt_cancelled" if receipt.cancelled else "fees.receipt", number=receipt.number)
    pages, column = _Pages(issuer, style), Reason("fees.refunded_column" if receipt.is_refund else "fees.paid")
    pages.add(
        heading,
        [
            (Reason("fees.date"), long_date(receipt.date)),
            (Reason("fees.payee" if receipt.is_refund else "fees.payer"), receipt.payer),
            (Reason("fees.method"), receipt.method),
        ],
        [Reason("fees.name"), Reason("fees.for"), Reason("fees.event"), column],
        [[line.item.name, line.what, line.item.event, line.amount] for line in receipt.lines],
        [Reason("fees.total"), "", "", receipt.total],
        words=3,
        closing="" if receipt.cancelled or receipt.is_refund else Reason("fees.thanks"),
    )
    return pages.pdf()


class _Pages:
    def __init__(self, issuer: Issuer, style: CertificateStyle) -> None:
        self._issuer, self._style = issuer, style
        self._parts: list[dict[str, Any]] = []

    def add(
        self,
        heading: Reason,
        facts: Iterable[tuple[Reason, Words]],
        columns: Sequence[Words],
        rows: Iterable[Sequence[Words]],
        total: Sequence[Words],
        *,
        words: int,
        closing: Words = "",
    ) -> None:
        """The first `words` columns hold words, and the rest figures."""
        self._parts.append(
            {
                "heading": self._text(heading),
                "facts": [self._texts(fact) for fact in facts if fact[1]],
                "columns": self._texts(columns),
                "rows": [self._texts(row) for row in rows],
                "total": self._texts(total),
                "words": words,
                "closing": self._text(closing),
            }
        )

    def pdf(self) -> bytes:
        images = {f"logo.{logo.suffix}": logo.content} if (logo := self._issuer.logo) else {}
        data = {
            "paper": self._style.paper.in_typst,
            "school": self._text(self._issuer.name),
            "logo": next(iter(images), None),
            "parts": self._parts,
        }
        return typesetting.parts_pdf("fees", data, images, last_only={"total": [], "closing": self._text("")})

    def _text(self, what: Words) -> typesetting.Text:
        language = self._style.language
        return typesetting.text(what if isinstance(what, str) else say(what, language), language)

    def _texts(self, row: Iterable[Words]) -> list[typesetting.Text]:
        return [self._text(cell) for cell in row]
