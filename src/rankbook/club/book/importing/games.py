"""Which of a file's games the book already has.

A game is known by its day, round and players, within its event. Events are known by name, or by sharing their games,
because a spreadsheet's event is named after the file, and next week's copy is called "results (2)".
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Q

from rankbook.club.book.aliases import aliases, renumbered_game
from rankbook.club.book.events import is_near
from rankbook.club.book.fields import revise
from rankbook.club.book.models import EventRow, GameRow
from rankbook.club.book.records import read_games
from rankbook.model.games import UNDATED, EventId, Game, Games, Result
from rankbook.model.players import name_key
from rankbook.model.record import Record

_CONVINCING = 5
"""So many games with the same day, round, players and result are no coincidence."""
_MOST_OF_THEM = 0.8
_DETAILS = ("time", "table", "handicap", "komi", "size", "moves", "time_control", "kind", "white_rank", "black_rank")


class ChangedGame(NamedTuple):
    stored: Game
    written: Game
    """As the file now has it, with the book's ids."""

    @property
    def changes(self) -> dict[str, Any]:
        """What `correct_game` would be given. A blank in the file takes nothing away."""
        blanks = None, "", UNDATED, Result.UNFINISHED
        given = [name for name in ("result", "date", *_DETAILS) if getattr(self.written, name) not in blanks]
        sides = ("white", "black") if "result" in given or self.stored.result is Result.UNFINISHED else ()
        cells = {name: getattr(self.written, name) for name in (*sides, *given)}
        return {name: cell for name, cell in cells.items() if cell != getattr(self.stored, name)}

    @property
    def completes(self) -> bool:
        """Whether it gives the result of a game that had none yet, which is news and no correction."""
        return self.stored.result is Result.UNFINISHED and self.written.result is not Result.UNFINISHED


@dataclass
class GameMatches:
    events: dict[EventId, EventId | None] = field(default_factory=dict)
    """For each event of the file, the book's event that it continues."""
    known: set[int] = field(default_factory=set)
    """The places, in the file, of the games that the book has."""
    changed: list[ChangedGame] = field(default_factory=list)
    missing: list[Game] = field(default_factory=list)
    """Imported into these events before, and no longer in the file. They stay."""


def match_games(
    record: Record, games: Games, stems: Collection[str], chosen: Mapping[EventId, EventId | None]
) -> GameMatches:
    """`games` are the record's, with the book's ids for players. `stems` are the files' names, as name keys."""
    matches = GameMatches(dict.fromkeys(record.events))
    shelf = _Shelf(record, games, [event for event in chosen.values() if event])
    if not shelf.events:
        return matches
    written: dict[EventId, dict[int, Game]] = {event: {} for event in record.events}
    for place, game in enumerate(games):
        written[game.event][place] = game
    named = {name_key(event.name) for event in record.events.values()}
    for event, theirs in written.items():
        key = name_key(record.events[event].name)
        if event in chosen:
            related = [picked] if (picked := chosen[event]) in shelf.events and picked else []
        else:
            related = shelf.related(key, list(theirs.values()), named, is_file_name=key in stems)
        if related:
            matches.events[event] = related[0]
            _pair_off(theirs, [game for each in related for game in shelf.unclaimed(each)], shelf, matches)
    for each in dict.fromkeys(filter(None, matches.events.values())):
        if len(left := list(shelf.unclaimed(each))) < len(shelf.games[each]):
            matches.missing += [game for game in left if game.id not in shelf.void]
    return matches


def _meeting(game: Game) -> tuple[Any, ...]:
    return game.date, game.round, *sorted((game.white, game.black))


def _outcome(game: Game) -> tuple[Any, ...]:
    return game.date, game.round, game.white, game.black, game.result


def _seat(game: Game) -> tuple[Any, ...]:
    return game.round, *sorted((game.white, game.black))


def _may_be_one(first: Game, second: Game) -> bool:
    """Two players can meet twice in a day, and then the clock or the game record tells the games apart."""
    pairs = ((first.time, second.time), (first.moves, second.moves))
    return first.round is not None or all(None in pair or pair[0] == pair[1] for pair in pairs)


