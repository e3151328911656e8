"""Everything that was read."""

from dataclasses import dataclass, field

from rankbook.model.events import Event
from rankbook.model.games import EventId, Games
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Note


@dataclass(slots=True)
class Record:
    """Players, events and games. Every id in the games is a key here, and engines take the games in play order."""

    players: dict[PlayerId, Player] = field(default_factory=dict)
    events: dict[EventId, Event] = field(default_factory=dict)
    games: Games = field(default_factory=Games)
    notes: list[Note] = field(default_factory=list)
    """What was assumed or skipped in reading."""
    has_players_sheet: bool = False
