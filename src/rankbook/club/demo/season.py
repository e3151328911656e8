"""Playing made-up events through the real pairing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import TypeAlias

from rankbook.model.events import Event
from rankbook.model.games import EventId, Game, Result
from rankbook.model.players import Player, PlayerId
from rankbook.model.record import Record
from rankbook.tournament.pairing import pair
from rankbook.tournament.tournament import Tournament

ROUNDS = 5
Decide: TypeAlias = Callable[[Game], Result]


@dataclass
class Season:
    record: Record = field(default_factory=lambda: Record(has_players_sheet=True))
    classes: dict[PlayerId, str] = field(default_factory=dict)

    def enrol(self, player: Player, school_class: str) -> PlayerId:
        number = len(self.record.players)
        self.record.players[number], self.classes[number] = player, school_class
        return number

    def class_list(self, name: str) -> Record:
        members = {number: player for number, player in self.record.players.items() if self.classes[number] == name}
        return Record(members, has_players_sheet=True)

    def announce(self, event: Event) -> EventId:
        self.record.events[number := len(self.record.events)] = event
        return number

    def hold(self, event: Event, decide: Decide) -> tuple[EventId, list[Game]]:
        """Pairs and plays every round."""
        number = self.announce(event)
        tournament = Tournament.of(self.record, number)
        for _ in range(ROUNDS):
            games = pair(tournament).games(tournament)
            tournament = tournament.with_games(
                game._replace(result=decide(game)) if game.result is Result.UNFINISHED else game for game in games
            )
        self.record.games.extend(tournament.games)
        return number, list(tournament.games)


def saturday(today: date, weeks_ago: int) -> date:
    """Counted back from the last one before today."""
    return today - timedelta(days=(today.weekday() + 1) % 7 + 1, weeks=weeks_ago)
