"""Replaying a ladder's log, in which any line may be refused."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from rankbook.model.ladder import Action, Verb
from rankbook.model.players import Player, PlayerId
from rankbook.rules.ladder.decisions import Denial, decide
from rankbook.rules.ladder.engine import Ladder, Member
from rankbook.rules.ladder.settings import LadderSettings


class Replayed(NamedTuple):
    ladder: Ladder
    refused: list[tuple[Action, Denial]]
    overdue: list[Action]
    """The removals for absence and the ends of challenges that time brought."""

    def timed(self, verb: Verb) -> list[Action]:
        return [action for action in self.overdue if action.verb is verb]


def replay_log(
    settings: LadderSettings, players: Mapping[PlayerId, Player], log: Iterable[Action], as_of: datetime | None = None
) -> Replayed:
    """In time order, and equal times in the order given. What is overdue happens before each line, and at `as_of`."""
    ladder, refused = Ladder(settings), []
    ladder.members |= {player: Member(row.rating, row.subscriber) for player, row in players.items()}
    overdue: dict[Action, None] = {}

    def pass_time(now: datetime) -> None:
        for due in ladder.overdue(now):
            ladder.apply(due)
            overdue[due] = None

    for action in sorted(log, key=lambda action: action.time):
        if as_of and action.time > as_of:
            break
        pass_time(action.time)
        if (
            action.verb in (Verb.REMOVE, Verb.FORFEIT, Verb.CANCEL)
            and replace(action, line=None, value=None) in overdue
        ):
            continue  # a club's log notes these too
        if denial := decide(ladder, action, players):
            ladder.notice(action)
            refused.append((action, denial))
        else:
            ladder.apply(action)
    if as_of:
        pass_time(as_of)
    return Replayed(ladder, refused, list(overdue))
