"""The record book's hooks."""

from typing import Any

from django.db.models import Model
from django.dispatch import receiver

from rankbook.club.awards.models import Certificate, DanRating, EventHost
from rankbook.club.book import signals
from rankbook.club.book.models import EntryRow, EventRow, Import
from rankbook.club.exchange.models import CgaNumber, KnownAs, NoticeLine, Received
from rankbook.club.publishing.models import Unlisted


@receiver(signals.import_undone)
def _forget_event(source: Import, traces: list[type[Model]], **_: Any) -> None:
    """With who was who, so that the file can be taken again with other answers."""
    if not (events := list(Received.objects.filter(source=source).values_list("event", flat=True))):
        return
    Certificate.objects.filter(event__in=events).exclude(issuer="").delete()
    DanRating.objects.filter(event__in=events).delete()
    EventHost.objects.filter(event__in=events).delete()
    EventRow.objects.filter(id__in=events).update(closed=False)
    Received.objects.filter(source=source).delete()
    elsewhere = EntryRow.objects.exclude(event__in=events)
    for sender in set(KnownAs.objects.filter(source=source).values_list("sender", flat=True)):
        still_known = elsewhere.filter(
            event__in=Received.objects.filter(sender=sender, event__isnull=False).values("event")
        )
        links = KnownAs.objects.filter(source=source, sender=sender, player__erased=False)
        links.exclude(player__in=still_known.values("player")).delete()
    traces += [Unlisted, CgaNumber, NoticeLine]  # a guest whom something else keeps in the book keeps these too


@receiver(signals.player_erased)
def _erase(ids: list[int], **_: Any) -> None:
    CgaNumber.objects.filter(player__in=ids).delete()
    NoticeLine.objects.filter(player__in=ids).delete()


@receiver(signals.player_exported)
def _export(ids: list[int], data: dict[str, Any], **_: Any) -> None:
    links = KnownAs.objects.filter(player__in=ids).values_list("sender__name", "uid")
    lines = NoticeLine.objects.filter(player__in=ids).values_list("notice__sender__name", "notice__topic", "figures")
    data["other_schools"] = {
        "known_as": [{"to": sender, "id": str(uid)} for sender, uid in links],
        "cga_number": CgaNumber.objects.filter(player__in=ids).values_list("number", flat=True).first(),
        "notices": [{"from": sender, "topic": topic, "figures": figures} for sender, topic, figures in lines],
    }
