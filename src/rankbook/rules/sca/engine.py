"""Established students move after every game; new ones get a first rating when their day ends."""

from array import array
from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache

from rankbook.model.events import Event, Sport
from rankbook.model.games import UNDATED, WHITE_SCORE, EventId, Game, Games, Kind, Result
from rankbook.model.numbers import round_half_away
from rankbook.model.players import NOBODY, Player, PlayerId
from rankbook.model.reasons import Note, Reason, sentences, some
from rankbook.rules.elo import elo_reason, expected_score
from rankbook.rules.sca.performance import (
    NormAttempt,
    Scorecard,
    first_rating,
    game_reason,
    is_held,
    next_title,
    norms_scored,
    titles_held,
    trial_reason,
)
from rankbook.rules.sca.settings import ScaSettings
from rankbook.rules.system import Adjustment, Change, Listing, RatingSystem, Settlement, never_rated

_IDLE = timedelta(days=366)


@dataclass(slots=True)
class ScaStanding:
    rating: int
    highest: int | None = None
    """None while the student is new."""
    trial: Scorecard = field(default_factory=Scorecard)
    """Their rated games as a new student."""
    attempts: dict[EventId, NormAttempt] = field(default_factory=dict)
    games: int = 0
    last_played: date | None = None


@dataclass(slots=True)
class SharedTerms:
    """What the games of one event with one result, kind and time control share, worked out once."""

    score: float
    unrated: Reason | None
    large_field: bool = False
    games: int = 0


@dataclass(slots=True)
class OpenDay:
    day: date = UNDATED
    due: dict[PlayerId, Game] = field(default_factory=dict)
    """New students who have played enough for a rating, each with their last game of the day."""
    fields: dict[EventId, tuple[date, set[PlayerId]]] = field(default_factory=dict)
    """The last day and the participants of each event too small for norms, the latest last. It outlasts the day."""
    large: set[EventId] = field(default_factory=set)
    """The other events. It outlasts the day."""
    filled: dict[EventId, set[PlayerId]] = field(default_factory=dict)
    """Events that became large enough today, with their participants."""

    def forget_idle_events(self) -> None:
        """A small event that has had no game for a year is over, so what is remembered does not grow with history."""
        while (oldest := next(iter(self.fields), None)) is not None and self.day - self.fields[oldest][0] > _IDLE:
            del self.fields[oldest]


