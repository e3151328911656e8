"""The ids of merged duplicates, for the few places that remember them: ladders, the log, and ids kept in JSON.

Every other fact was given to the player kept: see `handover`.
"""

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
    return {duplicate: into for duplicate, into in _merged() if into}


@prepared
def _merged() -> QuerySet[PlayerRow, tuple[PlayerId, PlayerId | None]]:
    """The usual manager would join each one's school, class and household."""
    return PlayerRow._base_manager.filter(merged_into__gt=0).values_list("id", "merged_into")


def kept_id(player: PlayerId) -> PlayerId:
    """For an id that comes from outside, and may be a duplicate's or nobody's."""
    return PlayerRow.objects.filter(id=player).values_list("merged_into", flat=True).first() or player


def all_ids(player: PlayerId) -> list[PlayerId]:
    """Every id that this player has had, their present one first."""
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
