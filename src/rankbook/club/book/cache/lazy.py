"""A mapping that reads from the database only what an engine asks for."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, MutableMapping
from typing import TypeVar

ValueT = TypeVar("ValueT")


class Lazy(MutableMapping[int, ValueT]):
    """`load` is given the keys that are wanted, or None for all."""

    def __init__(self, load: Callable[[Collection[int] | None], Mapping[int, ValueT]]) -> None:
        self._load = load
        self._complete = False
        self.loaded: dict[int, ValueT] = {}
        self.asked: set[int] = set()

    def fetch(self, keys: Iterable[int]) -> None:
        """Loads these in one go."""
        if wanted := set(keys) - self.asked:
            self.asked |= wanted
            if not self._complete:
                self.loaded.update(self._load(wanted))

    def __getitem__(self, key: int) -> ValueT:
        if key not in self.asked:
            self.fetch((key,))
        return self.loaded[key]

    def __setitem__(self, key: int, value: ValueT) -> None:
        self.asked.add(key)
        self.loaded[key] = value

    def __delitem__(self, key: int) -> None:
        self.fetch((key,))
        del self.loaded[key]

    def __iter__(self) -> Iterator[int]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def _all(self) -> dict[int, ValueT]:
        if not self._complete:
            self._complete = True
            self.loaded.update({key: value for key, value in self._load(None).items() if key not in self.asked})
            self.asked.update(self.loaded)
        return self.loaded
