"""When a child's rank, an entry or a whole class is far enough from the evidence to tell a teacher."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist, fmean

import numpy as np

from rankbook.analysis.advice.evidence import Evidence, Tally, entered_chance
from rankbook.model.players import PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.strength.ranks import RankEstimate

# When a rank is far enough from the estimate, and surely enough, to tell the teacher.


FEWEST_GAMES = 10
WIDEST_DEVIATION = 4.5
LONGEST_ABSENCE = 550
"""Days. A child who plays one event a year, and is late for the next, can still be advised."""
SMALLEST_GAP = 3.5
SURENESS = 0.8
"""The chance that a flagged rank is more than one rank off."""
STUCK_DAYS = 270
RECENT_GAMES = 15


class Flag(StrEnum):
    STUCK = "stuck"
    UNDER_RANKED = "under-ranked"
    INFLATED = "inflated"


def doubt(evidence: Evidence, player: PlayerId) -> Reason | None:
    """Why the games cannot tell this player's rank."""
    games = evidence.games[player]
    if player in evidence.anchors:
        return None
    if not games:
        return Reason("advice.no_games")
    if len(games) < FEWEST_GAMES:
        return Reason("advice.few_games", count=len(games))
    if player not in evidence.anchored:
        return Reason("advice.unanchored")
    if is_absent(evidence, player):
        return Reason("advice.absent", last=games[-1].date)
    return Reason("advice.loosely_anchored") if evidence.estimate(player).deviation > WIDEST_DEVIATION else None


def is_absent(evidence: Evidence, player: PlayerId) -> bool:
    return (evidence.today - evidence.games[player][-1].date).days > LONGEST_ABSENCE


def direction(gap: RankEstimate, smallest: float = SMALLEST_GAP) -> Flag | None:
    """Given how far strength lies above the rank."""
    if abs(gap.level) < smallest or NormalDist(abs(gap.level), gap.deviation).cdf(1) > 1 - SURENESS:
        return None
    return Flag.UNDER_RANKED if gap.level > 0 else Flag.INFLATED


def flags_of(evidence: Evidence, player: PlayerId) -> dict[Flag, Reason]:
    """Each with its evidence."""
    rank, estimate = evidence.rank(player), evidence.estimate(player)
    if rank is None or player in evidence.anchors or doubt(evidence, player):
        return {}
    flag = direction(RankEstimate(estimate.level - rank.level, estimate.deviation))
    if flag is None:
        return {}
    ranks, form = abs(round(estimate.level) - rank.level), recent_form(evidence, player, rank)
    if flag is Flag.INFLATED:
        return {flag: sentences(Reason("advice.inflated", ranks=ranks, rank=rank), form)}
    under_ranked = sentences(Reason("advice.under_ranked", ranks=ranks, rank=rank), form)
    earned, games = evidence.earned[player], evidence.games[player]
    since = max(earned[-1][0], games[0].date) if earned else games[0].date
    if (evidence.today - since).days < STUCK_DAYS:
        return {flag: under_ranked}
    months, played = round((evidence.today - since).days / 30.4), sum(game.date > since for game in games)
    return {Flag.STUCK: Reason("advice.stuck", months=months, count=played), flag: under_ranked}


def recent_form(evidence: Evidence, player: PlayerId, rank: Rank) -> Reason:
    tally = evidence.tally((player, game, rank) for game in evidence.games[player][-RECENT_GAMES:])
    return Reason("advice.form", wins=tally.wins, games=tally.games, rank=rank, expected=round(tally.expected))


# What one event can say: who won or lost so clearly that their entry rank deserves a look.


RAREST_LUCK = 0.05
"""Five even games all won, or all lost, are rarer than this. Four are not."""


@dataclass(frozen=True, slots=True)
class EntryCheck:
    event: str
    rank: Rank
    games: int
    wins: float
    expected: float

    @property
    def won(self) -> bool:
        return self.wins > self.expected

    @property
    def reason(self) -> Reason:
        key, expected = "advice.won_clearly" if self.won else "advice.lost_clearly", round(2 * self.expected) / 2
        return Reason(key, wins=self.wins, games=self.games, rank=self.rank, event=self.event, expected=expected)


