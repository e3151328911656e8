"""The advice for each child."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist

from rankbook.analysis.advice.entering import certificate_chances, entry_rank
from rankbook.analysis.advice.entry_checks import EntryCheck, entry_check
from rankbook.analysis.advice.evidence import Evidence
from rankbook.analysis.advice.flags import Flag, doubt, flags_of
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.cga.settings import CgaSettings

_RANGE = NormalDist().inv_cdf(0.9)


@dataclass(frozen=True, slots=True)
class ChildAdvice:
    player: PlayerId
    games: int
    anchor: bool
    held: Rank | None
    estimate: Rank
    low: Rank
    high: Rank
    """From `low`, the weaker end, to here is an 80% range."""
    doubt: Reason | None
    """Why the games cannot tell. There are then no flags, and the estimate is little more than the declared rank."""
    flags: Mapping[Flag, Reason]
    entry_rank: Rank
    entering: Reason
    chance: float | None
    """Of a certificate at the entry rank."""
    check: EntryCheck | None
    """What the last event alone says. Only a child with a `doubt` has one."""

    @property
    def reason(self) -> Reason:
        if self.anchor:
            return Reason("advice.anchor")
        placed = Reason("advice.estimate", estimate=self.estimate, low=self.low, high=self.high, count=self.games)
        chance = None if self.chance is None else Reason("advice.chance", percent=self.percent or 0)
        checked = self.check.reason if self.check else None
        return sentences(self.doubt or placed, checked, *self.flags.values(), self.entering, chance)

    @property
    def percent(self) -> int | None:
        """The chance, no more exactly than it is known, and never a promise."""
        if not self.chance:
            return None if self.chance is None else 0
        return min(max(5 * round(20 * self.chance), 5), 95)


def advise_children(evidence: Evidence, settings: CgaSettings) -> list[ChildAdvice]:
    """The flagged first, then those to look at, and the anchors last, each from the strongest down."""
    doubts = {player: doubt(evidence, player) for player in evidence.players}
    flags = {player: flags_of(evidence, player) for player in evidence.players}
    entries = {p: entry_rank(evidence, settings, p, flags[p], sure=not doubts[p]) for p in evidence.players}
    chances = certificate_chances(evidence, settings, {player: rank for player, (rank, _) in entries.items()})

    def advice(player: PlayerId) -> ChildAdvice:
        level, deviation = evidence.estimate(player)
        estimate, low, high = (Rank.at(round(level + side * _RANGE * deviation)) for side in (0, -1, 1))
        about = (player, len(evidence.games[player]), player in evidence.anchors, evidence.held(player))
        check = entry_check(evidence, player) if doubts[player] else None
        return ChildAdvice(
            *about, estimate, low, high, doubts[player], flags[player], *entries[player], chances.get(player), check
        )

    return sorted(
        map(advice, evidence.players),
        key=lambda child: (
            not child.flags,
            not child.check,
            child.anchor,
            -child.estimate.level,
            evidence.players[child.player].name,
        ),
    )
