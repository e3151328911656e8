"""What a change to players would do, found by making it and taking it back."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from rankbook.club.book.cache.replay import Replay, checkpoint_before, system_of
from rankbook.club.book.cache.scope import Scope
from rankbook.club.book.models import PendingReplay, RatingList
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.positions import END, START, PlayOrder
from rankbook.model.bulk import in_bulk
from rankbook.model.players import PlayerId
from rankbook.rules.system import Listing

SeenT = TypeVar("SeenT")


class ListLines(NamedTuple):
    rating_list: RatingList
    decimals: int
    before: dict[PlayerId, Listing]
    after: dict[PlayerId, Listing]


class Rehearsal(NamedTuple, Generic[SeenT]):
    lists: list[ListLines]
    before: SeenT
    after: SeenT


class _TakeBack(Exception):
    pass


def rehearse(actor: Actor, change: Callable[[], Any], look: Callable[[], SeenT]) -> Rehearsal[SeenT]:
    """Refuses what the change refuses, and writes nothing. `look` is asked before the change and after it."""
    with suppress(_TakeBack), operation(actor) as op, in_bulk():
        every = list(RatingList.objects.all())
        before, seen = [replayed(each, END) for each in every], look()
        change()
        after = [replayed(each, op.stale.of_list(each.id)) for each in every]
        lines = zip(every, (system_of(each).decimals for each in every), before, after, strict=True)
        found = Rehearsal([ListLines(*each) for each in lines], seen, look())
        raise _TakeBack
    return found


def replayed(rating_list: RatingList, changed: PlayOrder | None) -> dict[PlayerId, Listing]:
    """The list as the facts now stand, inside an operation that has changed them from this place on."""
    scope = Scope(rating_list)
    owed = PendingReplay.objects.filter(cache=rating_list.id).values_list("position", flat=True)
    earliest = min([END if changed is None else changed, *owed]) if system_of(rating_list).exact else START
    replay = Replay.resumed(scope, checkpoint_before(rating_list, earliest))
    replay.play_until(scope.last_position())
    met = {*replay.system.states, *replay.system.pending().states}
    listed = [player for player in scope.players if player in met or scope.always_lists(player)]
    return {line.player: line for line in replay.system.listings(listed)}
