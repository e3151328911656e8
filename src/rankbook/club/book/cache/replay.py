"""One list's engine, taken through its games, its adjustments and the editions of its rulebook."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from datetime import date
from typing import Any

from django.db.models import QuerySet

from rankbook.club.book.cache.packing import Packed, pack
from rankbook.club.book.cache.scope import Scope, Stretch
from rankbook.club.book.models import Checkpoint, Edition, RatingList
from rankbook.club.book.positions import START, PlayOrder, day_of
from rankbook.club.prepared import prepared
from rankbook.model.games import WHITE_SCORE, Games
from rankbook.model.players import PlayerId
from rankbook.model.record import Record
from rankbook.rules import checkpoints
from rankbook.rules.elo import Elo, exchange_points
from rankbook.rules.system import Change, RatingSystem, never_rated

# Packs plain Elo's changes without making their reasons. `verify` plays game by game, and holds the two equal.


def play_and_pack(system: Elo, games: Games, history: defaultdict[PlayerId, list[Packed]]) -> None:
    """What `play_all` and then `pack` do, for a system that watches everybody and has no changes waiting."""
    k, working = system.settings.k, list[tuple[float, float, float, float]]()
    plain = {id: own for id, own in system.states.items() if id in system.players and not system.players[id].as_of}
    unrated = games.distinct(("result", "kind"), never_rated)
    rows = zip(*map(games.column, ("id", "white", "black", "result", "date")), unrated, strict=True)
    for row, (id, white, black, result, played, is_unrated) in enumerate(rows):
        if is_unrated or white not in plain or black not in plain:
            system.play(game := games[row])
            pack(system.changes, history)
            system.changes.clear()
            for player in game.players:
                if player in system.states and not system.players[player].as_of:
                    plain[player] = system.states[player]
            continue
        one, other, day, score = plain[white], plain[black], played.toordinal(), WHITE_SCORE[result]
        ratings = [one.rating, other.rating]
        exchange_points(system.settings, ratings, ((0, 1, score),), working)
        (one.rating, other.rating), (own, theirs, expected, gain) = ratings, working.pop()
        history[white].append((id, day, own, one.rating, True, (score, theirs, expected, k, gain)))
        history[black].append((id, day, theirs, other.rating, True, (1 - score, own, 1 - expected, k, -gain)))
        one.games += 1
        other.games += 1
        one.last_played = other.last_played = played


# One list's engine, taken through its games, its adjustments and the editions of its rulebook.


_GAMES_AT_ONCE = 2_000


def blank_system(edition: Edition) -> RatingSystem[Any, Any]:
    """For what an engine says of itself: `exact`, `decimals`, `sport`."""
    return edition.rulebook.rating_system(Record())


def system_of(rating_list: RatingList) -> RatingSystem[Any, Any]:
    """The same for a list, all of whose editions have one engine."""
    return blank_system(rating_list.editions.all()[0])


def checkpoint_before(rating_list: RatingList, position: PlayOrder) -> Checkpoint | None:
    """The latest one that a change at this position leaves standing."""
    shown = Checkpoint.objects.filter(cache=rating_list.id, shown=True, position__lt=position)
    return shown.defer("state").order_by("position").last()


@prepared
def _editions(rating_list: int) -> QuerySet[Edition]:
    return Edition.objects.filter(rating_list=rating_list)


class Replay:
    def __init__(
        self,
        scope: Scope,
        watched: Container[PlayerId] = (),
        position: PlayOrder = START,
        trying: Sequence[Edition] = (),
    ) -> None:
        """`trying` stands in for the list's own editions."""
        self.scope = scope
        self.position = position
        self._watched = watched
        editions = list(trying or _editions(scope.list.id))
        # A fit weighs all of history at once, so it has only one set of rules: the latest.
        self._coming = editions if blank_system(editions[0]).exact else editions[-1:]
        while len(self._coming) > 1 and self._coming[1].start <= day_of(position):
            del self._coming[0]
        self.system = self._next_system()

    @staticmethod
    def resumed(scope: Scope, checkpoint: Checkpoint | None, watched: Container[PlayerId] = ()) -> "Replay":
        if checkpoint is None or checkpoint.position == START:
            return Replay(scope, watched)
        replay = Replay(scope, watched, checkpoint.position)
        checkpoints.restore(replay.system, json.loads(checkpoint.state))
        return replay

    def changes_rules_by(self, position: PlayOrder) -> bool:
        return bool(self._coming) and self._coming[0].start <= day_of(position)

    def play(self, stretch: Stretch, history: defaultdict[PlayerId, list[Packed]] | None = None) -> None:
        """Where everybody is watched, changes may go straight into `history`. `take_changes` has the later ones."""
        games, done = self.scope.taken(stretch.games), 0
        days = games.column("date")
        starts = {edition.start for edition in self._coming if edition.start <= day_of(stretch.end)}
        for day in sorted(starts | {adjustment.date for adjustment in stretch.adjustments}):
            before = bisect_left(days, day)
            self._play(games.take(slice(done, before)), history)
            done = before
            self.turn_to(day)
            for adjustment in stretch.adjustments:
                if adjustment.date == day and adjustment.player in self.scope.players:
                    self.system.adjust(adjustment)
        self._play(games.take(slice(done, None)) if done else games, history)
        self.position = stretch.end

    def play_until(self, position: PlayOrder) -> None:
        for stretch in self.stretches(position):
            self.play(stretch)
        self.finish()

    def stretches(self, until: PlayOrder, most: int = _GAMES_AT_ONCE) -> Iterator[Stretch]:
        """The facts still to play, a few games at a time. A fit is given them all at once."""
        after = self.position
        while after < until:
            stretch = self.scope.stretch(after, until, min(most, _GAMES_AT_ONCE) if self.system.exact else 2**31)
            yield stretch
            after = stretch.end

    def finish(self) -> None:
        if not self.system.exact:
            self.system.settle()

    def turn_to(self, day: date) -> None:
        """Brings in the editions that start by this day. Each takes over the states as the last one left them."""
        while self._coming and self._coming[0].start <= day:
            old = self.system
            old.settle()
            self.system = self._next_system()
            self.system.states, self.system.changes = old.states, old.changes

    def take_changes(self) -> list[Change]:
        changes, self.system.changes = self.system.changes, []
        return changes

    def _play(self, games: Games, history: defaultdict[PlayerId, list[Packed]] | None) -> None:
        if games and history is not None and isinstance(self.system, Elo):
            pack(self.take_changes(), history)
            play_and_pack(self.system, games, history)
        elif games:
            self.system.play_all(games)

    def _next_system(self) -> RatingSystem[Any, Any]:
        record = Record(self.scope.players, self.scope.events)  # type: ignore[arg-type]  # engines only read them
        return self._coming.pop(0).rulebook.rating_system(record, self._watched)
