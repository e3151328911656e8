"""What an operation has made stale."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Min

from rankbook.club.book.aliases import played_by
from rankbook.club.book.models import AdjustmentRow, GameRow
from rankbook.club.book.positions import END, START, PlayOrder
from rankbook.model.games import EventId
from rankbook.model.players import NOBODY, PlayerId

_MOST_LINES = 500
_MOST_SEATS = 100


class Mark(NamedTuple):
    """The columns of a `PendingReplay`."""

    position: PlayOrder
    player: PlayerId | None
    news: bool


@dataclass
class Staleness:
    earliest: dict[int | None, PlayOrder] = field(default_factory=dict)
    """By list; None stands for all of them."""
    games: set[tuple[PlayOrder, PlayerId]] = field(default_factory=set)
    """Each seat of the games that were added or changed, as it was and as it is."""
    players: set[PlayerId] = field(default_factory=set)
    news: set[PlayerId] = field(default_factory=set)
    """The players of the new results among the changes. If there are any, `ratings_moved` is due."""
    events: set[EventId] = field(default_factory=set)
    """Those whose details or entries have changed."""

    def since(self, position: PlayOrder | None, rating_list: int | None = None) -> None:
        """A fact at this position was added, changed or taken away."""
        self.earliest[rating_list] = min(self.earliest.get(rating_list, END), END if position is None else position)

    def game(self, row: GameRow) -> None:
        """Call it for a new game, and both before and after a change. It costs less than `since`."""
        self.games.update((row.position, player) for player in (row.white_id, row.black_id) if player)

    def lines(self, players: Iterable[PlayerId]) -> None:
        """These players were added or removed, or start from somewhere else."""
        self.players.update(players)
        self.since(END)
        if len(self.players) > _MOST_LINES:
            self.players.clear()
            self.since(START)

    def player(self, player: PlayerId) -> None:
        """Something that engines read about this player has changed."""
        if self.earliest.get(None) == START:
            return
        ids = [player]
        self.lines(ids)
        games = GameRow.objects.filter(played_by(ids))
        for facts in (games, AdjustmentRow.objects.filter(player__in=ids)):
            self.since(facts.aggregate(first=Min("position"))["first"])

    def event(self, event: EventId) -> None:
        """Something about this event or its entries has changed."""
        self.events.add(event)
        self.since(GameRow.objects.filter(event=event).aggregate(first=Min("position"))["first"])

    def of_list(self, rating_list: int) -> PlayOrder | None:
        return min([*self._besides_games(rating_list), *(position for position, _ in self.games)], default=None)

    def marks(self, rating_list: int) -> list[Mark]:
        """What a list that has not followed is owed."""
        is_news, players = bool(self.news), self.players
        marks = [Mark(position, None, is_news) for position in self._besides_games(rating_list)]
        if len(self.games) <= _MOST_SEATS:
            marks += [Mark(position, player, player in self.news) for position, player in sorted(self.games)]
        else:
            marks += [Mark(end(self.games)[0], NOBODY, is_news) for end in (min, max)]
            players = players | self.news
        return marks + [Mark(END, player, player in self.news) for player in players]

    def _besides_games(self, rating_list: int) -> list[PlayOrder]:
        return [self.earliest[key] for key in (None, rating_list) if key in self.earliest]
