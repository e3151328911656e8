"""What a change to players would do, found by making it and taking it back."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from rankbook.club.book.cache.replay import Replay, checkpoint_before, system_of
from rankbook.club.book.cache.scope import Scope, SharedReads
from rankbook.club.book.models import AuditEntry, PendingReplay, RatingList
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.positions import END, START, PlayOrder
from rankbook.club.database import snapshot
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
    """Refuses what the change refuses, and writes nothing. `look` is asked before the change and after it.

    Writers wait only while the change is made and its facts are read. Both replays come after that.
    """
    with in_bulk():
        with snapshot():
            logged, before = _last_logged(), _read_lists(lambda _list: END)
        with suppress(_TakeBack), operation(actor) as op:
            if _last_logged() != logged:  # what somebody else has just done is no effect of this change
                before = _read_lists(lambda _list: END)
            seen = look()
            change()
            after, seen_after = _read_lists(op.stale.of_list), look()
            raise _TakeBack
        lists = [
            ListLines(old.scope.list, old.decimals, old.lines(), new.lines())
            for old, new in zip(before, after, strict=True)
        ]
    return Rehearsal(lists, seen, seen_after)


def replayed(rating_list: RatingList, changed: PlayOrder | None) -> dict[PlayerId, Listing]:
    """The list as the facts now stand, inside an operation that has changed them from this place on."""
    return _ListFacts(Scope(rating_list), changed).lines()


class _ListFacts:
    """All that a list's replay takes, so that it can be played when the book has moved on."""

    def __init__(self, scope: Scope, changed: PlayOrder | None) -> None:
        system = system_of(scope.list)
        owed = PendingReplay.objects.filter(cache=scope.list.id).values_list("position", flat=True)
        earliest = min([END if changed is None else changed, *owed]) if system.exact else START
        self.scope, self.decimals = scope, system.decimals
        self._replay = Replay.resumed(scope, checkpoint_before(scope.list, earliest))
        self._stretches = list(self._replay.stretches(scope.last_position()))

    def lines(self) -> dict[PlayerId, Listing]:
        scope, replay = self.scope, self._replay
        for stretch in self._stretches:
            replay.play(stretch)
        replay.finish()
        met = {*replay.system.states, *replay.system.pending().states}
        listed = [player for player in scope.players if player in met or scope.always_lists(player)]
        return {line.player: line for line in replay.system.listings(listed)}


def _read_lists(changed: Callable[[int], PlayOrder | None]) -> list[_ListFacts]:
    shared: SharedReads = {}
    return [_ListFacts(Scope(each, shared=shared), changed(each.id)) for each in RatingList.objects.all()]


def _last_logged() -> int | None:
    return AuditEntry.objects.order_by("id").values_list("id", flat=True).last()
