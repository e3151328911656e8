"""Established students move after every game; new ones get a first rating when their day ends."""

from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache

from rankbook.model.events import Event, Sport
from rankbook.model.games import UNDATED, WHITE_SCORE, EventId, Game
from rankbook.model.numbers import round_half_away
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Note, Reason, sentences, some
from rankbook.rules.elo import elo_reason, expected_score
from rankbook.rules.sca import titles
from rankbook.rules.sca.performance import Tally, performance
from rankbook.rules.sca.settings import ScaSettings
from rankbook.rules.system import Adjustment, Change, Listing, RatingSystem, Settlement, never_rated, outcome


@dataclass(slots=True)
class ScaStanding:
    rating: int
    highest: int | None = None
    """None while the student is new."""
    trial: Tally = field(default_factory=Tally)
    """Their rated games as a new student."""
    attempts: dict[EventId, titles.Attempt] = field(default_factory=dict)
    games: int = 0
    last_played: date | None = None


@dataclass(slots=True)
class OpenDay:
    day: date = UNDATED
    due: dict[PlayerId, Game] = field(default_factory=dict)
    """New students who have played enough for a rating, each with their last game of the day."""
    fields: dict[EventId, set[PlayerId]] = field(default_factory=dict)
    """Each event's participants, collected until they are enough for norms. It outlasts the day."""
    filled: list[EventId] = field(default_factory=list)
    """Events that became large enough today."""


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
        self._step = cache(self._work_out_step)
        self._is_rated = cache(settings.rated_time.is_rated)
        self._levels = {level.casefold(): rating for level, rating in settings.starting.levels.items()}
        self._time_controls: Counter[str] = Counter()

    def enter(self, player: PlayerId, game: Game | None) -> ScaStanding:
        row, rules = self.players[player], self.settings.starting
        if row.rating is None or row.rating < self.settings.established.floor:
            return ScaStanding(self._levels.get(row.level.casefold(), rules.rating), last_played=row.last_played)
        rating = round_half_away(row.rating)
        highest = max(rating, round_half_away(row.peak or 0)) if rules.sheet_rating_is_established else None
        return ScaStanding(rating, highest, last_played=row.last_played)

    def expected(self, game: Game) -> float:
        return expected_score(self.peek(game.white).rating, self.peek(game.black).rating, self.settings.scale)

    def play(self, game: Game) -> None:
        if self.period is None or game.date != self.period.day:
            self.advance(game.date)
            self.period = replace(self.period or OpenDay(), day=game.date)
        today = self.period
        if game.result in WHITE_SCORE:
            self._time_controls[self._time_control(game)] += 1
        if reason := self._why_unrated(game):
            if not self.settings.norms.participants_need_rated_game:
                self._count_participants(today, game)
            today.due |= {player: game for player in game.players if player in today.due}
            return self.skip(game, reason)
        large_field = self._count_participants(today, game)
        white, black = self.standing(game.white), self.standing(game.black)
        score, white_before = WHITE_SCORE[game.result], white.rating
        self._move(today, game, game.white, white, black.rating, score, large_field)
        self._move(today, game, game.black, black, white_before, 1 - score, large_field)
        if today.due and self.settings.newcomers.rated_after == "game":
            self.settle()
        return None

    def advance(self, day: date) -> None:
        if self.period and day > self.period.day:
            self.settle()

    def settle(self) -> None:
        closing = self.period
        super().settle()
        self.period = closing and OpenDay(closing.day, fields=closing.fields)

    def pending(self) -> Settlement[ScaStanding]:
        settlement: Settlement[ScaStanding] = Settlement()
        today, settled = self.period or OpenDay(), settlement.standings
        for player, game in today.due.items():
            own = self.standings[player]
            settled[player], why = self._first_rating(own)
            if player in self.watched:
                unrated = self._why_unrated(game)
                reason = sentences(unrated or _trial_game(game.points(player), own.trial.opponents[-1]), why)
                change = Change(player, game.date, game, own.rating, settled[player].rating, reason, not unrated)
                settlement.changes.append(change)
        for event in today.filled:
            for player in today.fields[event]:
                own = settled.get(player) or self.peek(player)
                if event in own.attempts:
                    attempts = own.attempts | {event: replace(own.attempts[event], large_field=True)}
                    settled[player] = replace(own, attempts=attempts)
        return settlement

    def describe(self, player: PlayerId, standing: ScaStanding) -> Listing:
        norms = titles.norms(self.settings, standing.attempts)
        return Listing(
            player,
            standing.rating,
            standing.games,
            provisional=standing.highest is None,
            last_played=standing.last_played,
            titles=titles.titles(self.settings, self.players[player].titles, norms),
            norms=norms,
        )

    def adjusted(self, standing: ScaStanding, adjustment: Adjustment) -> ScaStanding:
        if adjustment.rating is None:
            return replace(standing)
        rating = max(round_half_away(adjustment.rating), self.settings.established.floor)
        return replace(standing, rating=rating, highest=max(rating, standing.highest or rating), trial=Tally())

    def goals(self, player: PlayerId, standing: ScaStanding) -> list[Reason]:
        listing, to_play = (
            self.describe(player, standing),
            self.settings.newcomers.games - len(standing.trial.opponents),
        )
        first_rating = Reason("sca.goal_games", count=to_play) if listing.provisional and to_play > 0 else None
        title = titles.next_title(self.settings, listing.titles or (), listing.norms or ())
        return [goal for goal in (first_rating, title) if goal]

    def is_active(self, listing: Listing, today: date) -> bool:
        return listing.played_within(self.settings.live_days, today)

    def notes(self) -> list[Note]:
        rules, found = self.settings.rated_time, []
        verdict = Reason("sca.rated_anyway") if rules.unknown_is_rated else Reason("sca.left_unrated")
        for written, count in self._time_controls.items():
            if not written:
                found.append(Reason("sca.no_time_control", count=count, verdict=verdict))
            elif rules.total_minutes(written) is None:
                found.append(Reason("sca.odd_time_control", count=count, text=written, verdict=verdict))
            elif not self._is_rated(written):
                found.append(Reason("sca.fast_games", count=count, text=written, least=rules.least_minutes))
        if odd := sorted(
            {row.level for row in self.players.values() if row.level.casefold() not in ("", *self._levels)}
        ):
            known, rating = tuple(self.settings.starting.levels), self.settings.starting.rating
            found.append(Reason("sca.odd_levels", levels=some(odd), known=known, rating=rating))
        return [Note(reason) for reason in found]

    def _time_control(self, game: Game) -> str:
        return game.time_control or (event.time_control if (event := self.events.get(game.event)) else "")

    def _why_unrated(self, game: Game) -> Reason | None:
        if (reason := never_rated(game)) or self._is_rated(written := self._time_control(game)):
            return reason
        rules = self.settings.rated_time
        if (minutes := rules.total_minutes(written)) is None:
            return Reason("sca.unknown_time")
        return Reason("sca.too_fast", text=written, minutes=minutes, least=rules.least_minutes)

    def _count_participants(self, today: OpenDay, game: Game) -> bool:
        """Whether the event's field is now large enough for norms."""
        participants, needed = today.fields.get(game.event), self.settings.norms.participants
        if participants is None:
            participants = today.fields[game.event] = set()
        if len(participants) < needed:
            participants.update(game.players)
            today.filled += [game.event] * (len(participants) >= needed)
        return len(participants) >= needed

    def _move(
        self,
        today: OpenDay,
        game: Game,
        player: PlayerId,
        own: ScaStanding,
        opponent: int,
        score: float,
        large_field: bool,
    ) -> None:
        if self.is_history(player, game):
            own.last_played = max(game.date, own.last_played or UNDATED)
            return self.skip_history(player, game)
        own.games += 1
        attempt = own.attempts.get(game.event) or own.attempts.setdefault(game.event, titles.Attempt())
        attempt.opponents.append(opponent)
        attempt.score += score
        attempt.large_field = large_field
        own.last_played = attempt.last_day = game.date
        if own.highest is None:
            return self._play_trial(today, game, player, own, opponent, score)
        rules, before = self.settings.established, own.rating
        k = self._k(own.highest if rules.k_follows == "highest" else before)
        expected, change = self._step(k, opponent - before, score)
        own.rating += change
        if fell := own.rating < rules.floor:
            own.rating, own.highest = rules.restart_at, None
        elif own.rating > own.highest:
            own.highest = own.rating
        if player in self.watched:
            new_again = Reason("sca.fell", floor=rules.floor, rating=own.rating) if fell else None
            reason = sentences(elo_reason(score, opponent, expected, k, change), new_again)
            self.changes.append(Change(player, game.date, game, before, own.rating, reason))
        return None

    def _work_out_step(self, k: float, deficit: int, score: float) -> tuple[float, int]:
        expected = expected_score(0, deficit, self.settings.scale)
        return expected, round_half_away(k * (score - expected))

    def _play_trial(
        self, today: OpenDay, game: Game, player: PlayerId, own: ScaStanding, opponent: int, score: float
    ) -> None:
        own.trial.opponents.append(opponent)
        own.trial.score += score
        played, needed = len(own.trial.opponents), self.settings.newcomers.games
        if played >= needed:
            today.due[player] = game
        if player in self.watched:
            wait = Reason("sca.day_not_over") if played >= needed else Reason("sca.trial", games=played, needed=needed)
            reason = sentences(_trial_game(score, opponent), wait)
            self.changes.append(Change(player, game.date, game, own.rating, own.rating, reason))

    def _first_rating(self, own: ScaStanding) -> tuple[ScaStanding, Reason]:
        rules, achieved = self.settings.established, performance(self.settings, own.trial)
        score, games = own.trial.score, len(own.trial.opponents)
        if achieved is None:
            scored = Reason("sca.no_score", games=games)
        else:
            scored = Reason("sca.performance", score=score, games=games, performance=achieved)
        if achieved is None or achieved < rules.floor:
            again = Reason("sca.start_again", floor=rules.floor, rating=rules.restart_at)
            return replace(own, rating=rules.restart_at, trial=Tally()), sentences(scored, again)
        rating = min(achieved, self.settings.newcomers.most)
        first = Reason("sca.first_rating") if rating == achieved else Reason("sca.first_rating_capped", rating=rating)
        return replace(own, rating=rating, highest=rating, trial=Tally()), sentences(scored, first)


def _trial_game(score: float, opponent: int) -> Reason:
    return Reason("sca.trial_game", outcome=outcome(score), opponent=opponent)
