"""One list a month. An event uses the list of its first day, and is rated in the month in which it ends."""

from dataclasses import dataclass, field, replace
from datetime import date

from rankbook.model.events import Sport
from rankbook.model.games import Game, Games
from rankbook.model.numbers import round_half_away
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Note, Reason, sentences, some
from rankbook.rules.fide.month import Encounter, FideStanding, Month, close_month, month_of
from rankbook.rules.fide.settings import FideSettings
from rankbook.rules.system import (
    Adjustment,
    Change,
    Listing,
    RatingSystem,
    Settlement,
    never_rated,
    outcome,
    rated_span,
)

_THINNEST_MONTH = 20
"""Fewer games a month do not repay calling numpy."""


@dataclass(slots=True)
class OpenMonths:
    months: dict[int, dict[PlayerId, Month]] = field(default_factory=dict)


class Fide(RatingSystem[FideSettings, FideStanding]):
    settings_type = FideSettings
    standing_type = FideStanding
    period_type = OpenMonths
    sport = Sport.CHESS
    period: OpenMonths | None

    def enter(self, player: PlayerId, game: Game | None) -> FideStanding:
        row = self.players[player]
        highest = round_half_away(max(row.rating or 0, row.peak or 0))
        if row.rating is None or row.rating < self.settings.floor:
            return FideStanding(None, highest, last_played=row.last_played)
        experience = self.settings.k.assumed_games if row.games is None else row.games
        return FideStanding(round_half_away(row.rating), highest, experience, last_played=row.last_played)

    def expected(self, game: Game) -> float:
        listed, _ = self._months(game)
        white, black = (self.peek(player).rating_in(listed) for player in game.players)
        if white is None or black is None:
            return 0.5
        return Encounter(white, black, 0, game.event, game.date).expected(self.settings, white) / 100

    def play(self, game: Game) -> None:
        self.advance(game.date)
        if reason := never_rated(game):
            return self.skip(game, reason)
        listed, rated_in = self._months(game)
        white, black = (self.standing(player).rating_in(listed) for player in game.players)
        for player, own, opponent in ((game.white, white, black), (game.black, black, white)):
            if self.is_history(player, game):
                self.skip_history(player, game)
            elif opponent is None:
                self.skip(game, Reason("fide.unrated_opponent"), (player,))
            else:
                encounter = Encounter(own, opponent, int(100 * game.points(player)), game.event, game.date)
                self._count(player, game, rated_in, encounter)
        return None

    def play_bulk(self, games: Games) -> None:
        """A new replay closes its months for all players at once. `play` takes the games of those that stay open."""
        from rankbook.rules.bulk import GameArrays, numbers, rated_games
        from rankbook.rules.fide.lists import Lists

        arrays, terms, today = GameArrays(rated_games(games)), ("event", "date"), games[-1].date
        if self.states or len(arrays) < _THINNEST_MONTH * (month_of(today) - month_of(games[0].date) + 1):
            return self.play_each(games)
        listed, rated_in = numbers(arrays.games, terms, self._months, "2i").T
        is_closed = rated_in < month_of(today)
        places = [place for place, _ in arrays.first_seats()]
        standings = {place: self.standing(arrays.players[place]) for place in places}
        lists = Lists(self.settings, arrays, standings, [self.players[arrays.players[p]].birth_year for p in places])
        lists.close(is_closed.nonzero()[0], listed, rated_in)
        last_days = lists.write_back()
        self.play_each(arrays.games.take((~is_closed).nonzero()[0].tolist()))
        for place, day in last_days.items():
            own = standings[place]
            own.last_played = max(day, own.last_played or day)
        return None

    def advance(self, day: date) -> None:
        if self.period and (over := [month for month in self.period.months if month < month_of(day)]):
            self.accept(self._settlement(over))
            self.period.months = {month: games for month, games in self.period.months.items() if month not in over}

    def pending(self) -> Settlement[FideStanding]:
        return self._settlement(list(self.period.months) if self.period else [])

    def describe(self, player: PlayerId, standing: FideStanding) -> Listing:
        return Listing(
            player, standing.rating, standing.games, standing.rating is None, last_played=standing.last_played
        )

    def adjusted(self, standing: FideStanding, adjustment: Adjustment) -> FideStanding:
        if adjustment.rating is None:
            return replace(standing)
        rating = round_half_away(adjustment.rating)
        return replace(standing, rating=rating, highest=max(rating, standing.highest), earlier=(), pool=())

    def goals(self, player: PlayerId, standing: FideStanding) -> list[Reason]:
        to_play = self.settings.first_rating.games - len(standing.pool)
        return [Reason("fide.goal", count=max(to_play, 1))] if standing.rating is None else []

    def is_active(self, listing: Listing, today: date) -> bool:
        return listing.played_within(self.settings.live_days, today)

    def notes(self) -> list[Note]:
        rows, floor = self.players.values(), self.settings.floor
        low = [row.name for row in rows if row.rating and row.rating < floor]
        found = [Reason("fide.low_ratings", names=some(low), floor=floor)] if low else []
        if all((row.rating or 0) < floor for row in rows):
            found.append(Reason("fide.nobody_rated"))
        return [Note(reason) for reason in found]

    def _months(self, game: Game) -> tuple[int, int]:
        """The month whose list the game uses, and the month in which it is rated."""
        first, last = rated_span(self.events.get(game.event), game, self.settings.longest_event_days)
        return month_of(first), month_of(last)

    def _count(self, player: PlayerId, game: Game, month: int, encounter: Encounter) -> None:
        self.period = self.period or OpenMonths()
        so_far, own = self.period.months.setdefault(month, {}).setdefault(player, Month(game)), self.states[player]
        so_far.encounters.append(encounter)
        so_far.last_game = game
        own.games, own.last_played = own.games + 1, game.date
        if player in self.watched:
            why = sentences(self._game_reason(encounter), Reason("fide.waits"))
            self.changes.append(Change(player, game.date, game, own.rating, own.rating, why))

    def _game_reason(self, encounter: Encounter) -> Reason:
        result, opponent = outcome(encounter.score / 100), encounter.opponent
        if encounter.own is None:
            return Reason("fide.unrated_game", outcome=result, opponent=opponent)
        expected = encounter.expected(self.settings, encounter.own)
        surplus = (encounter.score - expected) / 100
        return Reason("fide.game", outcome=result, opponent=opponent, expected=expected / 100, surplus=surplus)

    def _settlement(self, months: list[int]) -> Settlement[FideStanding]:
        settlement: Settlement[FideStanding] = Settlement()
        for month in sorted(months):
            for player, games in self.period.months[month].items() if self.period else ():
                own, born = settlement.states.get(player) or self.states[player], self.players[player].birth_year
                settlement.states[player], why = close_month(self.settings, own, month, games.encounters, born)
                if player in self.watched:
                    why, after = (
                        sentences(self._game_reason(games.encounters[-1]), why),
                        settlement.states[player].rating,
                    )
                    settlement.changes.append(
                        Change(player, games.last_game.date, games.last_game, own.rating, after, why)
                    )
        return settlement
