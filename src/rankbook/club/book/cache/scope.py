"""The part of the book that one list takes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, TypeVar

from django.db.models import QuerySet

from rankbook.club.book.figures import starting_cells
from rankbook.club.book.models import AdjustmentRow, EventRow, GameRow, PlayerRow, RatingList
from rankbook.club.book.models.players import COLUMNS, CONTACT_DETAILS, FIGURES, player_value, start_among
from rankbook.club.book.positions import END, START, PlayOrder, round_of
from rankbook.club.book.records import counted_games, read_events, read_games
from rankbook.club.prepared import prepared
from rankbook.model.events import Event
from rankbook.model.games import EventId, Game, Games, Result
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.rules.system import Adjustment

# A mapping that reads from the database only what an engine asks for.


ValueT = TypeVar("ValueT")


class Lazy(MutableMapping[int, ValueT]):
    """`load` is given the keys that are wanted, or None for all."""

    def __init__(self, load: Callable[[Collection[int] | None], Mapping[int, ValueT]]) -> None:
        self._load = load
        self._complete = False
        self.loaded: dict[int, ValueT] = {}
        self.asked: set[int] = set()

    def fetch(self, keys: Iterable[int]) -> None:
        """Loads these in one go."""
        if wanted := set(keys) - self.asked:
            self.asked |= wanted
            if not self._complete:
                self.loaded.update(self._load(wanted))

    def __getitem__(self, key: int) -> ValueT:
        if key not in self.asked:
            self.fetch((key,))
        return self.loaded[key]

    def __setitem__(self, key: int, value: ValueT) -> None:
        self.asked.add(key)
        self.loaded[key] = value

    def __delitem__(self, key: int) -> None:
        self.fetch((key,))
        del self.loaded[key]

    def __iter__(self) -> Iterator[int]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def _all(self) -> dict[int, ValueT]:
        if not self._complete:
            self._complete = True
            self.loaded.update({key: value for key, value in self._load(None).items() if key not in self.asked})
            self.asked.update(self.loaded)
        return self.loaded


# The part of the book that one list takes.


IN_PLAY = 3_000
"""How many of the latest games may count as those of the rounds in play."""
_FULL_BOARD = 19
_READ_BY_ENGINES = [column for column in COLUMNS.values() if column not in CONTACT_DETAILS and column not in FIGURES]
_PLAYER_CELLS = list(dict.fromkeys(("id", "sport", "name", *_READ_BY_ENGINES)))
ReadT = TypeVar("ReadT")
SharedReads: TypeAlias = dict[tuple[Any, ...], Any]
"""What the lists that take one result have read. No fact changes meanwhile, so each reads it only if it is first."""


class Stretch(NamedTuple):
    """The facts between two positions."""

    games: Games
    """Of every list."""
    adjustments: list[Adjustment]
    end: PlayOrder


@dataclass
class _Membership:
    in_class: bool
    of_sport: bool


class Scope:
    """Reads every player and event at once, or with `lazy` only those that are asked for."""

    def __init__(self, rating_list: RatingList, *, lazy: bool = False, shared: SharedReads | None = None) -> None:
        self.list, self._shared = rating_list, shared
        self._members: dict[PlayerId, _Membership] = {}
        self.players: Mapping[PlayerId, Player] = Lazy(self._players) if lazy else self._players(None)
        self.events: Mapping[EventId, Event] = Lazy(self._events) if lazy else self._events(None)

    def stretch(self, after: PlayOrder, until: PlayOrder, most: int) -> Stretch:
        """The facts after one position and up to another, or as far as `most` games reach."""
        games, end = self._read(_games_between, after, until, most)
        return Stretch(
            games,
            [
                Adjustment(row.player_id, row.date, row.rating, row.rank, row.why)
                for row in _adjustments_between(self.list.id, after, end)
            ],
            end,
        )

    def last_position(self, until: PlayOrder = END) -> PlayOrder:
        """Of the latest fact."""
        lasts = *self._read(_last_game, until), *_last_adjustment(self.list.id, until)
        return max([START, *(position for (position,) in lasts)])

    def before_open_round(self) -> PlayOrder | None:
        """Of the game before the first round that waits for a result, among the latest games. None if none waits."""
        return self._read(_before_open_round)

    def taken(self, games: Games) -> Games:
        """Leaves out, too, games of players or events that came after this scope read them: those have their marks."""
        named = {*games.column("white"), *games.column("black")} - {NOBODY}
        events = set(games.column("event"))
        players_in = {player for player in named if player in self.players and self._members[player].in_class}
        events_in = {event for event in events if event in self.events and self._is_of_sport(self.events[event])}
        if named == players_in and events == events_in and not (self.list.section or self.list.size):
            return games
        return games.take(
            [
                index
                for index, game in enumerate(games)
                if game.event in events_in and players_in.issuperset(game.players) and self._fits(game)
            ]
        )

    def always_lists(self, player: PlayerId) -> bool:
        """Whether a player belongs on the list before they have played in it."""
        if player not in self.players or self.list.section or self.list.size:
            return False
        return self._members[player].in_class and self._members[player].of_sport

    def _is_of_sport(self, event: Event) -> bool:
        return not (self.list.sport and event.sport) or event.sport == self.list.sport

    def _fits(self, game: Game) -> bool:
        event = self.events[game.event]
        if self.list.size and self.list.size != (game.size or event.size or _FULL_BOARD):
            return False
        sections = (name_key(event.entries[player].section) for player in game.players if player in event.entries)
        return not self.list.section or name_key(self.list.section) in sections

    def _players(self, ids: Collection[int] | None) -> dict[PlayerId, Player]:
        players, wanted_class = {}, name_key(self.list.school_class)
        rows, starts = self._read(_player_cells, None if ids is None else frozenset(ids))
        for cells in rows:
            own = starts.get(cells["id"], {})
            self._members[cells["id"]] = _Membership(
                in_class=not wanted_class or name_key(cells["school_class"]) == wanted_class,
                of_sport=not self.list.sport or cells["sport"] in ("", self.list.sport) or self.list.sport in own,
            )
            players[cells["id"]] = player_value(cells | (start_among(own, cells["sport"], self.list.sport) or {}))
        return players

    def _events(self, ids: Collection[int] | None) -> dict[EventId, Event]:
        """No engine reads an event's entries, so they come only where the list asks for a section."""
        return self._read(_events_with if self.list.section else _bare_events, None if ids is None else frozenset(ids))

    def _read(self, reader: Callable[..., ReadT], *arguments: object) -> ReadT:
        if self._shared is None:
            return reader(*arguments)
        if (question := (reader, *arguments)) not in self._shared:
            self._shared[question] = reader(*arguments)
        answer: ReadT = self._shared[question]
        return answer


