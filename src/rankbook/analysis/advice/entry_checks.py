"""What one event can say: who won or lost so clearly that their entry rank deserves a look."""

import math
from dataclasses import dataclass

import numpy as np

from rankbook.analysis.advice.evidence import Evidence, entered_chance
from rankbook.analysis.advice.flags import RECENT_GAMES
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason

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