def entry_check(evidence: Evidence, player: PlayerId) -> EntryCheck | None:
    """Of their last event, taking the opponents' entry ranks and the handicaps as they were."""
    recent = evidence.games[player][-RECENT_GAMES:]
    if not recent or not (rank := evidence.entered(player, last := recent[-1])):
        return None
    wins, chances = 0.0, []
    for game in recent:
        if game.event == last.event and (lead := evidence.entered_lead(player, game)) is not None:
            wins += game.points(player)
            chances.append(entered_chance(lead))
    of_each_score = np.ones(1)
    for chance in chances:
        of_each_score = np.convolve(of_each_score, (1 - chance, chance))
    if min(of_each_score[math.floor(wins) :].sum(), of_each_score[: math.ceil(wins) + 1].sum()) > RAREST_LUCK:
        return None
    check = EntryCheck(evidence.events[last.event].name, rank, len(chances), wins, sum(chances))
    raised = evidence.raised.get(player)
    return None if check.won and raised and raised.level > rank.level else check


# How much a school or class plays outside itself, and how it fares there.


CLOSED_SHARE = 0.1
SMALLEST_MEAN_GAP = 2.5
_SHARED_DOUBT = 0.7
"""The part of a child's deviation that does not average out over their group."""


@dataclass(frozen=True, slots=True)
class GroupAdvice:
    name: str
    """Empty for the children who are in no school or class."""
    members: tuple[PlayerId, ...]
    games: int
    """A game between two members counts for each."""
    outside: Tally
    gap: float | None
    """How many ranks stronger than their ranks the members are, on average. None where the games cannot tell."""
    flag: Flag | None

    @property
    def outside_share(self) -> float:
        return self.outside.games / self.games

    @property
    def closed(self) -> bool:
        return self.outside_share < CLOSED_SHARE

    @property
    def reason(self) -> Reason:
        games, wins, expected = self.outside
        fared = Reason("advice.group_fared", count=games, wins=wins, expected=round(expected))
        if self.gap is None:
            verdict = Reason("advice.group_unsure")
        elif self.flag is Flag.INFLATED:
            verdict = Reason("advice.group_inflated", ranks=round(-self.gap))
        elif self.flag:
            verdict = Reason("advice.group_under_ranked", ranks=round(self.gap))
        else:
            verdict = Reason("advice.group_sound")
        played = fared if games else Reason("advice.group_never_outside")
        return sentences(played, verdict, Reason("advice.group_closed") if self.closed else None)


def advise_groups(evidence: Evidence, names: Mapping[PlayerId, str]) -> list[GroupAdvice]:
    """Given each player's school or class. One of anchors alone, such as an adults' club, needs no advice."""
    groups: dict[str, list[PlayerId]] = defaultdict(list)
    for player, name in names.items():
        if evidence.games[player] and (name or player not in evidence.anchors):
            groups[name_key(name)].append(player)
    advised = (
        _advise(evidence, names[members[0]], members)
        for members in groups.values()
        if not evidence.anchors.issuperset(members)
    )
    return sorted(advised, key=lambda group: (not group.flag, not group.name, name_key(group.name)))


def _advise(evidence: Evidence, name: str, members: list[PlayerId]) -> GroupAdvice:
    """An anchor's rank comes from outside, so a game against one counts as outside even within the group."""
    children = [player for player in members if player not in evidence.anchors]
    inside = set(children)
    outside = evidence.tally(
        (player, game, rank)
        for player in children
        for game in evidence.games[player]
        if game.opponent(player) not in inside
        and (rank := evidence.held(player, game.date) or game.rank(player) or evidence.declared.get(player))
    )
    gaps = [
        RankEstimate(evidence.estimate(player).level - rank.level, evidence.estimate(player).deviation)
        for player in children
        if (rank := evidence.rank(player)) and not doubt(evidence, player)
    ]
    games = sum(len(evidence.games[player]) for player in children)
    if outside.games < FEWEST_GAMES or not gaps:
        return GroupAdvice(name, tuple(members), games, outside, None, None)
    gap = RankEstimate(fmean(gap.level for gap in gaps), _SHARED_DOUBT * fmean(gap.deviation for gap in gaps))
    flag = direction(gap, SMALLEST_MEAN_GAP)
    can_tell = flag or gap.deviation < SMALLEST_MEAN_GAP
    return GroupAdvice(name, tuple(members), games, outside, gap.level if can_tell else None, flag)
