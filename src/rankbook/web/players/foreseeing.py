"""What a change to a player would do to ratings and certificates, for the page that asks before it is made."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rankbook.club.awards.effects import CertificateEffect, certificate_effects
from rankbook.club.awards.judging import verdicts_of
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.operation import Actor
from rankbook.club.book.preview import ListEffect, list_effect
from rankbook.club.book.rehearsal import ListLines, rehearse


class Effects(NamedTuple):
    lines: list[ListLines]
    lists: list[ListEffect]
    """Only those that change."""
    certificates: list[CertificateEffect]


def foresee(actor: Actor, change: Callable[[], object], player: PlayerRow, twin: PlayerRow | None = None) -> Effects:
    """What a `twin` has earned is compared as the player's own."""
    ids = [row.id for row in (player, twin) if row]
    lines, before, after = rehearse(
        actor, change, lambda: [replace(each, player=player.id) for each in verdicts_of(ids)]
    )
    lists = (
        list_effect(rating_list, decimals, ((old[id], new[id]) for id in old.keys() & new.keys()))
        for rating_list, decimals, old, new in lines
    )
    return Effects(lines, [each for each in lists if each.players], certificate_effects(before, after))
