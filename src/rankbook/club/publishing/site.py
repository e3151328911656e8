"""The owner's choice of what is public, and where."""

import re
from collections.abc import Collection
from typing import TypedDict, Unpack
from urllib.parse import urlsplit

from django.db.models import QuerySet

from rankbook.club.book.fields import revise
from rankbook.club.book.models import RatingList
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.book.players import find_player
from rankbook.club.publishing.models import LONGEST_ADDRESS, FamilyLink, PublicList, Site, Unlisted
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal

FAMILY_PAGE = "family.html"
"""Within the public pages. It is in the links that families hold, so it can never change."""


def the_site() -> Site:
    return Site.objects.first() or Site()


def public_lists() -> QuerySet[RatingList]:
    return RatingList.objects.filter(public__isnull=False)


class SiteChanges(TypedDict, total=False):
    address: str
    titles: bool
    events: bool
    players: bool
    verification: bool
    under_way: bool
    ladders: bool
    seasons: bool
    families: bool


def edit_site(actor: Actor, *, lists: Collection[int] | None = None, **changes: Unpack[SiteChanges]) -> Site:
    """`lists` are the ids of all that are to be public."""
    with operation(actor) as op:
        site = the_site()
        if "address" in changes:
            changes["address"] = tidy_address(changes["address"])
        revision = revise(site, changes)
        if site.families and not site.address:
            raise Refusal(Reason("publishing.families_need_address"))
        before = sorted(public_lists().values_list("id", flat=True))
        if lists is not None and (after := sorted(set(lists))) != before:
            revision.before["lists"], revision.after["lists"] = before, after
            PublicList.objects.all().delete()
            PublicList.objects.bulk_create(PublicList(rating_list=find(RatingList, id)) for id in after)
        if revision.after:
            site.save()
            op.log(Reason("publishing.site_edited"), revision=revision)
        return site


def tidy_address(typed: str) -> str:
    """The folder's address, however it was copied: with or without https://, a last slash or index.html."""
    if not (address := typed.strip()):
        return ""
    address = (address if "://" in address else f"https://{address}").removesuffix("index.html").rstrip("/") + "/"
    try:
        parts = urlsplit(address)
        is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not address.isprintable() or re.search(r"[\s?#@\"'<>\\]", address):
        raise Refusal(Reason("publishing.address_wrong"))
    if len(address.encode()) > LONGEST_ADDRESS:
        raise Refusal(Reason("publishing.address_long", most=LONGEST_ADDRESS))
    return address


def verification_path(serial: str) -> str:
    """Within the public pages. It is printed on certificates, so it can never change."""
    return f"verify/{serial}.html"


def family_address(link: FamilyLink, site: Site, server: str = "") -> str:
    """The best link to give a family: the published site's if family pages are on, or else the record book's own.

    `server` is where the record book is reached. Without it there may be no link. This makes no query.
    """
    if site.families:
        return f"{site.address}{FAMILY_PAGE}#{link.secret}"
    return server and f"{server.rstrip('/')}/family/{link.secret}/"


def unlisted_players() -> set[PlayerId]:
    return set(Unlisted.objects.values_list("player", flat=True))


def set_unlisted(actor: Actor, player: PlayerId, unlisted: bool) -> None:
    with operation(actor) as op:
        row = find_player(player)
        if unlisted == (row.id in unlisted_players()):
            return
        if unlisted:
            Unlisted.objects.create(player=row)
        else:
            Unlisted.objects.filter(player=row).delete()
        op.log(Reason("publishing.unlisted" if unlisted else "publishing.listed", player=row.id), row.id)
