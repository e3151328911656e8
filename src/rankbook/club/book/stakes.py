"""What a game would do to two players' ratings, found by playing it on a copy."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, TypedDict, Unpack

from rankbook.club.book.cache.lazy import Lazy
from rankbook.club.book.cache.store import Present, cache_of
from rankbook.club.book.club import the_club
from rankbook.club.book.models import Cache, RatingList
from rankbook.club.book.players import find_player
from rankbook.club.book.positions import day_of
from rankbook.club.database import snapshot
from rankbook.model.events import Event, Sport
from rankbook.model.games import WHITE_SCORE, Game, Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.rules.replay import final_changes
from rankbook.rules.system import Listing, RatingSystem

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
