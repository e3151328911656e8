"""An event's fee list, and receipts. Amounts come as they are to be written."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple, TypeAlias

from rankbook.documents import typesetting
from rankbook.documents.certificates import Issuer, Style
from rankbook.documents.dates import long_date
from rankbook.model.reasons import Reason, Refusal
from rankbook.wording import say

Amounts: TypeAlias = tuple[str, str, str, str]
"""Charged, paid, waived and due."""
Words: TypeAlias = Reason | str

_AMOUNTS = (Reason("fees.fee"), Reason("fees.paid"), Reason("fees.waived"), Reason("fees.due"))


class Item(NamedTuple):
    """The certificate that a fee is for."""

    name: str
    earned: str
    event: str
    serial: str
    revoked: bool

    @property
    def what(self) -> Words:
        return Reason("fees.revoked", earned=self.earned) if self.revoked else self.earned


class FeeRow(NamedTuple):
    item: Item
    amounts: Amounts


class SchoolFees(NamedTuple):
    school: str
    rows: Sequence[FeeRow]
    total: Amounts


class Receipt(NamedTuple):
    number: int
    date: date
    payer: str
    method: str
    lines: Sequence[tuple[Item, str]]
    total: str
    cancelled: bool


def fee_list_pdf(event: str, schools: Sequence[SchoolFees], total: Amounts, issuer: Issuer, style: Style) -> bytes:
    """Each school has pages of its own, to hand to its teacher."""
    if not schools:
        raise Refusal(Reason("fees.none"))
    pages, heading, is_split = _Pages(issuer, style), Reason("fees.list"), len(schools) > 1
    names = [each.school or (Reason("fees.no_school") if is_split else "") for each in schools]
    if is_split:
        pages.add(
            heading,
            [(Reason("fees.event"), event)],
            [Reason("fees.school"), Reason("fees.certificates"), *_AMOUNTS],
            [[name, str(len(each.rows)), *each.total] for name, each in zip(names, schools, strict=True)],
            [Reason("fees.total"), str(sum(len(each.rows) for each in schools)), *total],
            words=1,
        )
    for name, each in zip(names, schools, strict=True):
        pages.add(
            heading,
            [(Reason("fees.event"), event), (Reason("fees.school"), name)],
            [Reason("fees.name"), Reason("fees.certificate"), *_AMOUNTS],
            [[item.name, item.what, *amounts] for item, amounts in each.rows],
            [Reason("fees.total"), "", *each.total],
            words=2,
        )
    return pages.pdf()


def receipt_pdf(receipt: Receipt, issuer: Issuer, style: Style) -> bytes:
    pages = _Pages(issuer, style)
    pages.add(
        Reason("fees.receipt_cancelled" if receipt.cancelled else "fees.receipt", number=receipt.number),
        [
            (Reason("fees.date"), long_date(receipt.date)),
            (Reason("fees.payer"), receipt.payer),
            (Reason("fees.method"), receipt.method),
        ],
        [Reason("fees.name"), Reason("fees.certificate"), Reason("fees.event"), Reason("fees.paid")],
        [[item.name, item.what, item.event, amount] for item, amount in receipt.lines],
        [Reason("fees.total"), "", "", receipt.total],
        words=3,
        closing="" if receipt.cancelled else Reason("fees.thanks"),
    )
    return pages.pdf()


class _Pages:
    def __init__(self, issuer: Issuer, style: Style) -> None:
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
        return typesetting.to_pdf("fees", data, images)

    def _text(self, what: Words) -> typesetting.Text:
        language = self._style.language
        return typesetting.text(what if isinstance(what, str) else say(what, language), language)

    def _texts(self, row: Iterable[Words]) -> list[typesetting.Text]:
        return [self._text(cell) for cell in row]