class Sca(RatingSystem[ScaSettings, ScaStanding]):
    settings_type = ScaSettings
    standing_type = ScaStanding
    period_type = OpenDay
    sport = Sport.CHESS
    period: OpenDay | None

    def __init__(
        self,
        settings: ScaSettings,
        players: Mapping[PlayerId, Player],
        events: Mapping[EventId, Event],
        watched: Container[PlayerId] = (),
    ) -> None:
        super().__init__(settings, players, events, watched)
        self._k = cache(settings.k)
        self._terms = cache(self._read_terms)
        self._levels = {level.casefold(): rating for level, rating in settings.starting.levels.items()}
        self._time_controls: defaultdict[str, list[SharedTerms]] = defaultdict(list)

    def enter(self, player: PlayerId, game: Game | None) -> ScaStanding:
        row, rules = self.players[player], self.settings.starting
        standing = ScaStanding(self._levels.get(row.level.casefold(), rules.rating))
        standing.last_played = row.last_played
        if row.rating is not None and row.rating >= self.settings.established.floor:
            standing.rating = round_half_away(row.rating)
            if rules.sheet_rating_is_established:
                standing.highest = max(standing.rating, round_half_away(row.peak or 0))
        return standing

    def expected(self, game: Game) -> float:
        return expected_score(self.peek(game.white).rating, self.peek(game.black).rating, self.settings.scale)

    def play(self, game: Game) -> None:
        today = self.period
        if today is None or game.date != today.day:
            self.advance(game.date)
            today = self.period = replace(self.period or OpenDay(), day=game.date)
            today.forget_idle_events()
        terms = self._terms(game.result, game.kind, game.time_control, game.event)
        terms.games += 1
        if terms.unrated:
            if not self.settings.norms.participants_need_rated_game:
                self._count_participants(today, game)
            today.due |= {player: game for player in game.players if player in today.due}
            return self.skip(game, terms.unrated)
        large_field = terms.large_field = terms.large_field or self._count_participants(today, game)
        try:
            white, black = self.states[game.white], self.states[game.black]
        except KeyError:
            white, black = self.standing(game.white), self.standing(game.black)
        white_before, expected = white.rating, expected_score(white.rating, black.rating, self.settings.scale)
        self._move(today, game, game.white, white, black.rating, terms.score, expected, large_field)
        self._move(today, game, game.black, black, white_before, 1.0 - terms.score, 1.0 - expected, large_field)
        if today.due and self.settings.newcomers.rated_after == "game":
            self.settle()
        return None

    def play_bulk(self, games: Games) -> None:
        """The commonest game is rated, in a large event, and not the first of its day. `play` takes the rest.

        Only ratings move in the loop. What norms need is filed afterwards, player by player, which is far kinder to
        the processor's cache.
        """
        if self.settings.newcomers.rated_after == "game":
            return self.play_each(games)
        states, scale, take = self.states, self.settings.scale, self._take
        all_terms = games.distinct(
            ("result", "kind", "time_control", "event"),
            lambda g: self._terms(g.result, g.kind, g.time_control, g.event),
        )
        faced, others, today = array("q"), [], None
        rows = zip(*map(games.column, ("white", "black", "date")), all_terms, strict=True)
        for row, (white_id, black_id, day, terms) in enumerate(rows):
            white, black = states.get(white_id), states.get(black_id)
            # Terms that are not rated never have `large_field` set.
            if white is None or black is None or today is None or day != today.day or not terms.large_field:
                self.play(games[row])
                others.append(row)
                today = self.period
                continue
            terms.games += 1
            own, opponent, score = white.rating, black.rating, terms.score
            surplus = score - expected_score(own, opponent, scale)
            faced.append(opponent)
            faced.append(own)
            if take(white, opponent, score, surplus) is None and self._is_due(white):
                today.due[white_id] = games[row]
            if take(black, own, 1.0 - score, -surplus) is None and self._is_due(black):
                today.due[black_id] = games[row]
        return self._file_attempts(games, others, faced) if faced else None

    def advance(self, day: date) -> None:
        if self.period and day > self.period.day:
            self.settle()

    def settle(self) -> None:
        closing = self.period
        super().settle()
        self.period = closing and OpenDay(closing.day, fields=closing.fields, large=closing.large)

    def pending(self) -> Settlement[ScaStanding]:
        settlement: Settlement[ScaStanding] = Settlement()
        today, settled = self.period or OpenDay(), settlement.states
        for player, game in today.due.items():
            own = self.states[player]
            rating = first_rating(self.settings, own.trial)
            start = self.settings.established.restart_at if rating is None else rating
            settled[player] = ScaStanding(start, rating, Scorecard(), own.attempts, own.games, own.last_played)
            if player in self.watched:
                unrated = self._terms(game.result, game.kind, game.time_control, game.event).unrated
                played = unrated or game_reason(game.points(player), own.trial.opponents[-1])
                reason = sentences(played, trial_reason(self.settings, own.trial))
                change = Change(player, game.date, game, own.rating, settled[player].rating, reason, not unrated)
                settlement.changes.append(change)
        for event, participants in today.filled.items():
            for player in participants:
                own = settled.get(player) or self.peek(player)
                if event in own.attempts:
                    attempts = own.attempts | {event: replace(own.attempts[event], large_field=True)}
                    settled[player] = replace(own, attempts=attempts)
        return settlement

    def describe(self, player: PlayerId, standing: ScaStanding) -> Listing:
        norms = norms_scored(self.settings, standing.attempts)
        return Listing(
            player,
            standing.rating,
            standing.games,
            provisional=standing.highest is None,
            last_played=standing.last_played,
            titles=titles_held(self.settings, self.players[player].titles, norms),
            norms=norms,
        )

    def adjusted(self, standing: ScaStanding, adjustment: Adjustment) -> ScaStanding:
        if adjustment.rating is None:
            return replace(standing)
        rating = max(round_half_away(adjustment.rating), self.settings.established.floor)
        return replace(standing, rating=rating, highest=max(rating, standing.highest or rating), trial=Scorecard())

    def goals(self, player: PlayerId, standing: ScaStanding) -> list[Reason]:
        listing, to_play = (
            self.describe(player, standing),
            self.settings.newcomers.games - len(standing.trial.opponents),
        )
        rating = Reason("sca.goal_games", count=to_play) if listing.provisional and to_play > 0 else None
        title = next_title(self.settings, listing.titles or (), listing.norms or ())
        return [goal for goal in (rating, title) if goal]

    def is_active(self, listing: Listing, today: date) -> bool:
        return listing.played_within(self.settings.live_days, today)

    def notes(self) -> list[Note]:
        rules, found = self.settings.rated_time, []
        verdict = Reason("sca.rated_anyway") if rules.unknown_is_rated else Reason("sca.left_unrated")
        for written, all_terms in self._time_controls.items():
            count = sum(terms.games for terms in all_terms)
            if not written:
                found.append(Reason("sca.no_time_control", count=count, verdict=verdict))
            elif rules.total_minutes(written) is None:
                found.append(Reason("sca.odd_time_control", count=count, text=written, verdict=verdict))
            elif rules.why_unrated(written):
                found.append(Reason("sca.fast_games", count=count, text=written, least=rules.least_minutes))
        if odd := sorted(
            {row.level for row in self.players.values() if row.level.casefold() not in ("", *self._levels)}
        ):
            known, rating = tuple(self.settings.starting.levels), self.settings.starting.rating
            found.append(Reason("sca.odd_levels", levels=some(odd), known=known, rating=rating))
        brought = {written for row in self.players.values() for written in row.titles}
        if odd := sorted(it for it in brought if not any(is_held(own, [it]) for own in self.settings.titles)):
            codes = tuple(title.code for title in self.settings.titles)
            found.append(Reason("sca.odd_titles", titles=some(odd), known=codes))
        return [Note(reason) for reason in found]

    def _read_terms(self, result: Result, kind: Kind, time_control: str, event: EventId) -> SharedTerms:
        written = time_control or (self.events[event].time_control if event in self.events else "")
        unrated = never_rated(Game(NOBODY, NOBODY, result, kind=kind))
        terms = SharedTerms(WHITE_SCORE.get(result, 0), unrated or self.settings.rated_time.why_unrated(written))
        if not unrated:
            self._time_controls[written].append(terms)
        return terms

    def _count_participants(self, today: OpenDay, game: Game) -> bool:
        """Whether the event's field is now large enough for norms."""
        if game.event in today.large:
            return True
        if game.event in self.events and self.events[game.event].is_lesson:
            return False
        _, participants = today.fields.pop(game.event, (None, set[PlayerId]()))
        participants.update(game.players)
        if len(participants) < self.settings.norms.participants:
            today.fields[game.event] = today.day, participants
            return False
        today.large.add(game.event)
        today.filled[game.event] = participants
        return True

    def _move(
        self,
        today: OpenDay,
        game: Game,
        player: PlayerId,
        own: ScaStanding,
        opponent: int,
        score: float,
        expected: float,
        large_field: bool,
    ) -> None:
        if self.is_history(player, game):
            own.last_played = max(game.date, own.last_played or UNDATED)
            return self.skip_history(player, game)
        own.games += 1
        attempt = own.attempts.get(game.event) or own.attempts.setdefault(game.event, NormAttempt())
        attempt.opponents.append(opponent)
        attempt.score += score
        attempt.large_field = large_field
        attempt.last_day, own.last_played = game.date, max(game.date, own.last_played or UNDATED)
        rules, before = self.settings.established, own.rating
        if (moved := self._take(own, opponent, score, score - expected)) is None:
            return self._after_trial_game(today, game, player, own, opponent, score)
        k, after = moved
        if player in self.watched:
            new_again = Reason("sca.fell", floor=rules.floor, rating=own.rating) if after < rules.floor else None
            reason = sentences(elo_reason(score, opponent, expected, k, after - before), new_again)
            self.changes.append(Change(player, game.date, game, before, own.rating, reason))
        return None

    def _take(self, own: ScaStanding, opponent: int, score: float, surplus: float) -> tuple[float, int] | None:
        """Applies a rated game. Returns K and the new rating, or None for a new student, who only counts it."""
        rules, highest = self.settings.established, own.highest
        if highest is None:
            own.trial.opponents.append(opponent)
            own.trial.score += score
            return None
        k = self._k(highest if rules.k_follows == "highest" else own.rating)
        after = own.rating = own.rating + round_half_away(k * surplus)
        if after < rules.floor:
            own.rating, own.highest = rules.restart_at, None
        elif after > highest:
            own.highest = after
        return k, after

    def _is_due(self, own: ScaStanding) -> bool:
        return len(own.trial.opponents) >= self.settings.newcomers.games

    def _after_trial_game(
        self, today: OpenDay, game: Game, player: PlayerId, own: ScaStanding, opponent: int, score: float
    ) -> None:
        played, needed = len(own.trial.opponents), self.settings.newcomers.games
        if self._is_due(own):
            today.due[player] = game
        if player in self.watched:
            wait = Reason("sca.day_not_over") if played >= needed else Reason("sca.trial", games=played, needed=needed)
            reason = sentences(game_reason(score, opponent), wait)
            self.changes.append(Change(player, game.date, game, own.rating, own.rating, reason))

    def _file_attempts(self, games: Games, others: list[int], faced: "array[int]") -> None:
        """Adds all games but `others` to the attempts. `faced` has White's opponent, then Black's, for each of them."""
        import numpy as np

        from rankbook.rules.bulk import GameArrays, both, numbers

        arrays = GameArrays(games)
        events = numbers(games, ["event"], lambda game: game.event, np.int64)
        points = numbers(games, ["result"], lambda game: WHITE_SCORE.get(game.result, 0), np.float32)
        white, black, events, days, points = (
            np.delete(column, others) for column in (arrays.white, arrays.black, events, arrays.day, points)
        )
        places = both(white, black)
        keys = places.astype(np.int64) * (events.max() + 1) + events.repeat(2)
        seats = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[seats], prepend=-1))
        ends = np.append(starts[1:], len(seats))
        scores = np.add.reduceat(both(points, 1 - points)[seats], starts)
        opponents, last = np.asarray(faced)[seats], seats[ends - 1]
        groups = (places[last], events[last // 2], days[last // 2], scores, starts, ends)
        for place, event, day, score, start, end in zip(*(group.tolist() for group in groups), strict=True):
            own = self.states[arrays.players[place]]
            attempt = own.attempts.setdefault(event, NormAttempt())
            attempt.opponents += opponents[start:end].tolist()
            attempt.score += score
            attempt.large_field, attempt.last_day = True, max(attempt.last_day, date.fromordinal(day))
            own.games += end - start
            own.last_played = max(own.last_played or UNDATED, attempt.last_day)
