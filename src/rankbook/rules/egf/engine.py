"""Ratings are frozen while an event lasts, and its games' changes are added up at its end."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date

from rankbook.model.events import Sport
from rankbook.model.games import EventId, Game, Games
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Reason, Refusal, sentences, some
from rankbook.rules.egf.settings import EgfSettings
from rankbook.rules.system import (
    FLOATS,
    Adjustment,
    Change,
    Listing,
    RatingSystem,
    Settlement,
    never_rated,
    outcome,
    rated_span,
)

_SMALLEST_SITTING = 6
"""Fewer games at a time do not repay calling numpy."""


@dataclass(slots=True)
class EgfStanding:
    rating: float | None
    declared: int | None = None
    """The level of the highest rank declared so far."""
    games: int = 0
    last_played: date | None = None


@dataclass(slots=True)
class Seat:
    """A player in an event that is still open."""

    frozen: float
    last_game: Game
    change: float = 0
    last_change: float = 0


@dataclass(slots=True)
class OpenEvents:
    ends: dict[EventId, date] = field(default_factory=dict)
    seats: dict[EventId, dict[PlayerId, Seat]] = field(default_factory=dict)

    def is_over(self, event: EventId, game: Game) -> bool:
        """On its last day, an event is over once it has had games and one of its players sits down elsewhere."""
        end, seats = self.ends[event], self.seats[event]
        if end != game.date or event == game.event:
            return end < game.date
        return not seats.keys().isdisjoint(game.players) and any(s.last_game.date == end for s in seats.values())

    def change(self, player: PlayerId) -> float:
        return sum(seats[player].change for seats in self.seats.values() if player in seats)


class Egf(RatingSystem[EgfSettings, EgfStanding]):
    settings_type = EgfSettings
    standing_type = EgfStanding
    period_type = OpenEvents
    sport = Sport.GO
    decimals = 1
    period: OpenEvents | None
    _on_small_boards = 0

    def enter(self, player: PlayerId, game: Game | None) -> EgfStanding:
        row = self.players[player]
        rank = (game.rank(player) if game else None) or row.rank
        rating = self.settings.rating_of(rank) if row.rating is None and rank else row.rating
        declared = row.rank if row.rating is not None and row.rank else rank
        return EgfStanding(rating, declared.level if declared else None, 0, row.last_played)

    def check(self, games: Games) -> None:
        unknown = {number for number, row in self.players.items() if row.rating is None and row.rank is None}
        names = []
        for row, (white, black) in enumerate(zip(games.column("white"), games.column("black"), strict=True)):
            if not unknown:
                break
            if (white in unknown or black in unknown) and not never_rated(game := games[row]):
                names += [self.players[p].name for p in game.players if p in unknown and not game.rank(p)]
                unknown.difference_update(game.players)
        if names:
            raise Refusal(Reason("egf.no_start", names=some(names)))

    def expected(self, game: Game) -> float:
        seats = self.period.seats.get(game.event, {}) if self.period else {}
        white, black = (seats[p].frozen if p in seats else self._opening(p, game)[0].rating for p in game.players)
        return 0.5 if white is None or black is None else self._expected(game, white, black)

    def play(self, game: Game) -> None:
        if reason := never_rated(game):
            return self.skip(game, reason)
        period = self.period = self.period or OpenEvents()
        self._close([event for event in period.ends if period.is_over(event, game)])
        if any(self._opening(player, game)[0].rating is None for player in game.players):
            return self.skip(game, Reason("egf.unranked"))
        period.ends[game.event] = self._end(game)
        seats = period.seats.setdefault(game.event, {})
        resets = {player: self._seat(seats, player, game) for player in game.players if player not in seats}
        self._on_small_boards += _is_small(game)
        white, black = seats[game.white].frozen, seats[game.black].frozen
        expected, weight = self._expected(game, white, black), self._weight(game)
        self._move(game, game.white, seats[game.white], black, expected, weight, resets.get(game.white))
        return self._move(game, game.black, seats[game.black], white, 1 - expected, weight, resets.get(game.black))

    def play_bulk(self, games: Games) -> None:
        """A sitting at a time: the games of one event on one day, in which no rating that they use can move."""
        import numpy as np

        from rankbook.rules.bulk import GameArrays, numbers, rated_games, runs
        from rankbook.rules.egf.sittings import Sittings

        arrays = GameArrays(games := rated_games(games))
        sittings = runs(arrays.day, numbers(games, ["event"], lambda game: game.event, np.int64))
        if self.period or not games or len(games) < _SMALLEST_SITTING * len(sittings):
            return self.play_each(games)
        standings = {place: self.peek(arrays.players[place], games[row]) for place, row in arrays.first_seats()}
        if any(own.rating is None for own in standings.values()):
            return self.play_each(games)
        self.states |= {arrays.players[place]: own for place, own in standings.items()}
        bulk = Sittings(self.settings, arrays, numbers(games, ["event", "time_control"], self._weight, float))
        for place, own in standings.items():
            bulk.enter(place, own.rating, own.declared)

        def declare(place: int, row: int) -> None:
            player = arrays.players[place]
            self.states[player].rating = bulk.rating[place].item()
            own = self.states[player] = self._opening(player, games[row])[0]
            bulk.enter(place, own.rating, own.declared)

        for rows in sittings:
            game = games[rows.start]
            bulk.play(rows, game.event, game.date, self._end(game), declare)
        for place, count, day in arrays.attendance():
            own = self.states[arrays.players[place]]
            own.rating, own.games, own.last_played = bulk.rating[place].item(), own.games + count, day
        self.period = OpenEvents()
        for event, table in bulk.open.items():
            self.period.ends[event] = table.end
            self.period.seats[event] = {
                arrays.players[int(place)]: Seat(frozen, games[int(row)], change, last_change)
                for place, frozen, change, last_change, row in table.seats.T.tolist()
            }
        self._on_small_boards += int(numbers(games, ["size"], _is_small, bool).sum())
        return None

    def skip(self, game: Game, reason: Reason, players: Iterable[PlayerId] | None = None) -> None:
        """Shows the running total, as the rated games around it do."""
        for player in game.players if players is None else players:
            if player in self.watched:
                rating = self.peek(player, game).rating
                rating = None if rating is None else max(self._running(player, rating), self.settings.floor)
                self.changes.append(Change(player, game.date, game, rating, rating, reason, rated=False))

    def notes(self) -> list[Note]:
        return [Note(Reason("egf.small_board", count=self._on_small_boards))] if self._on_small_boards else []

    def advance(self, day: date) -> None:
        self._close([event for event, end in self.period.ends.items() if end < day] if self.period else [])

    def pending(self) -> Settlement[EgfStanding]:
        return self._settlement(list(self.period.ends) if self.period else [])

    def describe(self, player: PlayerId, standing: EgfStanding) -> Listing:
        rating, ranks = standing.rating, self.settings.ranks
        rank = None if rating is None else Rank.at(math.floor((rating - ranks.first_dan) / ranks.per_rank + 0.5))
        return Listing(player, rating, standing.games, rating is None, rank, last_played=standing.last_played)

    def adjusted(self, standing: EgfStanding, adjustment: Adjustment) -> EgfStanding:
        if rank := adjustment.rank:
            standing = replace(standing, rating=self.settings.rating_of(rank), declared=rank.level)
        return replace(standing, rating=standing.rating if adjustment.rating is None else adjustment.rating)

    def _running(self, player: PlayerId, rating: float) -> float:
        """A rating with the changes so far of every open event."""
        return rating + (self.period.change(player) if self.period else 0)

    def _expected(self, game: Game, white: float, black: float) -> float:
        expected: float = self.settings.formula.expected(FLOATS, white, black + self.settings.formula.lift(game))
        return expected

    def _end(self, game: Game) -> date:
        return rated_span(self.events.get(game.event), game, self.settings.longest_event_days)[1]

    def _weight(self, game: Game) -> float:
        event = self.events.get(game.event)
        return self.settings.weight(event.rating_class if event else "", game.time_control)

    def _opening(self, player: PlayerId, game: Game) -> tuple[EgfStanding, Reason | None]:
        """A player's standing as they enter an event with this game, and why if their rating is reset."""
        own, rank, step = self.peek(player, game), game.rank(player), self.settings.ranks.reset_after
        if rank is None or self.is_history(player, game) or (own.declared is not None and rank.level <= own.declared):
            return own, None
        declared, rating = replace(own, declared=rank.level), self.settings.rating_of(rank)
        if own.rating is None:
            return replace(declared, rating=rating), None
        if own.declared is None or not 0 < step <= rank.level - own.declared:
            return declared, None
        return replace(declared, rating=rating), Reason("egf.reset", rank=rank, old=own.rating, rating=rating)

    def _seat(self, seats: dict[PlayerId, Seat], player: PlayerId, game: Game) -> Reason | None:
        self.states[player], reset = self._opening(player, game)
        seats[player] = Seat(self.states[player].rating or 0, game)
        return reset

    def _move(
        self,
        game: Game,
        player: PlayerId,
        seat: Seat,
        opponent: float,
        expected: float,
        weight: float,
        reset: Reason | None,
    ) -> None:
        if self.is_history(player, game):
            return self.skip_history(player, game)
        own, formula, score = self.states[player], self.settings.formula, game.points(player)
        change, con, bonus = formula.change(FLOATS, seat.frozen, score - expected, weight)
        if player in self.watched:
            figures = {"opponent": opponent, "score": score, "expected": expected, "con": con, "bonus": bonus}
            why = sentences(
                reset,
                Reason("egf.game", outcome=outcome(score), change=change, **figures),
                Reason("egf.weighted", weight=weight) if weight != 1 else None,
            )
            before = self._running(player, own.rating or 0)
            self.changes.append(Change(player, game.date, game, before, before + change, why))
        seat.change, seat.last_change, seat.last_game = seat.change + change, change, game
        own.games, own.last_played = own.games + 1, game.date
        return None

    def _close(self, events: list[EventId]) -> None:
        if self.period and events:
            self.accept(self._settlement(events))
            for event in events:
                del self.period.ends[event], self.period.seats[event]

    def _settlement(self, events: list[EventId]) -> Settlement[EgfStanding]:
        settlement: Settlement[EgfStanding] = Settlement()
        floor = self.settings.floor
        for seats in (self.period.seats[event] for event in events if self.period):
            for player, seat in seats.items():
                own = settlement.states.get(player) or self.states[player]
                rating = (own.rating or 0) + seat.change
                settlement.states[player] = replace(own, rating=max(rating, floor))
                if rating < floor and player in self.watched:
                    game, before = seat.last_game, rating - seat.last_change
                    why = Reason("egf.floor", outcome=outcome(game.points(player)), change=seat.change, floor=floor)
                    settlement.changes.append(Change(player, game.date, game, before, floor, why))
        return settlement


def _is_small(game: Game) -> bool:
    return game.size not in (None, 19)
