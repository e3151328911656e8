"""Telling people what happens to accounts: alerts for the pages, and signals that the outbox turns into mail.

Each signal is sent inside the transaction, so a receiver's refusal undoes the change.
"""

from django.db.models import Q
from django.dispatch import Signal

from rankbook.club.accounts.models import Alert, User
from rankbook.club.accounts.rights import Role

registered = Signal()
"""`registration`, which waits for its address to be confirmed unless it is `for_owner`."""

first_waiting = Signal()
"""A registration waits for an owner, and none did before."""

approved = Signal()
"""`user`, whom an owner has let in."""

owner_left = Signal()
"""`operation`, and `user`, who has stopped being an owner."""

alerted = Signal()
"""`alert`, once for each reader."""


def raise_alert(kind: Alert.Kind, about: User) -> None:
    """The account's holder is told, and so is every owner, unless it is a player's: a public server has thousands.

    Whoever has just set up a second factor is at the page, so only the mail can reach a holder who is somebody else.
    """
    owners = Q() if about.role == Role.PLAYER else Q(role=Role.OWNER)
    Alert.objects.filter(about=about, kind=kind).delete()
    for reader in User.objects.filter(Q(pk=about.pk) | owners, is_active=True).order_by("pk"):
        alert = Alert(reader=reader, about=about, kind=kind)
        if not (alert.is_own and kind == Alert.Kind.FACTOR_SET_UP):
            alert.save()
        alerted.send(None, alert=alert)


def dismiss_alert(reader: User, alert: int) -> None:
    reader.alerts.filter(pk=alert).delete()


def forget_alerts_on_others(reader: User) -> None:
    reader.alerts.exclude(about=reader).delete()


def forget_alerts_on(user: User) -> None:
    Alert.objects.filter(about=user).delete()
