"""The preset's model: what, besides a player's own strength, goes into a rating and into a game's odds.

Each function takes numbers or arrays alike, so the live update and the whole fit share one statement of it.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rankbook.rules.strength.arrays import POINTS, Numbers
from rankbook.rules.strength.problem import Belief
from rankbook.rules.strength.settings import StrengthSettings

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
