"""Players as the public may know them. A public template is given these, and never a player's row."""

from collections import defaultdict
from typing import NamedTuple

from django.utils.translation import gettext as _

from rankbook.club.book.aliases import aliases
from rankbook.club.book.models import EventRow
from rankbook.club.book.names import search_words
from rankbook.club.book.players import present_players
from rankbook.club.book.records import counted_games
from rankbook.club.publishing.site import unlisted_players
from rankbook.model.players import PlayerId


class Person(NamedTuple):
    name: str
    path: str = ""
    """Of their page, if they have one."""
    is_named: bool = True


def player_path(player: PlayerId) -> str:
    return f"players/{player}.html"


class People(dict[PlayerId, Person]):
    """Everybody who may be named. Anybody else is "A player"."""

    def __init__(self, *, with_pages: bool) -> None:
        known, unlisted = aliases(), unlisted_players()
        sides = (counted_games().order_by().values_list(side, flat=True).distinct() for side in ("white", "black"))
        played = {known.get(player, player) for side in sides for player in side} if with_pages else set()
        rows = list(present_players().only("name", "native_name", "given_name", "family_name", "display_name"))
        self._full_names: dict[str, list[set[str]]] = defaultdict(list)
        for row in rows:
            for words in (search_words(name) for name in (row.name, row.native_name) if name != row.public_name):
                self._full_names[min(words, default="")].append(set(words))
        super().__init__(
            (row.id, Person(row.public_name, player_path(row.id) if row.id in played else ""))
            for row in rows
            if row.id not in unlisted
        )

    def __missing__(self, player: PlayerId) -> Person:
        return Person(_("A player"), is_named=False)

    def screened(self, event: EventRow) -> EventRow:
        """Renamed, though not saved, if its name holds a player's: an event is often named after a game's file."""
        words = set(search_words(event.name.replace("_", " ")))
        if any(name <= words for word in words for name in self._full_names.get(word, ())):
            event.name = _("Event %(number)d") % {"number": event.id}
        return event
