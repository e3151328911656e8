"""The ledger's lines added up: fee by fee, and in total."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from django.db import connection
from django.db.models import BigIntegerField, F, Min, Q, QuerySet, Sum
from django.db.models.functions import Cast
from django.db.models.lookups import IsNull

from rankbook.club.awards.holders import Schools, of_school
from rankbook.club.awards.models import Certificate
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.database import snapshot
from rankbook.club.fees.models import EntryPrice, LedgerLine, LineKind
from rankbook.model.games import EventId
from rankbook.model.numbers import money
from rankbook.model.players import PlayerId

Amounts: TypeAlias = Iterable[tuple[str, int]]
"""Each with its currency."""


class Totals(NamedTuple):
    """As they are written: $10. What is due and what is to be refunded never hide each other."""

    charged: str
    paid: str
    """Less refunds."""
    waived: str
    due: str
    to_refund: str
    owes: bool
    is_owed: bool


@dataclass(frozen=True)
class Fee:
    """What one child owes for their entry to one event, or for their certificate from it.

    A certificate that replaces another is part of the same fee, so what was paid or waived counts towards it.
    """

    player: PlayerRow
    event: EventRow
    school: str
    certificates: list[Certificate]
    """Oldest first. There are none for an entry."""
    lines: list[LedgerLine]

    @property
    def id(self) -> int:
        """That of its first line."""
        return self.lines[0].id

    @property
    def currency(self) -> str:
        return self.lines[0].currency

    @property
    def is_entry(self) -> bool:
        return not self.certificates

    @property
    def certificate(self) -> Certificate | None:
        """The one that stands, or else the last."""
        standing = [each for each in self.certificates if not each.revoked]
        return next(iter(standing or self.certificates[-1:]), None)

    @cached_property
    def _sums(self) -> Counter[str]:
        sums: Counter[str] = Counter()
        for line in self.lines:
            sums[line.kind] += line.amount
        return sums

    @property
    def charged(self) -> int:
        return self._sums[LineKind.CHARGE]

    @property
    def waived(self) -> int:
        return self._sums[LineKind.WAIVER]

    @property
    def paid(self) -> int:
        """Less refunds."""
        return self._sums[LineKind.PAYMENT] - self._sums[LineKind.REFUND]

    @property
    def balance(self) -> int:
        """Negative where the club owes the family."""
        return self.charged - self.waived - self.paid

    @property
    def due(self) -> int:
        return max(self.balance, 0)

    @property
    def to_refund(self) -> int:
        return max(-self.balance, 0)

    @property
    def receipts(self) -> list[int]:
        """The numbers of those that are not cancelled."""
        cancelled = {line.receipt_id for line in self.lines if line.amount < 0}
        return sorted({line.receipt_id for line in self.lines if line.receipt_id and line.receipt_id not in cancelled})

    @property
    def is_listed(self) -> bool:
        """Not one that was called off before anything was paid."""
        return bool(self.charged or self.receipts)

    @property
    def totals(self) -> Totals:
        return totals([self])


class FeeSum(NamedTuple):
    """A fee's figures alone, for the pages that add up many years."""

    player: PlayerId
    event: EventId
    is_entry: bool
    currency: str
    charged: int
    waived: int
    paid: int
    due: int
    to_refund: int


def fee_sums(*, event: EventId | None = None) -> list[FeeSum]:
    """Of those that are listed, oldest first. The database adds up their lines."""
    lines = LedgerLine.objects.all() if event is None else LedgerLine.objects.filter(event=event)
    kinds = (LineKind.CHARGE, LineKind.WAIVER, LineKind.PAYMENT, LineKind.REFUND)
    of_kind = {kind.value: Cast(Sum("amount", filter=Q(kind=kind), default=0), BigIntegerField()) for kind in kinds}
    each_fee = lines.values("player", "event", "currency", is_entry=IsNull(F("certificate"), True))
    rows = each_fee.annotate(first=Min("id"), **of_kind).order_by("first")
    rows_of_cells = rows.values_list("first", "player", "event", "is_entry", "currency", *of_kind)
    with connection.cursor() as cursor:  # past Django's converters, which take longer than the sums
        cursor.execute(*rows_of_cells.query.sql_with_params())
        return [
            FeeSum(player, held, bool(is_entry), currency, charged, waived, taken - refunded, max(net, 0), max(-net, 0))
            for _, player, held, is_entry, currency, charged, waived, taken, refunded in cursor.fetchall()
            if charged or taken or refunded
            for net in [charged - waived - taken + refunded]
        ]


def fees(
    *, event: EventId | None = None, players: Iterable[PlayerId] | None = None, school: str | None = None
) -> list[Fee]:
    """Those that are listed, school by school, in order of name."""
    return of_school((fee for fee in every_fee(event, players) if fee.is_listed), school)


