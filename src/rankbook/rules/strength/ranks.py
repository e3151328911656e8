"""Strength on the scale of Go ranks, where only some players' ranks can be trusted.

Anchors hold the scale. Everybody else is a learner, whose declared rank is a weak hint and who grows at a mean rate
that is fitted. Where the games cannot place a group or tell its growth, the deviations say so.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rankbook.model.games import WHITE_SCORE, Game, Games
from rankbook.model.players import PlayerId
from rankbook.rules.strength.fit import fit, joint_draws
from rankbook.rules.strength.model import LONGEST_GAP, BoardSetup, board_factor, head_start
from rankbook.rules.strength.problem import Belief, Flags, Floats, PlayerDays, Problem
from rankbook.rules.system import never_rated

YEAR = 365.25
DRAWS = 64
SMALLEST_RANK = 0.08
"""In log-odds. Games that make a rank worth less say too little about the scale to be believed."""


class RankAssumptions(NamedTuple):
    """In ranks and years. A belief about a deviation has the doubt of its square's logarithm."""

    log_odds_per_rank: Belief = Belief(0.41, 0.055)
    """Held firmly: a few games each make a rank seem worth less than it is, which stretches the whole scale."""
    anchor_deviation: float = 0.7
    anchor_drift: float = 0.5
    declared_deviation: Belief = Belief(3, 1)
    declared_bias: Belief = Belief(0, 2)
    """How much stronger than their declared ranks learners are, on the whole."""
    undeclared_deviation: Belief = Belief(5, 0.7)
    undeclared_level: Belief = Belief(-22, 6)
    drift: Belief = Belief(2.5, 1)
    growth: Belief = Belief(2, 1.5)
    """Ranks a year, for good."""
    early_growth: Belief = Belief(2, 3)
    """Further ranks gained in all, mostly in the first year or two."""
    growth_by_level: Belief = Belief(1, 1)
    """Further ranks a year for one who starts ten ranks below the middle."""
    group_deviation: float = 1
    group_growth: float = 2
    """How far one group's declared ranks, and its growth, both early and for good, may be from everybody's."""


USUAL = RankAssumptions()


class RankEstimate(NamedTuple):
    level: float
    """As `Rank.level`: 1k is -1 and 1d is 0."""
    deviation: float


@dataclass(frozen=True)
class RankFit:
    history: Mapping[PlayerId, Mapping[date, RankEstimate]]
    """Each player who has a rated game, on each day that they played."""
    today: Mapping[PlayerId, RankEstimate]
    """The same players, with the growth and drift to be expected since."""
    log_odds_per_rank: float


def fit_ranks(
    games: Games,
    declared: Mapping[PlayerId, float],
    anchors: Container[PlayerId],
    today: date,
    groups: Sequence[Container[PlayerId]] = (),
    assumed: RankAssumptions = USUAL,
) -> RankFit:
    """`declared` has each player's level at their first game, if known. An anchor without one counts as a learner.

    The members of each of `groups` share a teacher, so they may be misjudged together and grow together.
    """
    rated = [game for game in games if not never_rated(game)]
    if not rated:
        return RankFit({}, {}, assumed.log_odds_per_rank.guess)
    players = sorted({player for game in rated for player in game.players})
    number = {player: index for index, player in enumerate(players)}
    days = PlayerDays.of(
        *np.array([(number[game.white], number[game.black], game.date.toordinal()) for game in rated], np.intp).T
    )
    scale = _RankScale(
        np.array([declared.get(player, np.nan) for player in players], float),
        np.array([player in anchors and player in declared for player in players]),
        np.array([[player in group for player in players] for group in groups], bool).reshape(-1, len(players)),
        fmean([declared[player] for player in players if player in declared] or [assumed.undeclared_level.guess]),
        assumed,
    )
    problem = scale.problem(days, rated)
    solution = fit(problem)
    weights = solution.constants.weights
    per_rank = max(float(weights[0]), SMALLEST_RANK)

    # One estimate for each player-day, and then one for each player today.
    last = np.flatnonzero(days.last())
    rows = np.concatenate([np.arange(len(days)), last])
    idle = np.concatenate([np.zeros(len(days)), np.clip(today.toordinal() - days.day[last], 0, LONGEST_GAP)])
    terms = scale.terms(days.player[rows], days.age()[rows] + idle)
    shared = slice(1, len(terms))
    # The first term is taken out, so that a poorly known worth of a rank cannot move a declared one.
    beyond = (solution.own[rows] + weights[shared] @ terms[shared]) / per_rank
    alone, draws = joint_draws(problem, solution, DRAWS)
    errors = (
        draw.own[rows] + draw.weights[shared] @ terms[shared] - beyond * (per_rank + draw.weights[0] - weights[0])
        for draw in draws
    )
    drift = solution.constants.variances[np.where(scale.anchor[days.player[rows]], _ANCHOR_DRIFT, _DRIFT)] * idle
    deviation = np.sqrt(alone[rows] + drift + sum(map(np.square, errors)) / DRAWS) / per_rank
    estimates = list(map(RankEstimate, (scale.middle + terms[0] + beyond).tolist(), deviation.tolist()))

    history: dict[PlayerId, dict[date, RankEstimate]] = {player: {} for player in players}
    for index, day, estimate in zip(days.player.tolist(), days.day.tolist(), estimates, strict=False):
        history[players[index]][date.fromordinal(day)] = estimate
    return RankFit(history, dict(zip(players, estimates[len(days) :], strict=True)), per_rank)


