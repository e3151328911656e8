"""What a correction, a change to players or a game would do, found before it is made."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, Generic, NamedTuple, TypedDict, TypeVar, Unpack

from rankbook.club.book import positions
from rankbook.club.book.cache.replay import Replay, checkpoint_before, system_of
from rankbook.club.book.cache.scope import Lazy, Scope, SharedReads
from rankbook.club.book.cache.store import Present, cache_of
from rankbook.club.book.club import the_club
from rankbook.club.book.games import GameChanges, amend
from rankbook.club.book.models import AuditEntry, Cache, GameRow, PendingReplay, PlayerRow, RatingList
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.book.players import find_player
from rankbook.club.book.positions import END, START, PlayOrder, day_of
from rankbook.club.database import snapshot
from rankbook.model.events import Event, Sport
from rankbook.model.games import WHITE_SCORE, Game, Games, Result, in_bulk
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.rules.replay import final_changes
from rankbook.rules.system import Listing, RatingSystem

# What a correction would change, before it is made.


class RatingEffect(NamedTuple):
    player: PlayerRow
    before: Listing
    after: Listing

    @property
    def change(self) -> float:
        return (self.after.rating or 0) - (self.before.rating or 0)

    @property
    def touches_awards(self) -> bool:
        """Whether a title, a norm or a rank is won or lost."""
        return _awards(self.before) != _awards(self.after)


class ListEffect(NamedTuple):
    rating_list: RatingList
    decimals: int
    players: list[RatingEffect]
    """Those whose line would read differently: awards first, then the largest moves."""


@dataclass(frozen=True)
class Preview:
    lists: list[ListEffect]
    """Only those that change."""
    game: GameRow
    """As it would be. It is not saved."""


def preview_correction(game: int, **changes: Unpack[GameChanges]) -> Preview:
    """Takes what `correct_game` takes, and refuses what it refuses; `void=True` for voiding. Nothing is written."""
    with snapshot(), in_bulk():
        row = find(GameRow, game)
        old_position = row.position
        amend(row, changes)
        swap = _Swap(row, min(old_position, row.position))
        effects = (_list_effect(rating_list, swap) for rating_list in RatingList.objects.all())
        return Preview([effect for effect in effects if effect.players], row)


class _Swap:
    def __init__(self, row: GameRow, earliest: PlayOrder) -> None:
        self.row, self.earliest = row, earliest
        self.game = row.value()

    def within(self, games: Games, after: PlayOrder, end: PlayOrder) -> Games:
        """The games between two positions, as they would be."""
        arrives = not self.row.void and after < self.row.position <= end
        if not arrives and self.row.id not in games.column("id"):
            return games
        kept = games.take([index for index, id in enumerate(games.column("id")) if id != self.row.id])
        if not arrives:
            return kept
        cut = bisect_left(range(len(kept)), self.row.position, key=lambda index: _position(kept[index]))
        swapped = kept.take(slice(cut))
        swapped.append(self.game)
        swapped.extend(kept.take(slice(cut, None)))
        return swapped


def _position(game: Game) -> PlayOrder:
    return positions.within(positions.of_round(game.date, game.time, game.event, game.round), game.id or 0)


def _list_effect(rating_list: RatingList, swap: _Swap) -> ListEffect:
    scope = Scope(rating_list)
    owed = PendingReplay.objects.filter(cache=rating_list.id).values_list("position", flat=True)
    checkpoint = checkpoint_before(rating_list, min([swap.earliest, *owed]))
    old, new = Replay.resumed(scope, checkpoint), Replay.resumed(scope, checkpoint)
    for stretch in old.stretches(max(scope.last_position(), swap.row.position)):
        new.play(stretch._replace(games=swap.within(stretch.games, old.position, stretch.end)))
        old.play(stretch)
    old.finish()
    new.finish()
    pairs = zip(old.system.listings(scope.players), new.system.listings(scope.players), strict=True)
    return list_effect(rating_list, old.system.decimals, pairs)


def list_effect(rating_list: RatingList, decimals: int, pairs: Iterable[tuple[Listing, Listing]]) -> ListEffect:
    """Given each player's line as it is, and as it would be. Erased players are left out."""
    moved = [(before, after) for before, after in pairs if _shown(before, decimals) != _shown(after, decimals)]
    rows = PlayerRow.objects.filter(erased=False).in_bulk([before.player for before, _ in moved])
    players = [RatingEffect(rows[before.player], before, after) for before, after in moved if before.player in rows]
    players.sort(key=lambda effect: (not effect.touches_awards, -abs(effect.change), effect.player.key))
    return ListEffect(rating_list, decimals, players)


