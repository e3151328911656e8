"""A replay's memory as plain JSON values, so that it can be put away and taken up again."""

import types
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import date, datetime, time
from enum import Enum
from functools import cache
from typing import Any, Union, get_args, get_origin, get_type_hints

from rankbook.model.ranks import Rank
from rankbook.rules.system import RatingSystem

_PLAIN = frozenset({int, float, str, bool, type(None)})


def save(system: RatingSystem[Any, Any]) -> dict[str, Any]:
    return {"standings": encode(system.states), "period": encode(system.period)}


def restore(system: RatingSystem[Any, Any], checkpoint: dict[str, Any]) -> None:
    system.states = {player: decode(system.standing_type, stored) for player, stored in checkpoint["standings"]}
    system.period = None if checkpoint["period"] is None else decode(system.period_type, checkpoint["period"])


def encode(value: Any) -> Any:
    """Dataclasses and named tuples become lists of their fields, and dicts lists of pairs."""
    if value is None or isinstance(value, (int, float, str)):
        return value
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, Rank):
        return str(value)
    if names := _field_names(value.__class__):
        parts = [getattr(value, name) for name in names]
        return [part if part.__class__ in _PLAIN else encode(part) for part in parts]
    if isinstance(value, set | frozenset):
        return sorted(map(encode, value))
    return [encode(part) for part in (value.items() if isinstance(value, dict) else value)]


def decode(kind: Any, stored: Any) -> Any:
    """The value of this annotated type that `encode` turned into `stored`."""
    return _decoder(kind)(stored)


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) else ()


@cache
def _decoder(kind: Any) -> Callable[[Any], Any]:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        (present,) = (_decoder(argument) for argument in arguments if argument is not type(None))
        return lambda stored: None if stored is None else present(stored)
    if origin is dict:
        key, value = map(_decoder, arguments)
        return lambda stored: {key(k): value(v) for k, v in stored}
    if origin is tuple and arguments[-1] is not Ellipsis:
        return _record_decoder(lambda *values: values, arguments)
    if origin in (tuple, list, set, frozenset):
        member = _decoder(arguments[0])
        return lambda stored: origin(map(member, stored))
    if kind is Rank:
        return Rank.parse
    if kind in (date, datetime, time):
        from_text: Callable[[Any], Any] = kind.fromisoformat
        return from_text
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        hints = get_type_hints(kind)
        names = [field.name for field in fields(kind)] if is_dataclass(kind) else kind._fields
        return _record_decoder(kind, tuple(hints[name] for name in names))
    return kind if isinstance(kind, type) and issubclass(kind, Enum) else lambda stored: stored


def _record_decoder(make: Any, kinds: tuple[Any, ...]) -> Callable[[Any], Any]:
    decoders = [_decoder(kind) for kind in kinds]
    return lambda stored: make(*[decoder(part) for decoder, part in zip(decoders, stored, strict=True)])