class _Shelf:
    """The book's games that the file could repeat, each as it was first recorded."""

    def __init__(self, record: Record, games: Games, chosen: Sequence[EventId]) -> None:
        days = games.column("date")
        named = EventRow.objects.filter(
            Q(key__in={name_key(e.name) for e in record.events.values()}) | Q(id__in=chosen)
        )
        nearby = GameRow.objects.filter(date__range=(min(days, default=UNDATED), max(days, default=UNDATED)))
        events = EventRow.objects.filter(Q(id__in=named.values("id")) | Q(id__in=nearby.values("event")))
        self.events = events.in_bulk()
        rows, known = GameRow.objects.filter(event__in=events.values("id")).order_by("position"), aliases()
        self.void = set(rows.filter(void=True).values_list("id", flat=True))
        self.present: dict[int | None, Game] = {}
        """Corrected games as they now are."""
        originals = {}
        for row in rows.filter(original__isnull=False):
            self.present[row.id] = row.value()
            revise(row, row.original or {})
            originals[row.id] = renumbered_game(row.value(), known)
        self.games: dict[EventId, list[Game]] = defaultdict(list)
        self._met_in: dict[tuple[Any, ...], list[EventId]] = defaultdict(list)
        for game in read_games(rows):
            first = originals.get(game.id or 0, game)
            self.games[first.event].append(first)
            self._met_in[_meeting(first)].append(first.event)
        self.claimed: set[int | None] = set()

    def unclaimed(self, event: EventId) -> Iterator[Game]:
        return (game for game in self.games[event] if game.id not in self.claimed)

    def related(self, key: str, games: list[Game], named: Collection[str], *, is_file_name: bool) -> list[EventId]:
        """The events whose games these may repeat or continue, the likeliest first."""
        shared = Counter(event for meeting in set(map(_meeting, games)) for event in set(self._met_in.get(meeting, ())))
        namesakes = [id for id, event in self.events.items() if event.key == key]
        seats = set(map(_seat, games))
        for id in namesakes:  # results for tables that wait, whatever day the file gives them
            waiting = (game for game in self.games[id] if game.result is Result.UNFINISHED and game.round)
            if not shared[id] and any(_seat(game) in seats for game in waiting) and self._is_near(id, games):
                shared[id] = len(games)
        dated = bool(games) and games[0].date != UNDATED
        related = [
            id for id in namesakes if shared[id] >= (1 if dated else max(min(len(games), len(self.games[id])) / 2, 1))
        ]
        related.sort(key=lambda id: -shared[id])
        outcomes = Counter(map(_outcome, games)) if shared.keys() - namesakes else Counter()
        for id, _ in shared.most_common():
            if id in self.events and self.events[id].key not in named:
                stored = len(self.games[id])
                same = (outcomes & Counter(map(_outcome, self.games[id]))).total()
                convincing = same >= max(_CONVINCING, _MOST_OF_THEM * min(stored, len(games)))
                if convincing or (is_file_name and same == stored and (dated or same == len(games))):
                    related.append(id)
        if related or (is_file_name and games):
            return related
        return [id for id in sorted(namesakes, reverse=True) if self._is_continued(id, games)][:1]

    def _is_continued(self, event: EventId, games: list[Game]) -> bool:
        """Further rounds of an event, and not the next edition of a weekly one."""
        seated = {(game.round, player) for game in self.games[event] if game.round for player in game.players}
        if any((game.round, player) in seated for game in games for player in game.players):
            return False
        return self._is_near(event, games)

    def _is_near(self, event: EventId, games: list[Game]) -> bool:
        return not games or games[0].date == UNDATED or is_near(self.events[event], games[0].date, games[-1].date)


def _pair_off(written: dict[int, Game], stored: list[Game], shelf: _Shelf, matches: GameMatches) -> None:
    """First the games that are the same, then those with another result, then those moved to another day."""
    present = [shelf.present[game.id] for game in stored if game.id in shelf.present]
    with_rounds = [game for game in stored if game.round is not None]
    for key, pool in ((_outcome, stored), (_outcome, present), (_meeting, stored), (_seat, with_rounds)):
        waiting: dict[tuple[Any, ...], list[Game]] = defaultdict(list)
        for game in reversed(pool):
            if game.id not in shelf.claimed:
                waiting[key(game)].append(game)
        for place, game in list(written.items()) if waiting else ():
            rivals = waiting.get(key(game), [])
            index = next((i for i in reversed(range(len(rivals))) if _may_be_one(rivals[i], game)), None)
            if index is None:
                continue
            twin = rivals.pop(index)
            shelf.claimed.add(twin.id)
            matches.known.add(place)
            del written[place]
            now = shelf.present.get(twin.id, twin)
            if twin.id not in shelf.void and all(ChangedGame(each, game).changes for each in (twin, now)):
                matches.changed.append(ChangedGame(now, game))
