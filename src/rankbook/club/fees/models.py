"""Amounts are in hundredths of the currency. No line is ever edited: a mistake is reversed by another."""

from enum import StrEnum

from django.db import models

from rankbook.club.awards.models import Certificate
from rankbook.club.book.models import EventRow, PlayerRow


class LineKind(StrEnum):
    CHARGE = "charge"
    WAIVER = "waiver"
    PAYMENT = "payment"
    REFUND = "refund"


class Receipt(models.Model):
    """Money that changed hands at one time. Its id is its number."""

    date = models.DateField()
    payer = models.CharField(max_length=200, blank=True)
    method = models.CharField(max_length=100, blank=True)


class LedgerLine(models.Model):
    """It names the child, so it is in the ledger of whichever household they belong to."""

    date = models.DateField()
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in LineKind])
    amount = models.BigIntegerField()
    """Negative where it takes back an earlier line of its kind."""
    currency = models.TextField(blank=True)
    player = models.ForeignKey(PlayerRow, models.PROTECT, related_name="+")
    event = models.ForeignKey(EventRow, models.CASCADE, related_name="+")
    """`hooks` refuses to delete one for which money has changed hands."""
    certificate = models.ForeignKey(Certificate, models.PROTECT, null=True, related_name="+")
    """None for the event's entry fee."""
    receipt = models.ForeignKey(Receipt, models.PROTECT, null=True, related_name="lines")
    follows_charge = models.BooleanField(default=False)
    """A waiver that nobody asked for: it fits a teacher's earlier waiver to a charge that has changed."""


class EntryPrice(models.Model):
    """What everybody who is entered in an event is charged."""

    event = models.OneToOneField(EventRow, models.CASCADE, primary_key=True, related_name="+")
    amount = models.BigIntegerField()
    currency = models.TextField(blank=True)


class Remittance(models.Model):
    """Certificate fees that the school passed on to the association."""

    date = models.DateField()
    amount = models.BigIntegerField()
    currency = models.TextField(blank=True)
    event = models.ForeignKey(EventRow, models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=200, blank=True)
    reverses = models.OneToOneField("self", models.CASCADE, null=True, related_name="reversal")
