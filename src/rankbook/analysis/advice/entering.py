"""The rank to enter a child at, and their chance of a certificate there."""

import math
from collections import defaultdict
from collections.abc import Mapping
from statistics import NormalDist, fmean

from rankbook.analysis.advice.evidence import Evidence
from rankbook.analysis.advice.flags import FEWEST_GAMES, Flag, is_absent
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.rules.cga.engine import Cga
from rankbook.rules.cga.ranks import next_step
from rankbook.rules.cga.settings import CgaSettings

# In deviations below the estimate.
_CAUTION, _FIRST_TIMERS_CAUTION = 0.4, 0.8
_MOST_UNSURE_CAUTION = 2
"""Ranks below the declared one, for a first-timer whom the games cannot place."""
_NEIGHBOURS = 4
"""Ranks either side, within which a child finds their opponents."""
_WIDEST_DEVIATION = 2.5
"""Doubt past this is shared with the opponents, and so changes no result."""
_SWISS_DAMPING = 0.75
"""Winners meet winners, so a lead counts for less over an event than in one game."""
_SPREAD = [NormalDist().inv_cdf((step + 0.5) / 9) for step in range(9)]


def entry_rank(
    evidence: Evidence, settings: CgaSettings, player: PlayerId, flags: Mapping[Flag, Reason], *, sure: bool
) -> tuple[Rank, Reason]:
    """Never below the certificate held, where a child could earn nothing."""
    held, estimate = evidence.held(player), evidence.estimate(player)
    usual = Cga(settings).default_entry_rank(evidence.players[player], held) or evidence.rank(player)
    weakest = settings.groups[0].weakest.level
    if raised := evidence.raised.get(player):
        usual, weakest = _stronger(raised, usual), max(weakest, raised.level)
    if player in evidence.anchors:
        rank = _stronger(evidence.declared[player], held)
        return rank, Reason("advice.enter", rank=rank)
    if held is None and not (usual and settings.group(usual) is settings.champions):
        level = round(estimate.level - _FIRST_TIMERS_CAUTION * estimate.deviation)
        if not sure and (declared := evidence.rank(player)):
            level = min(max(level, declared.level - _MOST_UNSURE_CAUTION), declared.level)
        rank = Rank.at(max(level, weakest))
        return rank, Reason("advice.enter_first", rank=rank)
    usual, cautious = (
        _stronger(usual or evidence.declared[player], held),
        Rank.at(round(estimate.level - _CAUTION * estimate.deviation)),
    )
    if Flag.INFLATED in flags and held and not raised:
        return held, Reason("advice.enter_inflated", rank=held)
    if Flag.UNDER_RANKED in flags and cautious.level > usual.level:
        return cautious, Reason("advice.enter_higher", rank=cautious, usual=usual)
    return usual, Reason("advice.enter", rank=usual)


def certificate_chances(
    evidence: Evidence, settings: CgaSettings, entries: Mapping[PlayerId, Rank]
) -> dict[PlayerId, float]:
    """At an event that everybody enters as suggested. There is none for a champion, or on too few games."""
    leads = {player: evidence.estimate(player).level - rank.level for player, rank in entries.items()}
    by_level = defaultdict(list)
    for player, games in evidence.games.items():
        if games and player not in evidence.anchors and not is_absent(evidence, player):
            by_level[entries[player].level].append(leads[player])
    field = {}
    for level in {rank.level for rank in entries.values()}:
        near = [lead for other in range(level - _NEIGHBOURS, level + _NEIGHBOURS + 1) for lead in by_level[other]]
        field[level] = sum(near) / (len(near) + 1)
    chances = {}
    for player, rank in entries.items():
        is_known = len(evidence.games[player]) >= FEWEST_GAMES and not is_absent(evidence, player)
        if not is_known or settings.group(rank) is settings.champions:
            continue
        step = next_step(settings, rank, 0, evidence.held(player))
        lead, deviation = leads[player] - field[rank.level], min(evidence.estimate(player).deviation, _WIDEST_DEVIATION)
        each_game = (evidence.chance(_SWISS_DAMPING * (lead + z * deviation)) for z in _SPREAD)
        chances[player] = fmean(_at_least(step[0], settings.games, chance) for chance in each_game) if step else 0.0
    return chances


def _at_least(wins: int, games: int, chance: float) -> float:
    return sum(math.comb(games, won) * chance**won * (1 - chance) ** (games - won) for won in range(wins, games + 1))


def _stronger(rank: Rank, other: Rank | None) -> Rank:
    return other if other and other.level > rank.level else rank
