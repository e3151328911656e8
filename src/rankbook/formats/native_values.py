"""The model's values as JSON with named fields, and back with every type checked."""

import json
import types
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from datetime import date, time
from enum import Enum
from functools import cache, lru_cache, partial
from typing import Any, Union, get_args, get_origin, get_type_hints

from rankbook.formats.limits import LONGEST_CELL
from rankbook.model.ranks import Rank

Decoder = Callable[[Any], Any]
_LARGEST = 10**15
_LARGEST_SMALL = 99_999
"""Of the numbers that others count up to, such as rounds."""
_LARGE_FIELDS = {"id", "white", "black", "event", "games", "cga_games", "number", "table", "entries", "players"}


class BadValue(Exception):
    def __init__(self, value: object, where: str = "") -> None:
        self.shown = json.dumps(value, default=str)[:80] if not isinstance(value, list) else "[…]"
        self.where = where


def encode(value: Any) -> Any:
    """A field is left out where it is empty and so is its default, so no later change of default alters a file."""
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Rank):
        return str(value)
    if is_dataclass(value) or hasattr(value, "_fields"):
        named = ((name, getattr(value, name), default) for name, default in _defaults(value.__class__).items())
        return {name: encode(part) for name, part, default in named if part != default or not _is_empty(name, part)}
    if isinstance(value, dict):
        return {str(key): encode(part) for key, part in value.items()}
    return sorted(value) if isinstance(value, frozenset) else [encode(part) for part in value]


def _is_empty(name: str, value: object) -> bool:
    return not value or value == date.min or name == "colours_known"


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    if is_dataclass(kind):
        return {field.name: field.default for field in fields(kind)}
    return {name: kind._field_defaults.get(name, MISSING) for name in kind._fields}


@cache
def decoder(kind: Any, largest: int = _LARGEST_SMALL) -> Decoder:
    """A function from JSON to this annotated type, which raises BadValue for anything else."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        present = decoder(arguments[0], largest)
        return lambda stored: None if stored is None else present(stored)
    if origin is dict:
        key, member = _from_text(int), decoder(arguments[1])
        return lambda stored: {key(name): member(part) for name, part in _as(dict, stored).items()}
    if origin in (tuple, frozenset):
        member = decoder(arguments[0], largest)
        return lambda stored: origin(map(member, _as(list, stored)))
    if kind in (Rank, date, time) or issubclass(kind, Enum):
        return _from_text({Rank: Rank.parse, date: date.fromisoformat, time: _local_time}.get(kind, kind))
    if kind in (int, float):
        return partial(_number, kind, largest)
    return _record_decoder(kind) if kind not in (str, bool) else partial(_as, kind)


def _as(kind: Any, stored: Any) -> Any:
    if type(stored) is not kind or (kind is str and not _is_text(stored)):
        raise BadValue(stored)
    return stored


def _is_text(text: str) -> bool:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    return len(text) <= LONGEST_CELL and (text.isascii() or text.encode(errors="replace").decode() == text)


def _number(kind: type, largest: int, stored: Any) -> Any:
    if type(stored) not in (int, kind) or not -largest <= stored <= largest:
        raise BadValue(stored)
    return stored


def _local_time(text: str) -> time:
    return time.fromisoformat(text).replace(tzinfo=None)


def _from_text(parse: Callable[[str], Any]) -> Decoder:
    remembered = lru_cache(maxsize=4096)(parse)

    def decode(stored: Any) -> Any:
        try:
            return remembered(_as(str, stored))
        except ValueError:
            raise BadValue(stored) from None

    return decode


def _record_decoder(kind: Any) -> Decoder:
    hints = get_type_hints(kind)
    decoders = {name: decoder(hints[name], _LARGEST if name in _LARGE_FIELDS else _LARGEST_SMALL) for name in hints}

    def decode(stored: Any) -> Any:
        values = {}
        for name, part in _as(dict, stored).items():
            try:
                values[name] = decoders[name](part)
            except KeyError:
                raise BadValue(part, name) from None
            except BadValue as bad:
                bad.where = f"{name}.{bad.where}".rstrip(".")
                raise
        try:
            return kind(**values)
        except TypeError:
            raise BadValue(stored) from None

    return decode
