"""What a player's erasure and export mean for the account that is linked to them."""

from typing import Any

from django.dispatch import receiver

from rankbook.club.accounts.models import Alert, Device, Link, Registration, User
from rankbook.club.accounts.registering import forget_expired
from rankbook.club.accounts.rights import Role
from rankbook.club.accounts.signing_in import end_sessions
from rankbook.club.accounts.telling import forget_alerts_on
from rankbook.club.book.mentions import every_spelling
from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.book.names import search_words
from rankbook.club.book.signals import chores_due, player_erased, player_exported


@receiver(chores_due)
def _tidy(**_: Any) -> None:
    forget_expired()


@receiver(player_erased)
def _erase(ids: list[int], **_: Any) -> None:
    """A player's account goes with them. A teacher who also played keeps theirs, and only the link goes."""
    Link.objects.filter(player__in=ids).delete()
    rows = PlayerRow.objects.filter(id__in=ids)
    names = [sorted(search_words(name)) for row in rows for name in every_spelling(row) if name]
    for registration in Registration.objects.all():
        if sorted(search_words(registration.name)) in names:
            registration.delete()
    for user in User.objects.filter(player__in=ids, role=Role.PLAYER):
        user.name, user.username, user.email, user.is_active = "", f"Erased {user.pk}", "", False
        user.totp_secret, user.recovery_digests, user.factor_since = "", [], None
        user.wrong_codes, user.codes_from = 0, None
        user.set_unusable_password()
        user.save()
        end_sessions(user)
        forget_alerts_on(user)
        Link.objects.filter(user=user).delete()
        AuditEntry.objects.filter(user=user.pk).update(actor=str(user))
        taken_back = AuditEntry.objects.filter(user=user.pk, undone=True).values_list("id", flat=True)
        for number in taken_back:
            undoing = AuditEntry.objects.filter(action="audit.undone", figures__number=number)
            undoing.update(figures={"number": number, "by": str(user)})
        for entry in AuditEntry.objects.filter(action__startswith="accounts.person_", subject=user.pk):
            entry.figures["name"] = str(user)
            entry.save()
    User.objects.filter(player__in=ids).update(player=None)


@receiver(player_exported)
def _export(ids: list[int], data: dict[str, Any], **_: Any) -> None:
    data["accounts"] = list(User.objects.filter(player__in=ids).values("name", "username", "email", "role"))
    alerts = Alert.objects.filter(reader__player__in=ids, about__player__in=ids)
    data["alerts"] = [{"kind": alert.kind, "time": alert.time.isoformat()} for alert in alerts]
    data["devices"] = [
        {"browser": device.agent, "address": device.address, "last_used": device.last_used.isoformat()}
        for device in Device.objects.filter(user__player__in=ids)
    ]
