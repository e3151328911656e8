"""A family's link: who it shows, and making, replacing and withdrawing it."""

import secrets
from collections import defaultdict
from typing import NamedTuple

from rankbook.club.book.households import children_of, household_of
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import living_player, present_players
from rankbook.club.publishing.models import FamilyLink
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason

_SECRET_BYTES = 18


class Family(NamedTuple):
    children: list[PlayerRow]
    links: list[FamilyLink]
    """Newest first. There are several only where two households with links have become one."""


def household_key(player: PlayerRow) -> int:
    """Equal for the children of one household. A child with none is a household of one."""
    return player.household_row_id or -player.id


def families() -> list[Family]:
    found: dict[int, Family] = defaultdict(lambda: Family([], []))
    for player in present_players():
        found[household_key(player)].children.append(player)
    for link in FamilyLink.objects.order_by("-id"):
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
        if (family := family_of(player)).links:
            return family.links[0]
        op.log(Reason("publishing.link_made", player=player))
        return FamilyLink.objects.create(
            household=household_of(family.children[0]), secret=secrets.token_urlsafe(_SECRET_BYTES)
        )


def withdraw_link(actor: Actor, player: PlayerId) -> None:
    with operation(actor) as op:
        if FamilyLink.objects.filter(id__in=[link.id for link in family_of(player).links]).delete()[0]:
            op.log(Reason("publishing.link_withdrawn", player=player))


def replace_link(actor: Actor, player: PlayerId) -> FamilyLink:
    with operation(actor):
        withdraw_link(actor, player)
        return give_link(actor, player)


def give_missing_links(actor: Actor) -> None:
    with operation(actor):
        for family in families():
            if not family.links:
                give_link(actor, family.children[0].id)


def _family_in(household: int) -> Family:
    return Family(list(children_of(household)), list(FamilyLink.objects.filter(household=household).order_by("-id")))
