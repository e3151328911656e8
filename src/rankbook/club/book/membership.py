"""Who is a member, who a guest, and who has left."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from rankbook.club.book.fields import revise
from rankbook.club.book.models import AuditEntry, Membership, PlayerRow, Status
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import living_player
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason


def with_status(players: QuerySet[PlayerRow], day: date) -> QuerySet[Any]:
    """Each row gains `status`, which can also be filtered on."""
    return players.annotate(status=_status("id", day))


def status_of(player: PlayerId, day: date) -> Status:
    latest = Membership.objects.filter(player=player, start__lte=day).order_by("start", "id").last()
    return Status(latest.status) if latest else Status.MEMBER


def outsiders(day: date) -> QuerySet[Any]:
    """The ids of the guests and of those who have left, for use inside another query."""
    return Membership.objects.alias(now=_status("player", day)).exclude(now=Status.MEMBER).values("player")


def set_membership(actor: Actor, players: Iterable[PlayerId], status: str, day: date | None = None) -> list[AuditEntry]:
    """From a day on, by default today. Returns an entry for each player who was not that already."""
    with operation(actor) as op:
        entries = []
        for player in players:
            row = Membership(player=living_player(player))
            revise(row, {"status": status, "start": day or op.club.today()})
            if status_of(row.player_id, row.start) != row.status:
                row.save()
                entries.append(op.log(_logged(row), row.id))
        return entries


def undo_membership(_op: Operation, entry: AuditEntry) -> None:
    find(Membership, entry.subject).delete()


def _logged(row: Membership) -> Reason:
    if row.status == Status.GUEST:
        return Reason("people.made_guest", player=row.player_id, day=row.start)
    if row.status == Status.LEFT:
        return Reason("people.left", player=row.player_id, day=row.start)
    return Reason("people.made_member", player=row.player_id, day=row.start)


def _status(player: str, day: date) -> Coalesce:
    latest = Membership.objects.filter(player=OuterRef(player), start__lte=day).order_by("-start", "-id")
    return Coalesce(Subquery(latest.values("status")[:1]), Value(Status.MEMBER.value))