def ranks_given(game: Game) -> float:
    """What Black's stones and komi are taken to be worth."""
    board = BoardSetup.of(game.handicap, game.komi, game.size)
    return float(head_start(board.handicap, board.komi) * board_factor(board.size))


_ANCHOR, _DECLARED, _UNDECLARED, _ANCHOR_DRIFT, _DRIFT = range(5)


@dataclass(frozen=True)
class _RankScale:
    """The model. Its first term is whatever is measured in ranks, so that its weight is the worth of one."""

    declared: Floats
    anchor: Flags
    member: Flags
    """A row for each group."""
    middle: float
    assumed: RankAssumptions

    def terms(self, player: NDArray[np.int32], age: Floats) -> Floats:
        known, learner = ~np.isnan(self.declared[player]), ~self.anchor[player]
        level = np.where(known, self.declared[player], self.assumed.undeclared_level.guess) - self.middle
        years = learner * np.minimum(age, LONGEST_GAP) / YEAR
        hint = learner * known
        common = [level, years, -np.expm1(-years), -years * level / 10, hint, hint * level, ~known]
        member = self.member[:, player] & learner
        return np.array([*common, *member, *(member * (years - np.expm1(-years)))], float)

    def problem(self, days: PlayerDays, games: list[Game]) -> Problem:
        assumed, unit = self.assumed, self.assumed.log_odds_per_rank.guess
        terms = np.array([days.lead(term) for term in self.terms(days.player, days.age())])
        handicap, komi, size = np.array([BoardSetup.of(game.handicap, game.komi, game.size) for game in games]).T
        stones = head_start(handicap, komi)
        terms[0] -= stones * board_factor(size)
        terms = np.vstack([terms, stones, stones * (board_factor(size) - 1), stones > 0.25])
        in_ranks = (
            assumed.growth,
            assumed.early_growth,
            assumed.growth_by_level,
            assumed.declared_bias,
            # Declared ranks may be more spread out than the truth. Without this, that would shrink the whole scale.
            Belief(0, 0.2),
            Belief(0, assumed.undeclared_level.doubt),
            *[Belief(0, assumed.group_deviation)] * len(self.member),
            *[Belief(0, assumed.group_growth)] * len(self.member),
            # How far a stone, a stone on a small board, and the first move without komi are from their usual worth.
            Belief(0, 0.1),
            Belief(0, 0.4),
            Belief(0, 0.3),
        )
        steps = (
            (Belief(assumed.anchor_deviation, 0), 1),
            (assumed.declared_deviation, 1),
            (assumed.undeclared_deviation, 1),
            (Belief(assumed.anchor_drift, 0), YEAR),
            (assumed.drift, YEAR),
        )
        anchor, first = self.anchor[days.player], days.first()
        start = np.where(anchor, _ANCHOR, np.where(np.isnan(self.declared[days.player]), _UNDECLARED, _DECLARED))
        return Problem(
            days,
            score=np.array([WHITE_SCORE[game.result] for game in games]),
            head_start=np.zeros(len(games)),
            terms=terms,
            weights=(assumed.log_odds_per_rank, *(Belief(b.guess * unit, b.doubt * unit) for b in in_ranks)),
            variances=tuple(Belief((belief.guess * unit) ** 2 / per, belief.doubt) for belief, per in steps),
            step_kind=np.where(first, start, np.where(anchor, _ANCHOR_DRIFT, _DRIFT)).astype(np.int8),
            step_size=np.where(first, 1, np.minimum(days.gap(), LONGEST_GAP)),
        )
