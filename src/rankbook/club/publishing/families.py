"""A family's link: who it shows, and making, replacing and withdrawing it."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rankbook.club.book.aliases import aliases
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import find_player, present_players
from rankbook.club.publishing.models import FamilyLink
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal

_SECRET_BYTES = 18


class Family(NamedTuple):
    children: list[PlayerRow]
    links: list[FamilyLink]
    """Newest first. There are several only where children with links were later put in one household."""


def household_key(player: PlayerRow) -> str | PlayerId:
    """Equal for the children of one household. A child with none is a household of one."""
    return name_key(player.household) or player.id


def families() -> list[Family]:
    return _with_links(present_players())


def family_of(player: PlayerId) -> Family:
    row = find_player(player)
    if row.erased:
        raise Refusal(Reason("book.player_erased"))
    housed = present_players().exclude(household="") if name_key(row.household) else [row]
    return _with_links(child for child in housed if household_key(child) == household_key(row))[0]


def family_behind(secret: str) -> Family | None:
    link = FamilyLink.objects.filter(secret=secret).first()
    return family_of(link.player_id) if link else None


def give_link(actor: Actor, player: PlayerId) -> FamilyLink:
    """The family's link, made if they have none."""
    with operation(actor) as op:
        if (family := family_of(player)).links:
            return family.links[0]
        op.log(Reason("publishing.link_made", player=player))
        return FamilyLink.objects.create(player=find_player(player), secret=secrets.token_urlsafe(_SECRET_BYTES))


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


def _with_links(players: Iterable[PlayerRow]) -> list[Family]:
    found: dict[str | PlayerId, Family] = defaultdict(lambda: Family([], []))
    homes, known = {}, aliases()
    for player in players:
        homes[player.id] = found[household_key(player)]
        homes[player.id].children.append(player)
    for link in FamilyLink.objects.order_by("-id"):
        if home := homes.get(known.get(link.player_id, link.player_id)):
            home.links.append(link)
    return list(found.values())
