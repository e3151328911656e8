"""Reading facts that name a player who has since been merged into another."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeAlias

from django.db.models import Q, QuerySet

from rankbook.club.book.models import PlayerRow
from rankbook.club.prepared import prepared
from rankbook.model.events import Setup
from rankbook.model.games import Game
from rankbook.model.players import PlayerId

Aliases: TypeAlias = Mapping[PlayerId, PlayerId]


def aliases() -> Aliases:
    """Who each merged duplicate now is."""
    merged = {duplicate: into for duplicate, into in _merges() if into}

    def kept(player: PlayerId) -> PlayerId:
        return kept(merged[player]) if player in merged else player

    return {duplicate: kept(duplicate) for duplicate in merged}


@prepared
def _merges() -> QuerySet[PlayerRow, tuple[PlayerId, PlayerId | None]]:
    return PlayerRow._base_manager.filter(merged_into__gt=0).values_list("id", "merged_into")


def all_ids(player: PlayerId) -> list[PlayerId]:
    """Every id under which facts name this player, their present one first."""
    known = aliases()
    kept = known.get(player, player)
    return [kept, *(duplicate for duplicate in known if known[duplicate] == kept)]


def ids_of(players: Iterable[PlayerId]) -> set[PlayerId]:
    """`all_ids` of several players, in one query."""
    known = aliases()
    kept = {known.get(player, player) for player in players}
    return kept | {duplicate for duplicate, into in known.items() if into in kept}


def played_by(ids: Iterable[object]) -> Q:
    """Picks the games in which one of these had either colour. They are players' ids, or a query of those."""
    return Q(white__in=ids) | Q(black__in=ids)


def renumbered_game(game: Game, ids: Aliases) -> Game:
    return game._replace(white=ids.get(game.white, game.white), black=ids.get(game.black, game.black))


def renumbered_setup(setup: Setup, ids: Aliases) -> Setup:
    def renumbered(players: frozenset[PlayerId]) -> frozenset[PlayerId]:
        return frozenset(ids.get(player, player) for player in players)

    return replace(
        setup,
        apart=tuple(replace(rule, players=renumbered(rule.players)) for rule in setup.apart),
        acceleration=tuple(replace(rule, players=renumbered(rule.players)) for rule in setup.acceleration),
    )
