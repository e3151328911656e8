"""Digests of all that a page is drawn from, so that publishing draws only the pages that may have changed.

They are taken from the rows themselves, and so hold whichever door a change came by, after an undo or a restore too.
A page that shows something new must have it in its stamp.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import BooleanField, DateField, F, Model, QuerySet, TextField
from django.db.models.functions import Cast

from rankbook import __version__
from rankbook.club.awards.judging import go_events
from rankbook.club.awards.models import Certificate, DanRating, EventHost, Picture, Stationery
from rankbook.club.book.club import the_club
from rankbook.club.book.models import (
    Checkpoint,
    Edition,
    EventRow,
    FigureRow,
    GameRow,
    Guardian,
    History,
    Membership,
    PlayerRow,
    RatingList,
    SquadSeat,
    StoredLine,
)
from rankbook.club.events.state import disputes_in
from rankbook.club.fees.models import LedgerLine
from rankbook.club.publishing.models import PublicList, Site
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId
from rankbook.web.public.people import People

_SLOW_TO_READ = (BooleanField, DateField)
"""Except as text."""


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class PageStamps:
    """Of the book at one moment. Use it within a snapshot."""

    def __init__(self, people: People) -> None:
        self._people, club = people, the_club()
        self._today = club.today()
        self.paper = digest(club.name, list(_rows(Stationery)), list(_rows(Picture)))
        """Of what every certificate is printed with."""
        self.book = digest(
            __version__,
            self.paper,
            (club.kind, club.sports, club.time_zone, club.language, club.given_first),
            [list(_rows(model)) for model in (Site, PublicList, RatingList, Edition)],
            Edition.objects.filter(start__lte=self._today).count(),
        )

    def event(self, event: EventId) -> str:
        people = [(self._persons.get(player), self._people[player]) for player in sorted(self._games.came[event])]
        return digest(self.book, self._events.get(event), self._event_names.get(event), people)

    def player(self, player: PlayerId) -> str:
        return digest(self.book, self._people[player], self._careers.get(player))

    def family(self, children: Iterable[PlayerRow]) -> str:
        """With the whole of each tournament, since other children's games can decide whether it gives certificates."""
        return digest(
            self.book,
            [
                (
                    self._persons[child.id],
                    self._careers.get(child.id),
                    self._accounts.get(child.id),
                    self._languages.get(child.household_row_id or 0),
                    [self._tournaments.get(event) for event in sorted(self._games.events[child.id])],
                )
                for child in children
            ],
        )

    @cached_property
    def _games(self) -> "_Games":
        return _Games()

    @cached_property
    def _event_names(self) -> dict[EventId, str]:
        return {row.id: self._people.screened(row).name for row in EventRow.objects.only("name", "stored_setup")}

    @cached_property
    def _persons(self) -> dict[PlayerId, str]:
        due = FigureRow.objects.filter(date__gt=self._today)  # they count once their day has come
        return _by_key(_rows(PlayerRow._base_manager.all(), "id"), *(_rows(it, "player") for it in (FigureRow, due)))

    @cached_property
    def _events(self) -> dict[EventId, str]:
        """Every table of the book's own that points at an event, so that a new one cannot be missed."""
        tables = [
            _rows(model, field.name)
            for model in apps.get_app_config("book").get_models()
            for field in model._meta.concrete_fields
            if field.related_model is EventRow and model is not GameRow
        ]
        own = _rows(EventRow, "id"), _rows(EventHost, "event"), _rows(SquadSeat, "squad__event")
        return _by_key(*own, *tables, self._games.of_event.items())

    @cached_property
    def _tournaments(self) -> dict[EventId, tuple[str, bool]]:
        issued = set(Certificate.objects.values_list("event", flat=True).distinct())
        return {event: (self._events[event], event in issued) for event in go_events().values_list("id", flat=True)}

    @cached_property
    def _careers(self) -> dict[PlayerId, str]:
        names, games = self._event_names, self._games
        people = {id: digest(person) for id, person in self._people.items()} | {
            id: digest(name) for id, name in self._people.unnamed.items()
        }
        met = (
            (player, ([people.get(it) for it in sorted(games.met[player])], [names[it] for it in sorted(events)]))
            for player, events in games.events.items()
        )
        lines = StoredLine.objects.filter(generation=F("cache__generation")).order_by("cache", "player")
        history = History.objects.filter(checkpoint__in=Checkpoint.objects.filter(shown=True).values("id"))
        return _by_key(
            games.of_player.items(),
            met,
            _cells(lines.values_list("player", "cache", "state", "listing", "pending")),
            (
                (player, changes)
                for player, (changes,) in _cells(history.order_by("id").values_list("player", "changes"))
            ),
            ((player, (row, names[event])) for player, (event, *row) in _rows(Certificate, "player", "event")),
        )

    @cached_property
    def _accounts(self) -> dict[PlayerId, str]:
        names = self._event_names
        fees = ((player, (row, names[event])) for player, (event, *row) in _rows(LedgerLine, "player", "event"))
        return _by_key(fees, _rows(DanRating, "player"), _rows(Membership, "player"))

    @cached_property
    def _languages(self) -> dict[int, str]:
        return _by_key(Guardian.objects.values_list("household", "language"))


class _Games:
    def __init__(self) -> None:
        self.of_player: dict[PlayerId, bytearray] = defaultdict(bytearray)
        self.of_event: dict[EventId, bytearray] = defaultdict(bytearray)
        self.events: dict[PlayerId, set[EventId]] = defaultdict(set)
        self.met: dict[PlayerId, set[PlayerId]] = defaultdict(set)
        self.came: dict[EventId, set[PlayerId]] = defaultdict(set)
        disputes = disputes_in(EventRow.objects.filter(paired_here=True).values_list("id", flat=True))
        for id, row in _rows(GameRow.objects.filter(void=False), "id", "event", "white", "black"):
            event, white, black = row[:3]
            mark = hashlib.sha256(repr((id, row, id in disputes)).encode()).digest()[:8]
            self.of_event[event] += mark
            for player, opponent in ((white, black), (black, white)) if black else ((white, 0),):
                self.of_player[player] += mark
                self.events[player].add(event)
                self.met[player].add(opponent)
                self.came[event].add(player)
        for event, player in EventRow.objects.filter(entries__isnull=False).values_list("id", "entries__player"):
            self.came[event].add(player)


def _rows(table: type[Model] | QuerySet[Any], *first: str) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """Each row's key, which is the first of these columns, and then the others and the rest of the row."""
    rows = table if isinstance(table, QuerySet) else table._default_manager.all()
    rest = [
        Cast(field.name, TextField()) if isinstance(field, _SLOW_TO_READ) else field.name
        for field in rows.model._meta.concrete_fields
        if field.name not in first
    ]
    return _cells(rows.order_by("pk").values_list(*first, *rest))


def _cells(rows: QuerySet[Any, Any]) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """Past Django's converters, which would take most of the time."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        while batch := cursor.fetchmany(10_000):
            yield from ((row[0], row[1:]) for row in batch)


def _by_key(*tables: Iterable[tuple[Any, object]]) -> dict[Any, str]:
    digests: dict[Any, Any] = defaultdict(hashlib.sha256)
    for table in tables:
        for key, row in table:
            digests[key].update(row if isinstance(row, bytes | bytearray) else repr(row).encode())
    return {key: each.hexdigest()[:16] for key, each in digests.items()}
