"""Whose ranks stand above the others', from the games between groups. It takes no anchor.

A logistic regression gives each group one figure: how many ranks higher its children enter than equally strong ones
of other groups. The doubt allows for luck, and for each child's own rank being off in all their games.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import rustworkx

from rankbook.analysis.advice.evidence import ENTERED_LOG_ODDS, Evidence, Tally, entered_chance
from rankbook.analysis.advice.flags import FEWEST_GAMES
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.strength.problem import Floats

SMALLEST_DIFFERENCE = 2
SURE_ENOUGH = 0.975
"""The chance that a named group differs in that direction. It is high because every group is asked."""
FEWEST_CHILDREN = 3
"""Smaller groups are not judged, and count as one opponent together."""
HALF_LIFE, WINDOW = 180, 730
"""Days before the last game between groups: ranks drift apart, so the newest games say most."""
_GROUP_DEVIATION, _CHILD_DEVIATION = 5, 3
"""In ranks, before any game is seen."""
_WIDEST_DEVIATION = 2
_SCALE_DOUBT = 0.25
"""The worth of a rank is assumed. That puts the size of a difference in doubt, but not its direction."""
_RANGE = NormalDist().inv_cdf(0.9)
_STEPS = 25


class Finding(StrEnum):
    ABOVE = "above"
    BELOW = "below"
    IN_LINE = "in-line"
    UNSURE = "unsure"


@dataclass(frozen=True, slots=True)
class GroupComparison:
    name: str
    finding: Finding
    difference: float
    """How far the group's ranks stand above those of equally strong children elsewhere."""
    deviation: float
    children: int
    games: int
    """Against other groups."""
    wins: float
    expected: float
    """The wins if every group's ranks meant the same."""

    @property
    def named(self) -> bool:
        return self.finding in (Finding.ABOVE, Finding.BELOW)

    @property
    def low(self) -> float:
        """From here to `high` is an 80% range."""
        return self.difference - self._margin

    @property
    def high(self) -> float:
        return self.difference + self._margin

    @property
    def _margin(self) -> float:
        return _RANGE * math.hypot(self.deviation, _SCALE_DOUBT * self.difference)

    @property
    def sureness(self) -> float:
        """The chance that the true difference lies on the same side of nought."""
        return NormalDist().cdf(abs(self.difference) / self.deviation)

    @property
    def reason(self) -> Reason:
        low, high = sorted(round(abs(end)) for end in (self.low, self.high))
        ranks, percent = round(abs(self.difference)), min(int(100 * self.sureness), 99)
        found = {
            Finding.ABOVE: Reason("advice.ranks_above", ranks=ranks, low=low, high=high, percent=percent),
            Finding.BELOW: Reason("advice.ranks_below", ranks=ranks, low=low, high=high, percent=percent),
            Finding.IN_LINE: Reason("advice.ranks_in_line"),
            Finding.UNSURE: Reason("advice.ranks_unsure"),
        }
        fared = Reason("advice.fared_across", wins=self.wins, games=self.games, expected=round(self.expected))
        return sentences(found[self.finding], fared)


class _Side(NamedTuple):
    """A game between groups, as one of its players had it."""

    player: PlayerId
    opponent: PlayerId
    lead: float
    points: float
    date: date


def compare_groups(evidence: Evidence, names: Mapping[PlayerId, str]) -> list[GroupComparison]:
    """Given each player's school or class. The highest ranks come first. A group with too few games is left out."""
    keys = _keys(evidence, names)
    sides = _between(evidence, keys)
    sizes = Counter(keys[player] for player in {side.player for side in sides})
    judged = sorted(key for key, size in sizes.items() if size >= FEWEST_CHILDREN)
    numbers = {key: number for number, key in enumerate(judged)}
    groups = {side.player: numbers.get(keys[side.player], len(judged)) for side in sides}
    sides = [side for side in sides if groups[side.player] != groups[side.opponent]]
    if not sides:
        return []
    fit = _Fit(sides, groups, len(judged) + 1)
    spelt = {key: names[player] for player, key in reversed(keys.items())}
    compared = [
        GroupComparison(
            spelt[judged[group]],
            *found,
            sizes[judged[group]],
            int(fit.games[group]),
            float(fit.wins[group]),
            float(fit.expected[group]),
        )
        for joined in fit.joined()
        for group, found in _findings(fit, joined).items()
        if group < len(judged) and fit.games[group] >= FEWEST_GAMES
    ]
    return sorted(compared, key=lambda group: (not group.named, -group.difference, name_key(group.name)))


def tallies_across(evidence: Evidence, names: Mapping[PlayerId, str]) -> dict[PlayerId, Tally]:
    """Each child's share of the games that `compare_groups` weighs."""
    tallies: dict[PlayerId, Tally] = {}
    for side in _between(evidence, _keys(evidence, names)):
        games, wins, expected = tallies.get(side.player, (0, 0, 0))
        tallies[side.player] = Tally(games + 1, wins + side.points, expected + entered_chance(side.lead))
    return tallies


def _keys(evidence: Evidence, names: Mapping[PlayerId, str]) -> dict[PlayerId, str]:
    """An anchor's rank is not their school's doing."""
    return {player: name_key(name) for player, name in names.items() if player not in evidence.anchors}


