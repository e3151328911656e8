"""Predicting one game and applying it, from the two states alone."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from rankbook.model.games import Game
from rankbook.model.ranks import Rank
from rankbook.rules.strength.arrays import POINTS, Numbers, attenuation, logistic
from rankbook.rules.strength.state import Model, StrengthStanding, with_middle_rank
from rankbook.rules.strength.terms import (
    EVEN_KOMI,
    FULL_BOARD,
    LONGEST_GAP,
    GameFacts,
    PlayerFacts,
    Step,
    game_terms,
    player_terms,
)

SMALLEST_BOARD = 7
MOST_STONES = 40


class Board(NamedTuple):
    handicap: int
    komi: float
    size: int

    @staticmethod
    def of(handicap: int | None, komi: float | None, size: int | None) -> "Board":
        """With the blanks filled in, so that a game of chess is an even game, and slips of the pen held in bounds."""
        if komi is None:
            komi = 0.5 if handicap else EVEN_KOMI
        most_komi = MOST_STONES * 2 * EVEN_KOMI
        return Board(
            min(max(handicap or 0, 0), MOST_STONES),
            min(max(komi, -most_komi), most_komi),
            min(max(size or FULL_BOARD, SMALLEST_BOARD), FULL_BOARD),
        )


def variance_on(model: Model, standing: StrengthStanding, day: int) -> float:
    if standing.last_day is None:
        return model.variances[standing.start.step] * standing.start.step_size
    return standing.variance + model.variances[Step.DRIFT] * min(max(day - standing.last_day, 0), LONGEST_GAP)


def at_game(model: Model, standing: StrengthStanding, day: int, rank: Rank | None) -> StrengthStanding:
    """The standing brought forward to a game on this day at this rank."""
    level = standing.rank if rank is None or standing.start.rank is None else rank.level
    if standing.last_day is not None and day <= standing.last_day:
        return replace(standing, rank=level)
    return replace(
        standing,
        first_day=day if standing.first_day is None else standing.first_day,
        last_day=day,
        variance=variance_on(model, standing, day),
        rank=level,
        earlier_games=standing.games,
    )


def rating(model: Model, standing: StrengthStanding) -> float:
    start = standing.start
    facts = PlayerFacts(
        step=start.step.value,
        first_rank=_from_middle(model, start.rank) if start.rating is None else 0,
        rank_change=0 if standing.rank is None or start.rank is None else standing.rank - start.rank,
        games_brought=start.experience,
        earlier_games=standing.earlier_games,
        days_since_first=(standing.last_day or 0) - (standing.first_day or 0),
    )
    return model.start_rating(start) + POINTS * (standing.own + _weighed(model, player_terms(facts)))


class Move(NamedTuple):
    """One game from one side, in points."""

    before: float
    after: float
    opponent: float
    advantage: float
    expected: float
    deviation: float


class Meeting(NamedTuple):
    """Two players at the board. Nothing here depends on the result."""

    model: Model
    day: int
    states: tuple[StrengthStanding, StrengthStanding]
    ratings: tuple[float, float]
    advantage: float
    """What the colours, stones and komi are worth to White, in points."""
    expected: float

    @staticmethod
    def of(model: Model, game: Game, white: StrengthStanding, black: StrengthStanding) -> "Meeting":
        day = game.date.toordinal()
        white, black = at_game(model, white, day, game.white_rank), at_game(model, black, day, game.black_rank)
        model = with_middle_rank(model, (white.rank, black.rank))
        middle = (_from_middle(model, white.rank) + _from_middle(model, black.rank)) / 2
        facts = GameFacts(*Board.of(game.handicap, game.komi, game.size), game.colours_known, middle)
        advantage = POINTS * _weighed(model, game_terms(facts))
        ratings = rating(model, white), rating(model, black)
        expected = expected_score((ratings[0] - ratings[1] + advantage) / POINTS, white.variance + black.variance)
        return Meeting(model, day, (white, black), ratings, advantage, expected)

    def after(self, white_score: float, *, as_white: bool) -> tuple[StrengthStanding, Move]:
        us, them, side = (0, 1, 1) if as_white else (1, 0, -1)
        old, before = self.states[us], self.ratings[us]
        surprise = side * (white_score - self.expected)
        shift, variance = learn(self.model, surprise, self.expected, old.variance, self.states[them].variance)
        expected = self.expected if as_white else 1 - self.expected
        deviation = POINTS * math.sqrt(variance)
        move = Move(before, before + POINTS * shift, self.ratings[them], side * self.advantage, expected, deviation)
        return replace(old, own=old.own + shift, variance=variance, games=old.games + 1), move


def expected_score(lead: float, variance: float) -> float:
    """`variance` is the two players' together."""
    return float(logistic(lead * attenuation(variance)))


def learn(model: Model, surprise: float, expected: float, own: float, opponent: float) -> tuple[float, float]:
    """How far one result moves a player, and their variance afterwards, given theirs and the opponent's before."""
    slope: float = attenuation(own + opponent)
    information = model.game_weight * slope**2 * expected * (1 - expected)
    share = own / (1 + information * (own + opponent))
    return share * model.game_weight * slope * surprise, own * (1 - share * information)


def _from_middle(model: Model, rank: int | None) -> float:
    return 0 if rank is None or model.middle_rank is None else rank - model.middle_rank


def _weighed(model: Model, terms: Iterable[tuple[str, Numbers]]) -> float:
    return float(sum([model.weights[name] * value for name, value in terms if value]))
