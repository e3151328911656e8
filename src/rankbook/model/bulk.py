"""Work that makes millions of small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_YOUNG_OBJECTS = 2_000_000


@contextmanager
def in_bulk() -> Iterator[None]:
    """Has Python look for reference cycles seldom. These objects form none, and looking took half of a replay."""
    usual = gc.get_threshold()
    gc.set_threshold(_YOUNG_OBJECTS, *usual[1:])
    try:
        yield
    finally:
        if usual[0] != _YOUNG_OBJECTS:  # else it is for an outer call, or another thread, to put back
            gc.set_threshold(*usual)
