"""Writers take turns."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from rankbook.club.book.models import Club


@contextmanager
def write_lock() -> Iterator[Club]:
    """A transaction that no other writer of the book runs beside, in this process or another."""
    with transaction.atomic():
        yield Club.objects.select_for_update().get()
