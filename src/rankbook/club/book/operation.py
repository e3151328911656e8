"""What every change to the book shares: one writer at a time, all or nothing, a line in the log, and fresh ratings."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db import connection, models, transaction
from django.dispatch import Signal

from rankbook.club.book.cache import live, replay_worker
from rankbook.club.book.cache.marks import Staleness
from rankbook.club.book.fields import Revision
from rankbook.club.book.lock import StampReach, renew_stamps, stamps, write_lock
from rankbook.club.book.models import AuditEntry, Club, Import
from rankbook.club.database import add, plain_failures, snapshot
from rankbook.club.prepared import prepared
from rankbook.model.reasons import Reason, Refusal

RowT = TypeVar("RowT", bound=models.Model)
ValueT = TypeVar("ValueT")
_LONGEST_WHY = 2000

events_changed = Signal()
"""`operation`, `events`: the ids of those whose details or entries it changed. Sent once, as the operation ends."""


@dataclass(frozen=True, slots=True)
class Actor:
    """Who acts: a person's or a token's name, and the id of their account if they have one."""

    label: str
    user: int | None = None
    is_program: bool = False


COMMAND_LINE = Actor("command line")


@dataclass
class Operation:
    actor: Actor
    club: Club
    stale: Staleness = field(default_factory=Staleness)
    """Tell it of every change to a fact that ratings depend on."""
    source: Import | None = None
    defer_replay: bool = False
    """The caller shows no ratings, so a server does all but a small append in the background."""

    def log(
        self, what: Reason, subject: int | None = None, revision: Revision | None = None, why: str = ""
    ) -> AuditEntry:
        """Name players only by id, in the figures `player` and `opponent`."""
        (entry := self.entry(what, subject, revision, why)).save()
        return entry

    def log_all(self, entries: Iterable[AuditEntry]) -> None:
        add(list(entries))

    def entry(
        self, what: Reason, subject: int | None = None, revision: Revision | None = None, why: str = ""
    ) -> AuditEntry:
        """What `log` writes, not yet saved."""
        figures = what.to_json()["figures"]
        return AuditEntry(
            actor=self.actor.label[:200],
            user=self.actor.user,
            action=what.key,
            figures=figures,
            player=figures.get("player"),
            opponent=figures.get("opponent"),
            subject=subject,
            source=self.source,
            why=why.replace("\0", " ").strip()[:_LONGEST_WHY],
            **(revision._asdict() if revision else {}),
        )


_running: ContextVar[Operation | None] = ContextVar("operation", default=None)


@contextmanager
def operation(actor: Actor, reach: StampReach = StampReach.ANYTHING) -> Iterator[Operation]:
    """Operations called inside another are part of it: they commit together, and the ratings follow once.

    The outermost one's `reach` tells the hall's pages how much to read again.
    """
    if outer := _running.get():  # a failing disk is left to the outermost, so that nobody takes it for one bad game
        with transaction.atomic():
            yield outer
        return
    with plain_failures():
        with write_lock() as club:
            token = _running.set(running := Operation(actor, club))
            try:
                yield running
                if running.stale.events:
                    events_changed.send(None, operation=running, events=running.stale.events)
            finally:
                _running.reset(token)
            behind = live.follow(running.stale, can_wait=running.defer_replay)
            renew_stamps(reach)
        replay_worker.attend(behind, defer_replay=running.defer_replay)


def read_ahead(read: Callable[[], ValueT]) -> Callable[[Operation], ValueT]:
    """Reads what an operation will need while others can still write. Ask for it before the operation writes.

    It is read again if the book has changed in between.
    """
    if connection.in_atomic_block:
        return lambda op: read()
    with plain_failures(), snapshot():
        stamp, value = stamps().stamp, read()
    return lambda op: value if op.club.stamp == stamp else read()


def find(model: type[RowT], id: Any) -> RowT:
    """The row with this id, or a refusal."""
    rows: list[RowT] = _with_id(model, id) if type(id) is int else list(model._default_manager.filter(pk=id))
    if not rows:
        raise Refusal(Reason("book.not_found"))
    return rows[0]


@prepared
def _with_id(model: type[models.Model], id: int) -> models.QuerySet[Any]:
    return model._default_manager.filter(pk=id)