def _games_between(after: PlayOrder, until: PlayOrder, most: int) -> tuple[Games, PlayOrder]:
    """With the position that they reach."""
    rows = counted_games().filter(position__gt=after, position__lte=until)
    if len(games := read_games(rows[:most])) < most:
        return games, until
    return games, rows.values_list("position", flat=True)[most - 1]


def _before_open_round() -> PlayOrder | None:
    latest = counted_games().reverse().values_list("position", "result")[:IN_PLAY]
    if not (waiting := [position for position, result in latest if result == Result.UNFINISHED]):
        return None
    earlier = counted_games().filter(position__lt=round_of(waiting[-1]))
    return earlier.values_list("position", flat=True).last() or START


def _player_cells(ids: frozenset[int] | None) -> tuple[list[dict[str, Any]], dict[PlayerId, Any]]:
    """With their starts."""
    starts = starting_cells(PlayerRow.objects.filter(merged_into=None).values("id") if ids is None else list(ids))
    rows = _players_with(None if ids is None else list(ids))
    return [dict(zip(_PLAYER_CELLS, row, strict=True)) for row in rows], starts


def _events_with(ids: frozenset[int] | None) -> dict[EventId, Event]:
    return read_events(None if ids is None else list(ids))


def _bare_events(ids: frozenset[int] | None) -> dict[EventId, Event]:
    return {row.id: row.value({}) for row in _event_rows(None if ids is None else list(ids))}


@prepared
def _event_rows(ids: list[int] | None) -> QuerySet[EventRow]:
    return EventRow.objects.all() if ids is None else EventRow.objects.filter(id__in=ids)


@prepared
def _players_with(ids: list[int] | None) -> QuerySet[PlayerRow, tuple[Any, ...]]:
    rows = PlayerRow.objects.filter(merged_into=None)
    rows = rows if ids is None else rows.filter(id__in=ids)
    return rows.values_list(*_PLAYER_CELLS)


@prepared
def _last_game(until: PlayOrder) -> QuerySet[GameRow, tuple[PlayOrder]]:
    return counted_games().filter(position__lte=until).reverse().values_list("position")[:1]


@prepared
def _last_adjustment(rating_list: int, until: PlayOrder) -> QuerySet[AdjustmentRow, tuple[PlayOrder]]:
    rows = AdjustmentRow.objects.filter(rating_list=rating_list, position__lte=until)
    return rows.order_by("-position").values_list("position")[:1]


@prepared
def _adjustments_between(rating_list: int, after: PlayOrder, until: PlayOrder) -> QuerySet[AdjustmentRow]:
    rows = AdjustmentRow.objects.filter(rating_list=rating_list, position__gt=after, position__lte=until)
    return rows.order_by("position")
