"""Changes as bytes. With JSON, printing the floats took longer than the replay that made them."""

import marshal
from collections.abc import Iterable
from datetime import date
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.elo import elo_reason
from rankbook.rules.system import Change

_FORMAT = 4
_PLAIN = frozenset({str, int, float, bool, type(None)})
_ELO_FIGURES = itemgetter("score", "opponent", "expected", "k", "change")
"""The commonest reason is stored as these alone."""

Packed: TypeAlias = tuple[Any, ...]
"""A change in plain values: those of `StoredChange`."""


class StoredChange(NamedTuple):
    game: int | None
    day: int
    before: float | None
    after: float | None
    rated: bool
    packed_reason: Any
    deviation: float | None = None

    @property
    def date(self) -> date:
        return date.fromordinal(self.day)

    @property
    def reason(self) -> Reason:
        if isinstance(self.packed_reason[0], str):
            return Reason.from_json(_as_json(self.packed_reason))
        return elo_reason(*self.packed_reason)


def pack(changes: Iterable[Change], by_player: dict[PlayerId, list[Packed]]) -> dict[PlayerId, list[Packed]]:
    """Adds the changes to their players' lists."""
    for player, day, game, before, after, reason, rated, deviation in changes:
        if type(before) not in _PLAIN or type(after) not in _PLAIN:
            before, after = _figure(before), _figure(after)
        why = tuple(map(_figure, _ELO_FIGURES(reason.figures))) if reason.key == "rating.elo" else _reason(reason)
        packed: Packed = (game and game.id, day.toordinal(), before, after, bool(rated), why)
        if deviation is not None:
            packed += (float(deviation),)
        if player in by_player:
            by_player[player].append(packed)
        else:
            by_player[player] = [packed]
    return by_player


def to_bytes(changes: list[Packed]) -> bytes:
    return marshal.dumps(changes, _FORMAT)


def from_bytes(stored: bytes | memoryview) -> list[Packed]:
    changes: list[Packed] = marshal.loads(stored)
    return changes


def _reason(reason: Reason) -> tuple[str, dict[str, Any]]:
    figures: dict[str, Any] = {**reason.figures}
    for name, part in figures.items():
        if type(part) not in _PLAIN:
            figures[name] = (part.key, {}) if type(part) is Reason and not part.figures else _figure(part)
    return reason.key, figures


def _figure(figure: Any) -> Any:
    if type(figure) is Reason:
        return _reason(figure)
    if type(figure) in _PLAIN:
        return figure
    if isinstance(figure, tuple):
        return [_figure(part) for part in figure]
    for plain in (str, float, int):  # an enum, or one of numpy's numbers
        if isinstance(figure, plain):
            return plain(figure)
    return Reason("common.text", text=figure).to_json()["figures"]["text"]


def _as_json(packed: Any) -> Any:
    if isinstance(packed, tuple):
        return {"key": packed[0], "figures": {name: _as_json(part) for name, part in packed[1].items()}}
    return [_as_json(part) for part in packed] if isinstance(packed, list) else packed
