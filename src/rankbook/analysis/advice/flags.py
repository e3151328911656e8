"""When a rank is far enough from the estimate, and surely enough, to tell the teacher."""

from enum import StrEnum
from statistics import NormalDist

from rankbook.analysis.advice.evidence import Evidence
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.strength.ranks import RankEstimate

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
