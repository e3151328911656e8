"""How much a school or class plays outside itself, and how it fares there."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from rankbook.analysis.advice.evidence import Evidence, Tally
from rankbook.analysis.advice.flags import FEWEST_GAMES, Flag, direction, doubt
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.strength.ranks import RankEstimate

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
