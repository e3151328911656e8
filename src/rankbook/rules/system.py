"""The one interface of every rating system: games go in, and ratings, predictions and reasons come out."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from operator import getitem
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from rankbook.model.events import Event, Sport
from rankbook.model.games import FORFEITS, UNDATED, UNPAIRED, EventId, Game, Games, Kind, Result
from rankbook.model.numbers import round_half_away
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Reason

# What a settings dataclass can say about its values, for the rulebook reader to check.
#
# A field's type may be bool, int, float, str, a Literal, a Rank, a date or time, another such dataclass, a tuple or
# dict of those, or optional. `Annotated` adds bounds. A rule across fields goes in `__post_init__`, and raises
# `BadSetting`.


@dataclass(frozen=True)
class Bounds:
    least: float | None = None
    most: float | None = None
    above: float | None = None


POSITIVE = Bounds(above=0)
NOT_NEGATIVE = Bounds(least=0)
FRACTION = Bounds(least=0, most=1)


class BadSetting(Exception):
    """The value of `key`, within the dataclass being made, does not fit the others."""

    def __init__(self, key: str, reason: Reason) -> None:
        super().__init__(key, reason)
        self.key = key
        self.reason = reason


class Change(NamedTuple):
    """What one game, or one adjustment, did to one player, and why."""

    player: PlayerId
    date: date
    game: Game | None
    before: float | None
    after: float | None
    reason: Reason
    rated: bool = True
    deviation: float | None = None
    """After the game, in a system that keeps one."""


@dataclass(frozen=True, slots=True)
class Adjustment:
    """A teacher sets a rating or a rank by hand, before the games of that day."""

    player: PlayerId
    date: date
    rating: float | None = None
    rank: Rank | None = None
    why: str = ""


@dataclass(frozen=True, slots=True)
class Norm:
    title: str
    event: EventId
    performance: int
    date: date


@dataclass(frozen=True, slots=True)
class Listing:
    """A player's line on a rating list. What a system does not keep stays None."""

    player: PlayerId
    rating: float | None
    games: int
    """Rated in this replay. Those that the player moved in with are not counted."""
    provisional: bool = False
    rank: Rank | None = None
    deviation: float | None = None
    last_played: date | None = None
    titles: tuple[str, ...] | None = None
    norms: tuple[Norm, ...] | None = None

    def played_within(self, days: int, today: date) -> bool:
        return self.last_played is not None and (today - self.last_played).days <= days


class Maths(NamedTuple):
    """The functions that differ between a float and an array, so that one formula serves a game or a million."""

    exp: Callable[[Any], Any]
    tanh: Callable[[Any], Any]
    sqrt: Callable[[Any], Any]
    larger: Callable[[Any, Any], Any]
    smaller: Callable[[Any, Any], Any]
    power: Callable[[Any, Any], Any]
    log1p: Callable[[Any], Any]
    rounded: Callable[[Any], Any]
    """Halves away from zero."""
    choose: Callable[[Any, Any, Any], Any]
    """The second if the first is true, else the third."""
    look_up: Callable[[Sequence[int], Any], Any]
    count_below: Callable[[Sequence[int], Any], Any]
    """How many cells of an ascending table are smaller."""


def _choose(condition: bool, yes: Any, no: Any) -> Any:
    return yes if condition else no


FLOATS = Maths(
    math.exp, math.tanh, math.sqrt, max, min, math.pow, math.log1p, round_half_away, _choose, getitem, bisect_left
)


class Everybody:
    """As `watched`, asks for the changes of every player."""

    def __contains__(self, player: object) -> bool:
        return True


SettingsT = TypeVar("SettingsT")
StandingT = TypeVar("StandingT")


@dataclass(slots=True)
class Settlement(Generic[StandingT]):
    """What closing the open period (a day, an event, a month) does."""

    states: dict[PlayerId, StandingT] = field(default_factory=dict)
    """New values; those of the engine are not touched."""
    changes: list[Change] = field(default_factory=list)
    """Of watched players. One that has a `game` takes the place of that game's earlier change for the player."""


