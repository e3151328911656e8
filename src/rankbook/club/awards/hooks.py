"""The record book's hooks."""

from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from rankbook.club.awards import pending
from rankbook.club.awards.holdings import holdings
from rankbook.club.awards.models import Certificate, DanRating, PendingCounts
from rankbook.club.book.figures import strongest
from rankbook.club.book.mentions import Mentions
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.signals import player_erased, player_exported, repairing, sheet_compared, verifying
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal


@receiver(verifying)
def _verify(problems: list[Reason], **_: Any) -> None:
    if not pending.is_sound():
        problems.append(Reason("awards.verify_counts"))


@receiver(repairing)
def _repair(**_: Any) -> None:
    PendingCounts.objects.all().delete()


@receiver(pre_delete, sender=EventRow)
def _keep_event(instance: EventRow, **_: Any) -> None:
    if Certificate.objects.filter(event=instance).exists():
        raise Refusal(Reason("awards.event_has_certificates", name=instance.name))


@receiver(sheet_compared)
def _leave_out_own_ranks(
    added: dict[PlayerId, dict[str, Any]], changed: dict[PlayerId, dict[str, Any]], notes: list[Reason], **_: Any
) -> None:
    """A rank gained here comes back on a sheet. As a raise or a certificate from elsewhere it could not be revoked."""
    given = [
        (player, cells, column)
        for found in (added, changed)
        for player, cells in found.items()
        for column in ("rank", "certificate")
        if cells.get(column)
    ]
    if not given:
        return
    rows = PlayerRow.objects.in_bulk({player for player, *_ in given})
    held, said = holdings(rows.values()), []
    revoked = set(Certificate.objects.filter(player__in=rows, revoked__isnull=False).values_list("player", "rank"))
    for player, cells, column in given:
        rank, holding, name = cells[column].plain, held[player], rows[player].name
        gained = [each.rank for each in holding.gained if not each.elsewhere]
        if column == "certificate":
            is_repeated = rank in gained and holding.held is not None and rank.level <= holding.held.level
        else:
            is_repeated = rank in gained or (not holding.rules and cells[column] == holding.listed)
        best = strongest(gained)
        if is_repeated:
            del cells[column]
        elif (player, rank) in revoked:
            del cells[column]
            said.append(Reason("awards.sheet_revoked", name=name, rank=rank))
        elif column == "rank" and cells is changed.get(player) and best and rank.level < best.level:
            del cells[column]
            said.append(Reason("people.stays", name=name, rank=rank, present=best))
    notes += [note for place, note in enumerate(said) if note not in said[:place]]


@receiver(player_erased)
def _erase(ids: list[int], **_: Any) -> None:
    Certificate.objects.filter(player__in=ids).update(why_revoked="")
    mentions = Mentions.of(ids)
    written = Certificate.objects.exclude(why_revoked="").values_list("id", "why_revoked")
    Certificate.objects.filter(id__in=[id for id, text in written if mentions(text)]).update(why_revoked="")


@receiver(player_exported)
def _export(ids: list[int], data: dict[str, Any], **_: Any) -> None:
    data["certificates"] = [
        {
            "serial": row.serial,
            "earned": row.earned,
            "event": row.event.name,
            "issued": row.issued.isoformat(),
            "revoked": row.revoked and row.revoked.isoformat(),
            "why_revoked": row.why_revoked,
            "fee": row.fee / 100,
            "currency": row.currency,
        }
        for row in Certificate.objects.filter(player__in=ids).select_related("event").order_by("id")
    ]
    ratings = DanRating.objects.filter(player__in=ids).select_related("event")
    data["cga_ratings"] = [{"event": row.event.name, "rating": row.rating, "games": row.games} for row in ratings]