def _shown(listing: Listing, decimals: int) -> object:
    return listing.rating and round(listing.rating, decimals), listing.provisional, _awards(listing)


def _awards(listing: Listing) -> object:
    return listing.rank, listing.titles, [(norm.title, norm.event) for norm in listing.norms or ()]


# What a change to players would do, found by making it and taking it back.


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


# What a game would do to two players' ratings, found by playing it on a copy.


_IMAGINED_EVENT = 0


class Stake(NamedTuple):
    before: Listing
    after: Listing
    reason: Reason | None


@dataclass(frozen=True)
class Stakes:
    expected: float
    """White's expected score."""
    outcomes: dict[Result, tuple[Stake, Stake]]
    """White's and Black's, for a win, a draw and a loss."""

    def by_player(self) -> tuple[tuple[Stake, Stake, Stake], tuple[Stake, Stake, Stake]]:
        """White's own win, draw and loss, and then Black's."""
        won, drawn, lost = (self.outcomes[result] for result in (Result.WHITE_WINS, Result.DRAW, Result.BLACK_WINS))
        return (won[0], drawn[0], lost[0]), (lost[1], drawn[1], won[1])


class Conditions(TypedDict, total=False):
    handicap: int | None
    komi: float | None
    size: int | None
    time_control: str


def stakes(rating_list: RatingList, white: PlayerId, black: PlayerId, **conditions: Unpack[Conditions]) -> Stakes:
    """Of a game played today."""
    with snapshot():
        first, second = find_player(white), find_player(black)
        if first.id == second.id:
            raise Refusal(Reason("file.self_play", name=first.name))
        cache = cache_of(rating_list.id)
        day, outcomes = max(the_club().today(), day_of(cache.position)), {}
        for result in WHITE_SCORE:
            game = Game(first.id, second.id, result, day, event=_IMAGINED_EVENT, size=rating_list.size)
            game = game._replace(**conditions)
            system = _engine_on(day, cache, game.players, watched=game.players)
            before, expected = system.listings(game.players), system.expected(game)
            system.play(game)
            changes = final_changes([*system.changes, *system.pending().changes])
            reasons = {change.player: change.reason for change in changes if change.game is game}
            ours, theirs = (
                Stake(old, new, reasons.get(old.player))
                for old, new in zip(before, system.listings(game.players), strict=True)
            )
            outcomes[result] = (ours, theirs)
        return Stakes(expected, outcomes)


def stakes_of_wins(rating_list: RatingList, games: Sequence[Game]) -> dict[PlayerId, Stake]:
    """What winning their game today would do for each player, without reasons. Nobody may have two of the games."""
    with snapshot():
        cache, found = cache_of(rating_list.id), dict[PlayerId, Stake]()
        day, players = max(the_club().today(), day_of(cache.position)), [it for game in games for it in game.players]
        for side, result in enumerate((Result.WHITE_WINS, Result.BLACK_WINS)):
            system, winners = _engine_on(day, cache, players), [game.players[side] for game in games]
            before = system.listings(winners)
            for game in games:
                imagined = Game(game.white, game.black, result, day, event=_IMAGINED_EVENT, size=rating_list.size)
                system.play(imagined._replace(handicap=game.handicap, komi=game.komi, time_control=game.time_control))
            after = system.listings(winners)
            found |= {old.player: Stake(old, new, None) for old, new in zip(before, after, strict=True)}
        return found


def _engine_on(
    day: date, cache: Cache, players: Collection[PlayerId], watched: Collection[PlayerId] = ()
) -> RatingSystem[Any, Any]:
    present, sport = Present(cache, watched), cache.rating_list.sport
    present.fetch(players)
    if isinstance(events := present.scope.events, Lazy):
        events[_IMAGINED_EVENT] = Event("", Sport(sport) if sport else None)
    present.replay.turn_to(day)
    present.replay.system.advance(day)
    return present.replay.system
