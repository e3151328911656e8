"""A replay's memory as plain JSON values, so that it can be put away and taken up again."""

from dataclasses import is_dataclass
from datetime import date, time
from enum import Enum
from functools import cache
from operator import attrgetter
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from pydantic_core import SchemaSerializer, SchemaValidator, core_schema

from rankbook.model.ranks import Rank
from rankbook.rules.system import RatingSystem


def save(system: RatingSystem[Any, Any]) -> dict[str, Any]:
    return {"standings": encode(list(system.states.items())), "period": encode(system.period)}


def restore(system: RatingSystem[Any, Any], checkpoint: dict[str, Any]) -> None:
    system.states = decode(dict[int, system.standing_type], checkpoint["standings"])  # type: ignore[name-defined]
    system.period = None if checkpoint["period"] is None else decode(system.period_type, checkpoint["period"])


def encode(value: Any) -> Any:
    """Of a dataclass, or lists of them. Records become lists of their fields, and dicts lists of pairs."""
    if type(value) in (list, tuple):
        return list(map(encode, value))
    return _codec(value.__class__)[0].to_python(value, mode="json")


def decode(kind: Any, stored: Any) -> Any:
    """The value of this annotated type that `encode` turned into `stored`."""
    return _codec(kind)[1].validate_python(stored)


@cache
def _codec(kind: Any) -> tuple[SchemaSerializer, SchemaValidator]:
    return SchemaSerializer(_schema(kind), {"ser_json_inf_nan": "constants"}), SchemaValidator(_schema(kind))


def _schema(kind: Any) -> core_schema.CoreSchema:
    origin, parts = get_origin(kind), [_schema(part) for part in get_args(kind)]
    if origin in (Union, UnionType):
        return core_schema.nullable_schema(parts[0])
    if origin is dict:
        return _kept_as(core_schema.list_schema(core_schema.tuple_schema(parts)), dict, lambda own: [*own.items()])
    if origin is tuple:
        is_long = get_args(kind)[-1] is ...
        return (
            core_schema.tuple_schema(parts[:1], variadic_item_index=0) if is_long else core_schema.tuple_schema(parts)
        )
    if origin is list:
        return core_schema.list_schema(parts[0])
    if origin in (set, frozenset):
        return _kept_as(core_schema.list_schema(parts[0]), origin, sorted)
    if kind in (Rank, date, time):
        return _kept_as(core_schema.str_schema(), Rank.parse if kind is Rank else kind.fromisoformat, str)
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        hints = get_type_hints(kind)
        cells, fields = core_schema.tuple_schema(list(map(_schema, hints.values()))), attrgetter(*hints)
        return _kept_as(cells, lambda stored: kind(*stored), fields if len(hints) > 1 else lambda own: (fields(own),))
    if isinstance(kind, type) and issubclass(kind, Enum):
        return core_schema.enum_schema(kind, list(kind))
    return core_schema.any_schema()  # so that 1500 does not come back as 1500.0, or the other way round


def _kept_as(stored: core_schema.CoreSchema, read: Any, write: Any) -> core_schema.CoreSchema:
    writing = core_schema.plain_serializer_function_ser_schema(write, return_schema=stored)
    return core_schema.no_info_after_validator_function(read, stored, serialization=writing)
