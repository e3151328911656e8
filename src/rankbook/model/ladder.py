"""The lines of a ladder's log."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from rankbook.model.players import NOBODY, PlayerId


class Verb(StrEnum):
    JOIN = "join"
    WITHDRAW = "withdraw"
    CHALLENGE = "challenge"
    WIN = "win"
    DRAW = "draw"
    SEEN = "seen"
    HOLIDAY = "holiday"
    BACK = "back"
    RATING = "rating"
    SUBSCRIBE = "subscribe"
    UNSUBSCRIBE = "unsubscribe"
    FORFEIT = "forfeit"
    """The player forfeits to the opponent."""
    CANCEL = "cancel"
    REPORT = "report"
    """The game has been played, and its result waits to be confirmed."""
    REMOVE = "remove"


ENDINGS = frozenset({Verb.WIN, Verb.DRAW, Verb.FORFEIT, Verb.CANCEL})
NEEDS_OPPONENT = ENDINGS | {Verb.CHALLENGE, Verb.REPORT}


@dataclass(frozen=True, slots=True)
class Action:
    time: datetime
    """Without a zone. A time that was written with one is in UTC."""
    verb: Verb
    player: PlayerId
    opponent: PlayerId = NOBODY
    value: float | None = None
    line: int | None = None
    """In the log, whose header is line 1."""
