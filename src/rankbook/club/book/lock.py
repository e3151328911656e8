"""Writers take turns, and leave a stamp by which readers see that they have been."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.db.models import QuerySet

from rankbook.club.book.models import Club
from rankbook.club.prepared import prepared


@contextmanager
def write_lock() -> Iterator[Club]:
    """A transaction that no other writer of the book runs beside, in this process or another."""
    with transaction.atomic():
        (club,) = _locked_club()
        yield club


@prepared
def _locked_club() -> QuerySet[Club]:
    return Club.objects.select_for_update()


class Stamps(NamedTuple):
    """As `Club` has them."""

    stamp: UUID
    stamp_besides_results: UUID
    stamp_besides_rounds: UUID


class StampReach(IntEnum):
    """How many of the stamps a change renews."""

    RESULTS = 1
    """Nothing but ratings, and games for which a report is stored."""
    ROUNDS = 2
    ANYTHING = 3


def stamps() -> Stamps:
    """Every poll asks, so even `prepared` takes too long."""
    with connection.cursor() as cursor:
        cells = cursor.execute("SELECT stamp, stamp_besides_results, stamp_besides_rounds FROM book_club").fetchone()
    return _read_stamps(*cells)


def renew_stamps(reach: StampReach = StampReach.ANYTHING) -> None:
    """In the transaction that makes the change."""
    Club.objects.update(**dict.fromkeys(Stamps._fields[:reach], uuid4()))


@lru_cache(maxsize=1)
def _read_stamps(*cells: UUID | str) -> Stamps:
    return Stamps(*(UUID(str(cell)) for cell in cells))
