"""What a correction would change, before it is made."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Unpack

from rankbook.club.book import positions
from rankbook.club.book.cache.replay import Replay, checkpoint_before
from rankbook.club.book.cache.scope import Scope
from rankbook.club.book.games import GameChanges, amend
from rankbook.club.book.models import GameRow, PendingReplay, PlayerRow, RatingList
from rankbook.club.book.operation import find
from rankbook.club.book.positions import PlayOrder
from rankbook.club.database import snapshot
from rankbook.model.bulk import in_bulk
from rankbook.model.games import Game, Games
from rankbook.rules.system import Listing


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