def _between(evidence: Evidence, keys: Mapping[PlayerId, str]) -> list[_Side]:
    """Those within `WINDOW` of the newest in which both had a rank. The ranks of older ones are never looked up."""
    across = [
        (player, game)
        for player, key in keys.items()
        for game in evidence.games[player]
        if keys.get(game.opponent(player), key) != key
    ]
    newest_first = sorted(across, key=lambda side: side[1].date, reverse=True)
    ranked = (game.date for player, game in newest_first if evidence.entered_lead(player, game) is not None)
    last = next(ranked, date.min)
    return [
        _Side(player, game.opponent(player), lead, game.points(player), game.date)
        for player, game in across
        if (last - game.date).days <= WINDOW and (lead := evidence.entered_lead(player, game)) is not None
    ]


class _Fit:
    """Each group's excess of rank over strength. Only differences between groups that have met mean anything."""

    def __init__(self, sides: Sequence[_Side], groups: Mapping[PlayerId, int], count: int) -> None:
        players, opponents, leads, points, days = zip(*sides, strict=True)
        self._count = count
        self._own, self._other = (np.array([groups[player] for player in each]) for each in (players, opponents))
        lead, score, day = np.array(leads), np.array(points), np.array([each.toordinal() for each in days])
        weight = 0.5 ** ((day.max() - day) / HALF_LIFE)
        self.games, self.wins = self._total(np.ones(len(sides))), self._total(score)
        self.expected, self.say = self._total(_chance(lead)), self._total(weight)

        prior = np.eye(count) / _GROUP_DEVIATION**2
        # No game is more telling than an even one, so steps taken as if all were even cannot overshoot.
        step = np.linalg.inv(self._pairs(weight * ENTERED_LOG_ODDS**2 / 4) + prior)
        self.excess = np.zeros(count)
        for _ in range(_STEPS):
            chance = _chance(lead - self.excess[self._own] + self.excess[self._other])
            self.excess += step @ (ENTERED_LOG_ODDS * self._total(weight * (chance - score)) - prior @ self.excess)

        telling = weight * ENTERED_LOG_ODDS**2 * chance * (1 - chance)
        _, child = np.unique(players, return_inverse=True)
        pull = np.zeros((child.max() + 1, count))
        np.add.at(pull, (child, self._own), telling)
        np.add.at(pull, (child, self._other), -telling)
        spread = self._pairs(weight * telling) + _CHILD_DEVIATION**2 * pull.T @ pull + prior
        inverse = np.linalg.inv(self._pairs(telling) + prior)
        self.covariance = inverse @ spread @ inverse

    def joined(self) -> list[list[int]]:
        """The sets of groups that a chain of games joins."""
        graph = rustworkx.PyGraph.from_adjacency_matrix(np.abs(self._pairs(np.ones(len(self._own)))))
        return [sorted(groups) for groups in rustworkx.connected_components(graph) if len(groups) > 1]

    def against(self, group: int, others: Sequence[int]) -> tuple[float, float]:
        """The difference from the others' mean, in which those who played more count for more, and its deviation."""
        contrast = np.zeros(self._count)
        contrast[others] = -self.say[others] / self.say[others].sum()
        contrast[group] = 1
        return float(contrast @ self.excess), float(np.sqrt(contrast @ self.covariance @ contrast))

    def _total(self, values: Floats) -> Floats:
        return np.bincount(self._own, values, self._count).astype(float)

    def _pairs(self, values: Floats) -> Floats:
        """The information that games of these weights give about the groups."""
        information = np.diag(self._total(values))
        np.add.at(information, (self._own, self._other), -values)
        return information


def _chance(lead: Floats) -> Floats:
    chance: Floats = (1 + np.tanh(ENTERED_LOG_ODDS * lead / 2)) / 2
    return chance


def _findings(fit: _Fit, groups: Sequence[int]) -> dict[int, tuple[Finding, float, float]]:
    """The clearest outlier leaves the yardstick first, so that one inflated group does not make the rest look low."""
    yardstick = list(groups)

    def measure(group: int) -> tuple[Finding, float, float]:
        others = [other for other in yardstick if other != group] or [other for other in groups if other != group]
        difference, deviation = fit.against(group, others)
        if abs(difference) >= SMALLEST_DIFFERENCE and NormalDist().cdf(abs(difference) / deviation) >= SURE_ENOUGH:
            return Finding.ABOVE if difference > 0 else Finding.BELOW, difference, deviation
        close = abs(difference) < SMALLEST_DIFFERENCE and deviation <= _WIDEST_DEVIATION
        return Finding.IN_LINE if close else Finding.UNSURE, difference, deviation

    while len(yardstick) > 2:
        found = {group: measure(group) for group in yardstick}
        clearness = {
            group: abs(difference) / deviation
            for group, (finding, difference, deviation) in found.items()
            if finding in (Finding.ABOVE, Finding.BELOW)
        }
        if not clearness:
            break
        yardstick.remove(max(clearness, key=clearness.__getitem__))
    return {group: measure(group) for group in groups}
