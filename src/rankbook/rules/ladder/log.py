"""Replaying a ladder's log, in which any line may be refused."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from rankbook.model.ladder import Action
from rankbook.model.players import Player, PlayerId
from rankbook.rules.ladder.decisions import Denial, decide
from rankbook.rules.ladder.engine import Ladder, Member
from rankbook.rules.ladder.settings import LadderSettings


class Replayed(NamedTuple):
    ladder: Ladder
    refused: list[tuple[Action, Denial]]
    removed: list[tuple[datetime, PlayerId]]
    """For absence."""


def replay_log(
    settings: LadderSettings, players: Mapping[PlayerId, Player], log: Iterable[Action], as_of: datetime | None = None
) -> Replayed:
    """In time order, and equal times in the order given. Absent players go before each line, and at `as_of`."""
    ladder, refused, removed = Ladder(settings), [], []
    ladder.members |= {player: Member(row.rating, row.subscriber) for player, row in players.items()}
    for action in sorted(log, key=lambda action: action.time):
        if as_of and action.time > as_of:
            break
        removed += ladder.remove_absent(action.time)
        if denial := decide(ladder, action, players):
            ladder.notice(action)
            refused.append((action, denial))
        else:
            ladder.apply(action)
    return Replayed(ladder, refused, removed + (ladder.remove_absent(as_of) if as_of else []))
