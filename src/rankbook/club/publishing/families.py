"""A family's link: who it shows, and making, replacing and withdrawing it."""

import secrets
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q

from rankbook.club.book.households import children_of
from rankbook.club.book.models import AuditEntry, Household, PlayerRow
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.book.players import living_player, present_players
from rankbook.club.publishing.models import FamilyLink
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason

_SECRET_BYTES = 18
_AT_ONCE = 250


class Family(NamedTuple):
    children: list[PlayerRow]
    links: list[FamilyLink]
    """Newest first. There are several only where two households with links have become one."""


def household_key(player: PlayerRow) -> int:
    """Equal for the children of one household. A child with none is a household of one."""
    return player.household_row_id or -player.id


def families(players: Collection[PlayerId] | None = None) -> list[Family]:
    """All of them; or those of these players, each with the brothers and sisters too."""
    found: dict[int, Family] = defaultdict(lambda: Family([], []))
    children, links = present_players(), FamilyLink.objects.order_by("-id")
    if players is not None:
        homes = PlayerRow.objects.filter(id__in=players).values("household_row")
        children, links = (
            children.filter(Q(id__in=players) | Q(household_row__in=homes)),
            links.filter(household__in=homes),
        )
    for player in children:
        found[household_key(player)].children.append(player)
    for link in links:
        if link.household_id in found:
            found[link.household_id].links.append(link)
    return list(found.values())


def family_of(player: PlayerId) -> Family:
    row = living_player(player)
    return _family_in(row.household_row_id) if row.household_row_id else Family([row], [])


def family_behind(secret: str) -> Family | None:
    """None, too, once its household has no children left."""
    link = FamilyLink.objects.filter(secret=secret).first()
    return family if link and (family := _family_in(link.household_id)).children else None


def give_link(actor: Actor, player: PlayerId) -> FamilyLink:
    """The family's link, made if they have none."""
    with operation(actor) as op:
        _give_links(op, [kept := living_player(player).id])
        return family_of(kept).links[0]


def withdraw_link(actor: Actor, player: PlayerId) -> None:
    with operation(actor) as op:
        if FamilyLink.objects.filter(id__in=[link.id for link in family_of(player).links]).delete()[0]:
            op.log(Reason("publishing.link_withdrawn", player=player))


def replace_link(actor: Actor, player: PlayerId) -> FamilyLink:
    with operation(actor):
        withdraw_link(actor, player)
        return give_link(actor, player)


def give_missing_links(actor: Actor, players: Collection[PlayerId] | None = None) -> None:
    """To every family, or to those of these players. A few at a time, so that results are recorded in between."""
    lacking = [family.children[0].id for family in families(players) if not family.links]
    for first in range(0, len(lacking), _AT_ONCE):
        with operation(actor) as op:
            _give_links(op, lacking[first : first + _AT_ONCE])


def _give_links(op: Operation, players: list[PlayerId]) -> None:
    children = [family.children[0] for family in families(players) if not family.links]
    alone = [child for child in children if child.household_row_id is None]
    for child, home in zip(alone, Household.objects.bulk_create(Household() for _ in alone), strict=True):
        child.household_row = home
    PlayerRow.objects.bulk_update(alone, ["household_row"])
    FamilyLink.objects.bulk_create(
        FamilyLink(household_id=household_key(child), secret=secrets.token_urlsafe(_SECRET_BYTES)) for child in children
    )
    AuditEntry.objects.bulk_create(op.entry(Reason("publishing.link_made", player=child.id)) for child in children)


def _family_in(household: int) -> Family:
    return Family(list(children_of(household)), list(FamilyLink.objects.filter(household=household).order_by("-id")))
