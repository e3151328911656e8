"""What a player's erasure and export mean for their family's link."""

from typing import Any

from django.dispatch import receiver

from rankbook.club.book.signals import player_erased, player_exported
from rankbook.club.publishing.families import family_of
from rankbook.club.publishing.models import FamilyLink, Unlisted


@receiver(player_erased)
def _erase(ids: list[int], **_: Any) -> None:
    """A brother or a sister keeps the link."""
    family = family_of(ids[0])
    if all(child.id in ids for child in family.children):
        FamilyLink.objects.filter(id__in=[link.id for link in family.links]).delete()
    Unlisted.objects.filter(player__in=ids).delete()


@receiver(player_exported)
def _export(ids: list[int], data: dict[str, Any], **_: Any) -> None:
    """Without the link itself, as an export is passed on."""
    made = FamilyLink.objects.filter(household__players=ids[0]).values_list("made", flat=True)
    data["family_links_made"] = [time.isoformat() for time in made]
    data["kept_off_public_pages"] = Unlisted.objects.filter(player__in=ids).exists()
