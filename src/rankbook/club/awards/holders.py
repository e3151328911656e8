"""Issued certificates with who holds them, school by school."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple, Protocol, TypeVar

from django.db.models import QuerySet

from rankbook.club.awards.models import Certificate
from rankbook.club.book.models import EntryRow, PlayerRow
from rankbook.club.database import snapshot
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId, name_key


class OfChild(Protocol):
    """A certificate or a fee."""

    @property
    def id(self) -> int: ...
    @property
    def player(self) -> PlayerRow: ...
    @property
    def school(self) -> str: ...


OfChildT = TypeVar("OfChildT", bound=OfChild)


class Held(NamedTuple):
    """An issued certificate, with its holder."""

    certificate: Certificate
    player: PlayerRow
    school: str

    @property
    def id(self) -> int:
        return self.certificate.id


def holders(certificates: QuerySet[Certificate]) -> list[Held]:
    with snapshot():
        rows = list(certificates.select_related("event"))
        schools = Schools({row.event_id for row in rows})
        players = PlayerRow.objects.in_bulk({row.player_id for row in rows})
    found = ((row, players[row.player_id]) for row in rows)
    return [Held(row, player, schools.of(player, row.event_id)) for row, player in found]


def by_school(listed: Iterable[OfChildT]) -> dict[str, list[OfChildT]]:
    """Schools and children in order of name, and those with no school last. Case and spacing split no school."""
    groups: dict[str, list[OfChildT]] = defaultdict(list)
    for each in sorted(listed, key=lambda it: (not it.school, name_key(it.school), it.player.search, it.id)):
        groups[name_key(each.school)].append(each)
    return {group[0].school: group for group in groups.values()}


def of_school(listed: Iterable[OfChildT], school: str | None) -> list[OfChildT]:
    """In the order of `by_school`. None is every school, and "" is the children with none."""
    groups = by_school(listed).items()
    return [each for name, group in groups if school is None or name_key(name) == name_key(school) for each in group]


class Schools:
    """A child's school is the one that they were entered under, else their own."""

    def __init__(self, events: Collection[EventId]) -> None:
        rows = EntryRow.objects.filter(event__in=events).exclude(school="")
        entries = rows.values_list("player", "event", "school")
        self._entered = {(player, event): school for player, event, school in entries}

    def of(self, player: PlayerRow, event: EventId) -> str:
        return self.entered(player.id, event) or player.school

    def entered(self, player: PlayerId, event: EventId) -> str:
        return self._entered.get((player, event), "")
