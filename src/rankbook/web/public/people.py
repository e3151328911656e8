"""Players as the public may know them. A public template is given these, and never a player's row."""

from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from rankbook.club.book.club import the_club
from rankbook.club.book.households import outsiders
from rankbook.club.book.lock import stamps
from rankbook.club.book.mentions import Mentions, spellings
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.names import search_words
from rankbook.club.book.players import present_players
from rankbook.club.book.records import counted_games
from rankbook.club.publishing.site import unlisted_players
from rankbook.model.events import System
from rankbook.model.players import PlayerId

NAME_COLUMNS = (
    "name",
    "native_name",
    "given_name",
    "family_name",
    "family_first",
    "display_name",
    "print_name",
    "aliases",
    "named_by_program",
    "school_row",
    "class_row",
)


class Person(NamedTuple):
    name: str
    path: str = ""
    """Of their page, if they have one."""
    is_named: bool = True


def player_path(player: PlayerId) -> str:
    return f"players/{player}.html"


class NameGoingOut(NamedTuple):
    player: PlayerRow
    shown: str
    """Blank for one who is kept off the public pages."""
    verified: str
    """On their certificates' pages, where it is another."""
    is_whole: bool
    """It hides nothing of their name."""


def names_going_out() -> list[NameGoingOut]:
    """Everybody whom a public page may name, with those first whose whole name would be there."""
    unlisted, names = unlisted_players(), []
    for row in present_players():
        shown, verified = ("", "") if row.id in unlisted else (row.public_name, row.verified_name)
        is_whole = bool(shown) and "".join(search_words(row.name)) in "".join(search_words(shown))
        names.append(NameGoingOut(row, shown, "" if verified == shown else verified, is_whole))
    return sorted(names, key=lambda name: not name.is_whole)


class EventNames:
    """Keeps these players' full names out of events' names: an event is often named after a game's file."""

    def __init__(self, rows: Iterable[PlayerRow]) -> None:
        self.mentions = cache(Mentions(name for row in rows for name in {*spellings(row)} - {"", row.public_name}))

    def screened(self, event: EventRow) -> EventRow:
        """Renamed if need be, though not saved."""
        if event.stored_setup.get("system") == System.LESSON:  # its name would give away a child's class
            event.name = _("Lesson")
        elif self.mentions(event.name):
            event.name = _("Event %(number)d") % {"number": event.id}
        return event


class People(dict[PlayerId, Person]):
    """Everybody who may be named. Anybody else is "A player"."""

    def __init__(self, *, with_pages: bool) -> None:
        unlisted = unlisted_players()
        white, black = (Exists(counted_games().filter(**{side: OuterRef("id")})) for side in ("white", "black"))
        played = set(PlayerRow.objects.filter(white | black).values_list("id", flat=True)) if with_pages else set()
        self.outsiders = set(outsiders(the_club().today()).values_list("player", flat=True))
        """Guests and those who have left are named in results, but have no page and are on no list."""
        played -= self.outsiders
        rows = list(present_players().only(*NAME_COLUMNS))
        names = EventNames(rows)
        self.screened, self.is_named_in = names.screened, names.mentions
        self.unnamed = {row.id: row.public_name for row in rows if row.id in unlisted}
        """Their short names, which only the families of their opponents see."""
        self.verified = {row.id: row.verified_name for row in rows if row.print_name}
        super().__init__(
            (row.id, Person(row.public_name, player_path(row.id) if row.id in played else ""))
            for row in rows
            if row.id not in unlisted
        )

    def __missing__(self, player: PlayerId) -> Person:
        return Person(_("A player"), is_named=False)


def shared_people(*, with_pages: bool) -> People:
    """For pages that are served: the same until the book or the day changes. Call it in a snapshot."""
    return _people_at(stamps().stamp_besides_results, the_club().today(), with_pages)


@lru_cache(maxsize=1)
def _people_at(stamp: UUID, day: date, with_pages: bool) -> People:
    return People(with_pages=with_pages)
