"""Fees due, paid and waived. A fee falls due when its certificate is issued. Rankbook only keeps the count."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q, QuerySet

from rankbook.club.awards.holders import Held, holders, of_school
from rankbook.club.awards.models import Certificate, Payment, Receipt
from rankbook.club.book.aliases import aliases, ids_of
from rankbook.club.book.fields import revise
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.database import snapshot
from rankbook.model.games import EventId
from rankbook.model.numbers import money
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal


@dataclass(frozen=True)
class Fee:
    held: Held
    paid: int
    """Less any refund, and with what was paid for a certificate that this one replaced."""
    receipts: tuple[int, ...]

    @property
    def charged(self) -> int:
        return 0 if self.held.certificate.revoked else self.held.certificate.fee

    @property
    def waived(self) -> int:
        return self.charged if self.held.certificate.waived else 0

    @property
    def due(self) -> int:
        """Negative where the club owes a refund, as for a certificate that was paid for and then revoked."""
        return self.charged - self.waived - self.paid

    @property
    def refund(self) -> str:
        return sum_of([(self.held.certificate.currency, -self.due)])

    @property
    def totals(self) -> "Totals":
        return totals([self])


class Totals(NamedTuple):
    """As they are written: $10."""

    charged: str
    paid: str
    waived: str
    due: str


def fees(
    *, event: EventId | None = None, players: Iterable[PlayerId] | None = None, school: str | None = None
) -> list[Fee]:
    """School by school, in order of name. A free certificate has none, nor a revoked one that was never paid for."""
    rows = Certificate.objects.all() if event is None else Certificate.objects.filter(event=event)
    if players is not None:
        rows = rows.filter(player__in=ids_of(players))
    return fees_of(rows, school)


def fees_of(certificates: QuerySet[Certificate], school: str | None = None) -> list[Fee]:
    payments: dict[int, list[Payment]] = defaultdict(list)
    with snapshot():
        heirs = _heirs()
        made = Payment.objects.filter(Q(certificate__in=certificates) | Q(certificate__revoked__isnull=False))
        for payment in made.filter(receipt__cancelled=False).order_by("id"):
            payments[heirs.get(payment.certificate_id, payment.certificate_id)].append(payment)
        found = [(held, payments[held.certificate.id]) for held in of_school(holders(certificates), school)]
    every = (Fee(held, sum(it.amount for it in paid), tuple(it.receipt_id for it in paid)) for held, paid in found)
    return [fee for fee in every if fee.charged or fee.receipts]


def _heirs() -> dict[int, int]:
    """Where each revoked certificate's payments go: to the child's one that stands at that event, else their last."""
    events = Certificate.objects.filter(revoked__isnull=False, payments__isnull=False).values("event")
    known, alike = aliases(), defaultdict(list)
    for row in Certificate.objects.filter(event__in=events).order_by("id"):
        alike[known.get(row.player_id, row.player_id), row.event_id, row.title_code, row.currency].append(row)
    return {
        row.id: next((each for each in rows if not each.revoked), rows[-1]).id
        for rows in alike.values()
        for row in rows
        if row.revoked
    }


def totals(listed: Collection[Fee]) -> Totals:
    def total(amount: Callable[[Fee], int]) -> str:
        return sum_of((fee.held.certificate.currency, amount(fee)) for fee in listed)

    return Totals(
        total(lambda f: f.charged), total(lambda f: f.paid), total(lambda f: f.waived), total(lambda f: f.due)
    )


def sum_of(amounts: Iterable[tuple[str, int]]) -> str:
    """Of amounts with their currencies, which are never added to each other."""
    sums: Counter[str] = Counter()
    for currency, amount in amounts:
        sums[currency] += amount
    return " + ".join(money(currency, amount / 100) for currency, amount in sums.items()) or "0"


def take_payment(actor: Actor, certificates: Collection[int], *, payer: str = "", method: str = "") -> Receipt:
    """Settles what is due on these certificates, refunds included, on one receipt."""
    with operation(actor) as op:
        if not (owing := [fee for fee in fees_of(Certificate.objects.filter(id__in=certificates)) if fee.due]):
            raise Refusal(Reason("awards.nothing_due"))
        receipt = Receipt(date=op.club.today())
        revise(receipt, {"payer": payer, "method": method})
        receipt.save()
        for fee in owing:
            receipt.payments.create(certificate=fee.held.certificate, amount=fee.due)
            op.log(
                Reason("awards.paid", player=fee.held.player.id, amount=fee.totals.due, number=receipt.id), receipt.id
            )
        return receipt


def cancel_receipt(actor: Actor, receipt: int) -> None:
    """For one that was made by mistake. It keeps its number, and its fees are due again."""
    with operation(actor) as op:
        if not (row := find(Receipt, receipt)).cancelled:
            row.cancelled = True
            row.save()
            op.log(Reason("awards.receipt_cancelled", number=row.id), row.id)


def waive(actor: Actor, certificates: Collection[int], waived: bool = True) -> None:
    """Or, with False, charges them again. What was paid on a waived fee is owed back."""
    with operation(actor) as op:
        for row in Certificate.objects.filter(id__in=certificates, waived=not waived, fee__gt=0, revoked=None):
            row.waived = waived
            row.save()
            key = "awards.waived" if waived else "awards.charged"
            op.log(Reason(key, player=row.player_id, earned=row.earned, event=row.event_id), row.id)


def withheld(owed: Collection[Fee]) -> set[int]:
    """The certificates that a family cannot download yet. None, where a refund covers them."""
    return {fee.held.certificate.id for fee in owed if fee.due > 0} if sum(fee.due for fee in owed) > 0 else set()
