"""Rankbook's own JSON, which holds everything in a record. Players and events go by their place in their list."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import MISSING, fields, is_dataclass
from datetime import date, time
from enum import Enum
from functools import cache, lru_cache, partial
from types import UnionType
from typing import TYPE_CHECKING, Any, Union, get_args, get_origin, get_type_hints

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.limits import LONGEST_CELL, MOST_GAMES, MOST_PLAYERS
from rankbook.formats.source import Source
from rankbook.formats.written import Written
from rankbook.model.events import Event
from rankbook.model.games import UNPAIRED, Game
from rankbook.model.players import NOBODY, Player
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.model.record import Record

if TYPE_CHECKING:
    from pydantic_core import CoreSchema, SchemaValidator

VERSION = 1
_MARK = re.compile(r'"format"\s*:\s*"rankbook"')
_BORN = re.compile(r"(\d{4}(-\d\d-\d\d)?)?", re.ASCII)
_MOST_OTHER_VALUES = 20 * MOST_PLAYERS
_BATCH = 2000
_LARGEST = 10**15
_LARGEST_SMALL = 99_999
"""Of the numbers that others count up to, such as rounds."""
_LARGE_FIELDS = {"id", "white", "black", "event", "games", "cga_games", "number", "table", "entries", "players"}
_MOST_ERRORS = 1000


class BadValue(Exception):
    def __init__(self, value: object, where: str) -> None:
        self.shown = json.dumps(value, default=str)[:80] if not isinstance(value, list) else "[…]"
        self.where = where[:100]


def recognises(head: str) -> bool:
    return head.lstrip().startswith("{") and bool(_MARK.search(head))


def write(record: Record) -> Written:
    """One line for each player, event and game, so that two files can be compared."""
    players = {NOBODY: NOBODY} | {number: place for place, number in enumerate(record.players)}
    events = {number: place for place, number in enumerate(record.events)}
    games = (
        game._replace(white=players[game.white], black=players[game.black], event=events[game.event])
        for game in record.games
    )
    parts = [
        f'"format":"rankbook","version":{VERSION},"has_players_sheet":{_dumps(record.has_players_sheet)}',
        _listed("players", record.players.values()),
        _listed("events", (event.renumbered(players) for event in record.events.values())),
        _listed("games", games),
    ]
    return Written(("{" + ",\n".join(parts) + "}\n").encode(errors="replace"))


def _listed(name: str, values: Iterable[object]) -> str:
    return f'"{name}":[\n' + ",\n".join(map(_dumps, map(_plain, values))) + "\n]"


def _plain(value: Any) -> Any:
    """A field is left out where it is empty and so is its default, so no later change of default alters a file."""
    if isinstance(value, date | time | Rank):
        return str(value)
    if isinstance(value, frozenset):
        return sorted(value)
    named = ((name, getattr(value, name), default) for name, default in _defaults(value.__class__).items())
    return {name: part for name, part, default in named if part != default or not _is_empty(name, part)}


_dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain).encode


def _is_empty(name: str, value: object) -> bool:
    return not value or value == date.min or name == "colours_known"


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    if is_dataclass(kind):
        return {field.name: field.default for field in fields(kind)}
    return {name: kind._field_defaults.get(name, MISSING) for name in kind._fields}


def read(source: Source) -> Record:
    builder = RecordBuilder(source)
    try:
        root = _parse(builder)
        builder.record.has_players_sheet = _checked(bool, root.get("has_players_sheet", False), "has_players_sheet")
        for player in _checked(tuple[Player, ...], root.get("players", []), "players"):
            if not player.name.strip() or not _BORN.fullmatch(player.born):
                raise BadValue(player.born if player.name.strip() else player.name, "players")
            builder.add_player(player)
        for event in _checked(tuple[Event, ...], root.get("events", []), "events"):
            builder.add_event(event)
        _check_numbers(builder.record)
    except BadValue as bad:
        raise builder.refusal(Reason("file.json_value", where=bad.where, value=bad.shown)) from None
    return builder.finish()


def _parse(builder: RecordBuilder) -> dict[str, Any]:
    """Games go into the record as the parser meets them, so that no list of a million objects is ever built."""
    text = builder.source.text()
    version = re.search(r'"version"\s*:\s*(\d{1,9})', text)
    if version is None or int(version[1]) != VERSION:
        raise builder.refusal(Reason("file.json_version", version=version[1] if version else "?", known=VERSION))
    games = text.count('"result"')
    if games > MOST_GAMES:
        raise builder.refusal(Reason("file.too_many_games", most=MOST_GAMES))
    others = 4 * (text.count("[") + text.count("{") - games) + text.count(",") - games * len(Game._fields)
    if max(others, 4 * text.count("[")) > _MOST_OTHER_VALUES:
        raise builder.refusal(Reason("file.too_many_players", most=MOST_PLAYERS))
    batch: list[dict[str, Any]] = []

    def flush() -> None:
        checked = _checked(tuple[Game, ...], batch, "games", len(builder.record.games))
        columns = zip(Game._fields, zip(*checked, strict=True), strict=False)
        defaults = Game._field_defaults
        builder.add_games({n: cells for n, cells in columns if n not in defaults or set(cells) != {defaults[n]}})
        batch.clear()

    def take(stored: dict[str, Any]) -> dict[str, Any] | None:
        if "result" not in stored:
            return stored
        batch.append(stored)
        if len(batch) == _BATCH:
            flush()
        return None

    try:
        root = json.loads(text, object_hook=take)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "JSON")
        raise builder.refusal(Reason("file.damaged", cause=cause), getattr(error, "lineno", None)) from None
    if batch:
        flush()
    if not isinstance(root, dict) or root.get("games", []) != [None] * len(builder.record.games):
        raise BadValue("…", "games")
    return root


def _check_numbers(record: Record) -> None:
    """Every number stands for a player or an event of the file."""
    known = {number: number for number in record.players}
    for event in record.events.values():
        try:
            event.renumbered(known)
        except KeyError as error:
            raise BadValue(error.args[0], "events") from None
    games = record.games
    for white, black, result, event in zip(*map(games.column, ("white", "black", "result", "event")), strict=True):
        seated = black == NOBODY if result in UNPAIRED else black in known and black != white
        if not (seated and white in known and event in record.events):
            raise BadValue({"white": white, "black": black, "result": result, "event": event}, "games")


def _checked(kind: Any, stored: Any, name: str, before: int = 0) -> Any:
    """The value of this annotated type. `before` is how many of the list were read earlier."""
    from pydantic_core import ValidationError

    try:
        return _validator(kind).validate_python(stored)
    except ValidationError as error:
        if error.error_count() > _MOST_ERRORS:  # listing them would take more memory than the file
            raise BadValue([], name) from None
        first = error.errors()[0]
        path = [step + before if not depth else step for depth, step in enumerate(first["loc"])]  # type: ignore[operator]
        steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path if step != "[key]")
        raise BadValue(first["input"], name + "".join(steps)) from None


@cache
def _validator(kind: Any) -> "SchemaValidator":
    from pydantic_core import SchemaValidator

    return SchemaValidator(_schema(kind))


def _schema(kind: Any, largest: int = _LARGEST_SMALL) -> "CoreSchema":
    """What the file may hold for this annotated type."""
    from pydantic_core import core_schema as schema

    origin, arguments, then = get_origin(kind), get_args(kind), schema.no_info_after_validator_function
    text = schema.str_schema(strict=True, max_length=LONGEST_CELL)
    if origin in (Union, UnionType):
        return schema.nullable_schema(_schema(arguments[0], largest))
    if origin is dict:
        return schema.dict_schema(then(int, text), _schema(arguments[1]), strict=True)
    if origin in (tuple, frozenset):
        return then(origin, schema.list_schema(_schema(arguments[0], largest), strict=True, fail_fast=True))
    if kind in (Rank, date, time) or issubclass(kind, Enum):
        parse = {Rank: Rank.parse, date: date.fromisoformat, time: _local_time}.get(kind, kind)
        return then(lru_cache(maxsize=4096)(parse), text)
    if kind is float:
        number = schema.float_schema(strict=True, allow_inf_nan=False, ge=-largest, le=largest)
        return schema.no_info_wrap_validator_function(_as_written, number)
    if kind in (int, str, bool):
        whole = schema.int_schema(strict=True, ge=-largest, le=largest)
        return whole if kind is int else text if kind is str else schema.bool_schema(strict=True)
    named = {
        name: schema.typed_dict_field(
            _schema(hint, _LARGEST if name in _LARGE_FIELDS else _LARGEST_SMALL), required=False
        )
        for name, hint in get_type_hints(kind).items()
    }
    return then(partial(_record, kind), schema.typed_dict_schema(named, strict=True, extra_behavior="forbid"))


def _record(kind: Any, values: dict[str, Any]) -> Any:
    try:
        return kind(**values)
    except TypeError as missing:
        raise ValueError from missing


def _as_written(number: float, check: Callable[[float], float]) -> float:
    """A whole number stays one, so that the file is written back the same."""
    check(number)
    return number


def _local_time(text: str) -> time:
    return time.fromisoformat(text).replace(tzinfo=None)