def every_fee(event: EventId | None = None, players: Iterable[PlayerId] | None = None) -> list[Fee]:
    """Also those that came to nothing, oldest first."""
    lines = LedgerLine.objects.all() if event is None else LedgerLine.objects.filter(event=event)
    return _added_up(lines if players is None else lines.filter(player__in=list(players)))


def open_fees(players: Collection[PlayerId]) -> list[Fee]:
    """Those with something due or to refund, oldest first. The lines of the settled ones are hardly read."""
    balances: Counter[tuple[PlayerId, EventId, bool, str]] = Counter()
    members = defaultdict(list)
    lines = LedgerLine.objects.filter(player__in=players)
    columns = "id", "player", "event", "certificate", "currency", "kind", "amount"
    for id, player, event, certificate, currency, kind, amount in lines.values_list(*columns):
        key = player, event, certificate is None, currency
        balances[key] += amount if kind in (LineKind.CHARGE, LineKind.REFUND) else -amount
        members[key].append(id)
    unsettled = [id for key, balance in balances.items() if balance for id in members[key]]
    return _added_up(LedgerLine.objects.filter(id__in=unsettled))


def fees_with(lines: QuerySet[LedgerLine]) -> list[Fee]:
    """Those of which these lines are a part."""
    wanted = dict(lines.values_list("id", "player"))
    return [fee for fee in every_fee(players=set(wanted.values())) if any(line.id in wanted for line in fee.lines)]


def _added_up(lines: QuerySet[LedgerLine]) -> list[Fee]:
    groups: dict[tuple[PlayerId, EventId, bool, str], list[LedgerLine]] = defaultdict(list)
    with snapshot():
        for line in lines.order_by("id"):
            groups[line.player_id, line.event_id, line.certificate_id is None, line.currency].append(line)
        if not groups:
            return []
        players = PlayerRow.objects.in_bulk({key[0] for key in groups})
        events = EventRow.objects.in_bulk({key[1] for key in groups})
        issued, schools = Certificate.objects.filter(id__in=lines.values("certificate")).in_bulk(), Schools(events)
    return [
        Fee(
            players[player],
            events[event],
            schools.of(players[player], event),
            [issued[id] for id in sorted({line.certificate_id for line in own if line.certificate_id})],
            own,
        )
        for (player, event, *_), own in groups.items()
    ]


def fee_for(certificate: Certificate) -> Fee | None:
    """None for a free one, and for one that another has replaced."""
    found = fees(event=certificate.event_id, players=[certificate.player_id])
    shown = (fee for fee in found if certificate in fee.certificates)
    return next((fee for fee in shown if not certificate.revoked or fee.certificate == certificate), None)


def entry_fees(event: EventId) -> dict[PlayerId, Fee]:
    """Of those who are charged for their entry."""
    lines = LedgerLine.objects.filter(event=event, certificate=None)
    return {fee.player.id: fee for fee in _added_up(lines) if fee.charged}


def entry_price(event: EventId) -> str:
    """As it is written, or empty for a free event."""
    price = EntryPrice.objects.filter(event=event).first()
    return written([(price.currency, price.amount)]) if price else ""


def totals(listed: Collection[Fee] | Collection[FeeSum]) -> Totals:
    in_currency: dict[str, list[Fee | FeeSum]] = defaultdict(list)
    for fee in listed:
        in_currency[fee.currency].append(fee)

    def total(figure: str) -> str:
        return written((currency, sum(map(attrgetter(figure), own))) for currency, own in in_currency.items())

    return Totals(
        total("charged"),
        total("paid"),
        total("waived"),
        total("due"),
        total("to_refund"),
        owes=any(fee.due for fee in listed),
        is_owed=any(fee.to_refund for fee in listed),
    )


def sums(amounts: Amounts) -> dict[str, int]:
    """Currencies are never added to each other."""
    found: dict[str, int] = defaultdict(int)
    for currency, amount in amounts:
        found[currency] += amount
    return found


def written(amounts: Amounts) -> str:
    """$10, or $10 + €5."""
    found = sums(amounts)
    shown = [money(currency, amount / 100) for currency, amount in found.items() if amount]
    return " + ".join(shown) or money(next(iter(found), ""), 0)


def withheld(household: Collection[Fee]) -> set[int]:
    """The certificates that a family cannot download yet: those not paid for, unless a refund covers them."""
    net = sums((fee.currency, -fee.to_refund if fee.is_entry else fee.balance) for fee in household)
    unpaid = (fee for fee in household if fee.due and net[fee.currency] > 0)
    return {certificate.id for fee in unpaid for certificate in fee.certificates if not certificate.revoked}
