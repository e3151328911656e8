"""The preset's model: its settings, its terms, what it remembers of a player, and what one game does.

Each term takes numbers or arrays alike, so the live update and the whole fit share one statement of it.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from enum import IntEnum
from statistics import fmean
from typing import Annotated, NamedTuple

import numpy as np

from rankbook.model.games import Game
from rankbook.model.ranks import Rank
from rankbook.rules.strength.problem import POINTS, Belief, Numbers, attenuation, logistic
from rankbook.rules.system import POSITIVE, Bounds

Deviation = Annotated[float, Bounds(least=1, most=2000)]


@dataclass(frozen=True)
class StrengthSettings:
    start: float
    provisional_above: Annotated[float, POSITIVE]
    newcomer_deviation: Deviation
    ranked_deviation: Deviation
    rated_deviation: Deviation
    drift: Annotated[float, Bounds(least=0.001, most=10_000)]
    fit_variances: bool
    points_per_rank: Annotated[float, Bounds(least=0, most=400)]


KOMI_PER_STONE = 13
EVEN_KOMI = 6.5
FULL_BOARD = 19
HANDICAPS = range(2, 10)
# Growth is quickest at first. These set the shape of the curve; its height is fitted.
GROWTH_GAMES = 5
GROWTH_DAYS = 730
# A longer absence adds no more doubt. It also keeps undated games within reach of dated ones.
LONGEST_GAP = 3650


class Step(IntEnum):
    """The kinds of step that own strength takes: into a first day, by what was declared, or from day to day."""

    NEWCOMER = 0
    RANKED = 1
    RATED = 2
    STATED = 3
    """The players sheet gives the deviation."""
    DRIFT = 4


class PlayerFacts(NamedTuple):
    """A player on one day. Ranks are counted from the list's middle rank, and are 0 where there is none."""

    step: Numbers
    first_rank: Numbers
    """0 for a player with a starting rating, which says more."""
    rank_change: Numbers
    games_brought: Numbers
    """Played before the start, which already holds what they taught."""
    earlier_games: Numbers
    days_since_first: Numbers


class GameFacts(NamedTuple):
    handicap: Numbers
    komi: Numbers
    size: Numbers
    colours_known: Numbers
    middle_rank: Numbers
    """Halfway between the players, from the list's middle rank."""


def head_start(handicap: Numbers, komi: Numbers) -> Numbers:
    """Black's, in stones."""
    return np.maximum(handicap, 1) - 0.5 - komi / KOMI_PER_STONE


def board_factor(size: Numbers) -> Numbers:
    """A first guess at how many ranks a stone is worth."""
    return (FULL_BOARD / size) ** 2


def player_terms(player: PlayerFacts) -> Iterator[tuple[str, Numbers]]:
    yield "ranked", player.step == Step.RANKED.value
    yield "undeclared", player.step == Step.NEWCOMER.value
    yield "rank", player.first_rank
    # Ranks lie further apart among strong players.
    yield "rank_squared", player.first_rank**2 / 20
    yield "rank_change", player.rank_change
    yield "growth_by_games", np.log1p(player.earlier_games / (GROWTH_GAMES + player.games_brought))
    yield "growth_by_time", -np.expm1(-player.days_since_first / GROWTH_DAYS)


def game_terms(game: GameFacts) -> Iterator[tuple[str, Numbers]]:
    """From White's side."""
    stones = head_start(game.handicap, game.komi)
    yield "white", game.colours_known
    yield "stone", -stones
    yield "stone_by_rank", -stones * game.middle_rank / 10
    yield "stone_on_small_board", -stones * (board_factor(game.size) - 1)
    yield "komi", (game.komi - EVEN_KOMI) / KOMI_PER_STONE
    for handicap in HANDICAPS:
        yield f"handicap_{handicap}", game.handicap == handicap


def weight_beliefs(settings: StrengthSettings) -> dict[str, Belief]:
    rank = settings.points_per_rank / POINTS
    return {
        "ranked": Belief(0, 0.7),
        "undeclared": Belief(0, 0.7),
        "rank": Belief(rank, 0.2),
        "rank_squared": Belief(0, 0.1),
        "rank_change": Belief(rank / 2, 0.15),
        "growth_by_games": Belief(0, 0.15),
        "growth_by_time": Belief(0, 1),
        "white": Belief(0, 0.2),
        "stone": Belief(rank, 0.2),
        "stone_by_rank": Belief(0, 0.1),
        "stone_on_small_board": Belief(rank, 0.2),
        "komi": Belief(0, 0.1),
        **{f"handicap_{handicap}": Belief(0, 0.1) for handicap in HANDICAPS},
    }


