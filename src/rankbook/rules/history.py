"""A player's changes as they are shown: one for each game."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, Protocol, Self, TypeVar

from rankbook.model.players import PlayerId
from rankbook.rules.system import Change


class _Step(Protocol):
    @property
    def before(self) -> float | None: ...
    @property
    def after(self) -> float | None: ...
    def _replace(self, *, before: Any, after: Any) -> Self: ...


StepT = TypeVar("StepT", bound=_Step)


def one_for_each_game(changes: Iterable[tuple[Hashable, StepT]]) -> list[StepT]:
    """Of one player, each with a key for its game. A settlement's change stands in place of the one that waited.

    What moved nothing between the two, such as a bye later in the month, then stands at the settled rating.
    """
    final: list[StepT] = []
    places: dict[Hashable, int] = {}
    for game, change in changes:
        at = places.setdefault(game, len(final))
        final[at:] = [change, *(_carried(later, change) for later in final[at + 1 :])]
    return final


def _carried(later: StepT, settled: StepT) -> StepT:
    stood_still = later.before == later.after == settled.before
    return later._replace(before=settled.after, after=settled.after) if stood_still else later


def final_changes(changes: Iterable[Change]) -> list[Change]:
    """A replay's changes, player by player. Games are matched by identity, as two equal rows are two games."""
    by_player: defaultdict[PlayerId, list[tuple[int, Change]]] = defaultdict(list)
    for change in changes:
        by_player[change.player].append((id(change.game or change), change))
    return [change for own in by_player.values() for change in one_for_each_game(own)]