class RatingSystem(ABC, Generic[SettingsT, StandingT]):
    """A replay in progress. Give it games in play order.

    All that it remembers is in `states` and `period`, which hold dataclasses of plain values, so a checkpoint
    is those two (see `rules.checkpoints`). Reasons are built for `watched` players alone, and gather in `changes`.
    """

    settings_type: ClassVar[type]
    standing_type: ClassVar[type]
    period_type: ClassVar[type | None] = None
    sport: ClassVar[Sport | None] = None
    """The game that the system was made for, if only one."""
    exact: ClassVar[bool] = True
    """False for a fit, whose values after `play` are approximate until `settle`."""
    decimals: ClassVar[int] = 0
    """How many a rating is shown with."""
    fewest_for_numpy: ClassVar[int] = 20_000
    """Fewer games than this do not repay importing it for a fast path."""

    def __init__(
        self,
        settings: SettingsT,
        players: Mapping[PlayerId, Player],
        events: Mapping[EventId, Event],
        watched: Container[PlayerId] = (),
    ) -> None:
        self.settings = settings
        self.players = players
        self.events = events
        self.watched = watched
        self.states: dict[PlayerId, StandingT] = {}
        self.period: Any = None
        """The games that wait for their day, event or month to close: a `period_type`, or None."""
        self.changes: list[Change] = []

    @abstractmethod
    def enter(self, player: PlayerId, game: Game | None) -> StandingT:
        """Where a player starts, given their first game if they have one."""

    @abstractmethod
    def play(self, game: Game) -> None:
        """Applies one game, rated or not. A game past the open period settles that first."""

    @abstractmethod
    def expected(self, game: Game) -> float:
        """White's expected score. It changes nothing, and never looks at the result."""

    @abstractmethod
    def describe(self, player: PlayerId, standing: StandingT) -> Listing:
        """A standing as the list shows it."""

    @abstractmethod
    def adjusted(self, standing: StandingT, adjustment: Adjustment) -> StandingT:
        """A copy with the teacher's figure. An unchanged one if the system has no use for that kind of figure."""

    def check(self, games: Games) -> None:
        """Refuses input that the system cannot rate. `play` never refuses: it leaves such games unrated."""

    def pending(self) -> Settlement[StandingT]:
        """What settling now would do, worked out on copies."""
        return Settlement()

    def advance(self, day: date) -> None:
        """Settles the open period if no game from this day on can belong to it."""

    def goals(self, player: PlayerId, standing: StandingT) -> list[Reason]:
        """What the player's next rank, title or first rating takes."""
        return []

    def is_active(self, listing: Listing, today: date) -> bool | None:
        """Whether the player is on the live list. None if the system keeps none."""
        return None

    def notes(self) -> list[Note]:
        """What the replay so far has had to assume."""
        return []

    def play_all(self, games: Games) -> None:
        """`play` for each game, or faster with the same outcome."""
        if games and len(games) >= self.fewest_for_numpy and self.can_hurry():
            self.play_bulk(games)
        else:
            self.play_each(games)

    def play_bulk(self, games: Games) -> None:
        """Many games, of which no reasons are wanted. It shares its formulas with `play`."""
        self.play_each(games)

    def play_each(self, games: Games) -> None:
        play = self.play
        for game in games:
            play(game)

    def settle(self) -> None:
        """Closes the open period."""
        self.accept(self.pending())
        self.period = None

    def accept(self, settlement: Settlement[StandingT]) -> None:
        self.states.update(settlement.states)
        self.changes += settlement.changes

    def can_hurry(self) -> bool:
        """Whether a fast path may be taken: no reasons are wanted, and nobody has games that are history."""
        return not self.watched and not any(row.as_of for row in self.players.values())

    def adjust(self, adjustment: Adjustment) -> None:
        self.advance(adjustment.date)
        player = adjustment.player
        old = self.peek(player)
        new = self.states[player] = self.adjusted(old, adjustment)
        if player in self.watched:
            before, after = (self.describe(player, standing).rating for standing in (old, new))
            reason = Reason("rating.adjusted", why=adjustment.why)
            self.changes.append(Change(player, adjustment.date, None, before, after, reason, rated=False))

    def standing(self, player: PlayerId, game: Game | None = None) -> StandingT:
        """The player's standing, entering them if they are new."""
        if player not in self.states:
            self.states[player] = self.enter(player, game)
        return self.states[player]

    def peek(self, player: PlayerId, game: Game | None = None) -> StandingT:
        """The same, but a new player is not remembered."""
        return self.states[player] if player in self.states else self.enter(player, game)

    def listings(self, players: Iterable[PlayerId]) -> list[Listing]:
        """These players' lines, as they would be if the open period ended now."""
        settled = self.pending().states
        return [
            self.describe(player, settled[player] if player in settled else self.peek(player)) for player in players
        ]

    def is_history(self, player: PlayerId, game: Game) -> bool:
        """Whether the game is already in the figures that the player moved in with."""
        as_of = self.players[player].as_of
        return as_of is not None and UNDATED < game.date <= as_of

    def skip(self, game: Game, reason: Reason, players: Iterable[PlayerId] | None = None) -> None:
        """Records that a game moved these players (by default both) nowhere."""
        for player in game.players if players is None else players:
            if player in self.watched:
                rating = self.describe(player, self.peek(player, game)).rating
                self.changes.append(Change(player, game.date, game, rating, rating, reason, rated=False))

    def skip_history(self, player: PlayerId, game: Game) -> None:
        self.skip(game, Reason("rating.history", as_of=self.players[player].as_of or UNDATED), (player,))


_NEVER_RATED: Mapping[Result | Kind, Reason] = {
    **dict.fromkeys(UNPAIRED, Reason("rating.bye")),
    Result.ABSENT: Reason("rating.absent"),
    **dict.fromkeys(FORFEITS, Reason("rating.forfeit")),
    Result.UNFINISHED: Reason("rating.unfinished"),
    Kind.FREE: Reason("rating.free"),
    Kind.PAIR: Reason("rating.pair"),
}


def never_rated(game: Game) -> Reason | None:
    """Why no system rates this game: it was not played out, or was a free or a pair game."""
    return _NEVER_RATED.get(game.result) or _NEVER_RATED.get(game.kind)


def rateable(games: Games) -> Games:
    """The games that `never_rated` lets through, found by column."""
    if all(_NEVER_RATED.keys().isdisjoint(set(games.column(name))) for name in ("result", "kind") if games.has(name)):
        return games
    results, kinds = games.column("result"), games.column("kind")
    return games.take(
        [i for i, marks in enumerate(zip(results, kinds, strict=True)) if _NEVER_RATED.keys().isdisjoint(marks)]
    )


def outcome(score: float) -> Reason:
    """The word that starts a game's sentence: Won, Drew or Lost."""
    return Reason("rating.won") if score == 1 else Reason("rating.drew") if score else Reason("rating.lost")


def rated_span(event: Event | None, game: Game, longest_days: int) -> tuple[date, date]:
    """The event's first and last day. A league or a season's sheet is too long to wait for: there, the game's day."""
    if event and event.start and event.end and event.start <= game.date <= event.end:
        return (event.start, event.end) if (event.end - event.start).days < longest_days else (game.date, game.date)
    return game.date, game.date