def variance_beliefs(settings: StrengthSettings) -> tuple[Belief, ...]:
    """In the order of `Step`."""
    doubt = float(settings.fit_variances)
    deviations = (settings.newcomer_deviation, settings.ranked_deviation, settings.rated_deviation)
    starts = (Belief((deviation / POINTS) ** 2, doubt) for deviation in deviations)
    return (*starts, Belief(1 / POINTS**2, 0), Belief(settings.drift / POINTS**2, 1.5 * doubt))


class CareerStart(NamedTuple):
    """What was declared about a player before their games, or by a teacher since."""

    rating: float | None = None
    deviation: float | None = None
    rank: int | None = None
    experience: int = 0
    """Games played before, here or elsewhere."""
    last_played: date | None = None
    games: int = 0
    """Those of them that this list rated."""

    @property
    def step(self) -> Step:
        if self.rating is not None:
            return Step.RATED if self.deviation is None else Step.STATED
        return Step.NEWCOMER if self.rank is None else Step.RANKED

    @property
    def step_size(self) -> float:
        """What the variance of its kind of step is multiplied by."""
        return min(max(abs(self.deviation or 0), 1), 2000) ** 2 if self.step is Step.STATED else 1


@dataclass(slots=True)
class StrengthStanding:
    """A player on the last day that they played. Everything counts from `start`, and days are ordinals."""

    start: CareerStart
    first_day: int | None = None
    last_day: int | None = None
    own: float = 0
    variance: float = 0
    rank: int | None = None
    earlier_games: int = 0
    """Before `last_day`."""
    games: int = 0

    @property
    def all_games(self) -> int:
        return self.start.games + self.games

    @property
    def last_played(self) -> date | None:
        return self.start.last_played if self.last_day is None else date.fromordinal(self.last_day)


@dataclass(slots=True)
class Model:
    """What the list as a whole has learnt. Weights and variances are in log-odds."""

    weights: dict[str, float]
    variances: list[float]
    game_weight: float
    unrated: float
    """Where a player with no starting rating is centred."""
    middle_rank: float | None
    """The rank that `unrated` stands for; None until a rank has been seen."""
    today: int = 0
    """The day on which deviations are given."""
    games: int = 0
    """How many have been rated."""

    def start_rating(self, start: CareerStart) -> float:
        return self.unrated if start.rating is None else start.rating


def mean_rank(ranks: Iterable[int | None]) -> float | None:
    given = [rank for rank in ranks if rank is not None]
    return fmean(given) if given else None


def with_middle_rank(model: Model, ranks: Iterable[int | None]) -> Model:
    """The first ranks that a list sees are its middle, until the constants are next fitted."""
    if model.middle_rank is not None or (middle := mean_rank(ranks)) is None:
        return model
    return replace(model, middle_rank=middle)


SMALLEST_BOARD = 7
MOST_STONES = 40


class BoardSetup(NamedTuple):
    handicap: int
    komi: float
    size: int

    @staticmethod
    def of(handicap: int | None, komi: float | None, size: int | None) -> "BoardSetup":
        """With the blanks filled in, so that a game of chess is an even game, and slips of the pen held in bounds."""
        if komi is None:
            komi = 0.5 if handicap else EVEN_KOMI
        most_komi = MOST_STONES * 2 * EVEN_KOMI
        return BoardSetup(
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


def rating_of(model: Model, standing: StrengthStanding) -> float:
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


class RatingStep(NamedTuple):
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
        facts = GameFacts(*BoardSetup.of(game.handicap, game.komi, game.size), game.colours_known, middle)
        advantage = POINTS * _weighed(model, game_terms(facts))
        ratings = rating_of(model, white), rating_of(model, black)
        expected = expected_score((ratings[0] - ratings[1] + advantage) / POINTS, white.variance + black.variance)
        return Meeting(model, day, (white, black), ratings, advantage, expected)

    def after(self, white_score: float, *, as_white: bool) -> tuple[StrengthStanding, RatingStep]:
        us, them, side = (0, 1, 1) if as_white else (1, 0, -1)
        old, before = self.states[us], self.ratings[us]
        surprise = side * (white_score - self.expected)
        shift, variance = learn(self.model, surprise, self.expected, old.variance, self.states[them].variance)
        expected = self.expected if as_white else 1 - self.expected
        deviation = POINTS * math.sqrt(variance)
        move = RatingStep(
            before, before + POINTS * shift, self.ratings[them], side * self.advantage, expected, deviation
        )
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
