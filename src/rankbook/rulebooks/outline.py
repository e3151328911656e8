"""A rulebook as an outline of settings: reading it, writing it back, and what differs between two."""

import re
import tomllib
import types
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from itertools import takewhile
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, Union, get_args, get_origin, get_type_hints

import tomlkit
from tomlkit.items import AoT, Array, Comment, Table, Whitespace

from rankbook.model.ranks import Rank
from rankbook.model.reasons import Figure, Reason, Refusal
from rankbook.rulebooks import Rulebook
from rankbook.rules.sca.settings import ScaSettings

# A rulebook laid out for a form: its settings dataclass says what may be typed, and its comments say what it means.


KeyPath: TypeAlias = tuple[str, ...]
_HEADER = re.compile(r"\s*\[\[?\s*([\w.-]+)\s*\]")
_KEY = re.compile(r"""\s*["']?([\w-]+)["']?\s*=""")
_COMMENT = re.compile(r"""(?:[^"'#]|"[^"]*"|'[^']*')*#(.*)""")


class ValueType(NamedTuple):
    """One kind of value, and how it is typed."""

    key: str
    kind: Any
    """bool, int, float, or str for whatever else is written in quotes."""
    choices: tuple[str, ...] = ()
    many: bool = False
    """A list, typed with commas."""
    default: Any = MISSING

    def show(self, value: Any) -> str:
        if isinstance(value, list | tuple):
            return ", ".join(map(self.show, value))
        if isinstance(value, bool):
            return "true" if value else ""
        return "" if value is None or value is MISSING else str(value)

    def read(self, typed: str) -> Any:
        """What is not a number stays text, for the rulebook's reader to refuse by name."""
        if self.many:
            return [self._one(part) for part in re.split(r"[,;，、\s]+", typed) if part]
        return self._one(typed.strip())

    def _one(self, typed: str) -> Any:
        if self.kind is bool:
            return bool(typed)
        # 7,5 is a decimal comma, but 1,500 could be either.
        number = re.sub(r",(?=\d\d?$)", ".", typed.replace("−", "-"))
        if self.kind in (int, float) and re.fullmatch(r"[-+]?\d{0,12}\.?\d{1,20}", number):
            return float(number) if "." in number else int(number)
        return typed


def label_of(key: str) -> str:
    return key.replace("_", " ").capitalize()


@dataclass
class RuleSetting:
    path: KeyPath
    column: ValueType
    comment: str
    typed: str


@dataclass
class Grid:
    """A list of tables, or a table whose keys are the school's to choose."""

    path: KeyPath
    comment: str
    keyed: bool
    """The first cell of a row is its key."""
    shape: Literal["table", "list", "value"]
    """What the other cells make."""
    columns: list[ValueType]
    rows: list[list[str]]


@dataclass
class SettingGroup:
    path: KeyPath
    comment: str
    settings: list[RuleSetting] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)


def outline(rulebook: Rulebook) -> list[SettingGroup]:
    """The general settings first, then each table in the order of the dataclass."""
    table, comments = tomllib.loads(rulebook.text), _comments(rulebook.text)
    sections = list(_sections(type(rulebook.settings), table, (), comments))
    sections[0].settings.insert(0, RuleSetting(("title",), ValueType("title", str), "", rulebook.title))
    return sections


def _sections(
    kind: Any, table: Mapping[str, Any], path: KeyPath, comments: Mapping[KeyPath, str]
) -> Iterator[SettingGroup]:
    own, later = SettingGroup(path, comments.get(path, "")), list[SettingGroup]()
    for key, hint, default in _fields(kind):
        at, comment = (*path, key), comments.get((*path, key), "")
        if _is_table(hint):
            later += _sections(hint, table.get(key, {}), at, comments)
        elif get_origin(hint) is dict or (get_origin(hint) is tuple and _is_table(get_args(hint)[0])):
            grid = _grid(hint, table.get(key), at, comment)
            if path:
                own.grids.append(grid)
            else:
                later.append(SettingGroup(at, "", grids=[grid]))
        else:
            column = _column(key, hint, default)
            own.settings.append(RuleSetting(at, column, comment, column.show(table.get(key, default))))
    yield own
    yield from later


def _grid(hint: Any, value: Any, path: KeyPath, comment: str) -> Grid:
    keyed = get_origin(hint) is dict
    member = _bare(get_args(hint)[keyed])
    members = list((value or {}).values() if keyed else value or ())
    if _is_table(member):
        columns = [_column(*each) for each in _fields(member)]
        rows = [[column.show(row.get(column.key, column.default)) for column in columns] for row in members]
        grid = Grid(path, comment, keyed, "table", columns, rows)
    elif get_origin(member) is tuple:
        width = max(map(len, members), default=1)
        columns = [_column(str(number + 1), get_args(member)[0]) for number in range(width)]
        grid = Grid(path, comment, keyed, "list", columns, [list(map(columns[0].show, row)) for row in members])
    else:
        column = _column("value", member)
        grid = Grid(path, comment, keyed, "value", [column], [[column.show(row)] for row in members])
    if keyed:
        grid.columns.insert(0, ValueType("key", str))
        grid.rows = [[key, *row] for key, row in zip(value or {}, grid.rows, strict=True)]
    return grid


def _fields(kind: Any) -> list[tuple[str, Any, Any]]:
    hints = get_type_hints(kind)
    return [(each.name, _bare(hints[each.name]), each.default) for each in fields(kind)]


def _column(key: str, hint: Any, default: Any = MISSING) -> ValueType:
    many = get_origin(hint) is tuple
    kind = _bare(get_args(hint)[0]) if many else hint
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    return ValueType(key, kind if kind in (bool, int, float) else str, choices, many, default)


def _bare(hint: Any) -> Any:
    return _bare(get_args(hint)[0]) if get_origin(hint) in (Annotated, Union, types.UnionType) else hint


def _is_table(hint: Any) -> bool:
    return hint is not Rank and is_dataclass(hint)


def _comments(text: str) -> dict[KeyPath, str]:
    """Of each key and table: the lines just above it, and the rest of its own line."""
    found: dict[KeyPath, str] = {}
    table: KeyPath = ()
    above: list[str] = []
    for line in text.splitlines():
        comment = [match[1].strip()] if (match := _COMMENT.match(line)) else []
        if line.lstrip().startswith("#"):
            above += comment
            continue
        if header := _HEADER.match(line):
            table = tuple(header[1].split("."))
            found.setdefault(table, "\n".join(above + comment))
        elif key := _KEY.match(line):
            found[*table, key[1]] = "\n".join(above + comment)
        above = []
    return found


# Writing a filled-in outline back into a rulebook's text. Whatever was not changed keeps its layout and comments.


def rewritten(text: str, sections: Sequence[SettingGroup]) -> str:
    """The result has still to be checked, with `parse_rulebook`."""
    document = tomlkit.parse(text)
    for section in sections:
        for setting in section.settings:
            if _is_written(setting.column, setting.typed) or setting.path[-1] in _table_at(document, section.path):
                _put(document, setting.path, setting.column.read(setting.typed))
        for grid in section.grids:
            _put(document, grid.path, _value_of(grid))
    return tomlkit.dumps(document)


def _is_written(column: ValueType, typed: str) -> bool:
    """A value that is the default may be left out."""
    return column.default is MISSING or typed.strip() not in ("", column.show(column.default))


def _value_of(grid: Grid) -> Any:
    """A row with nothing typed in it is left out."""
    rows, columns = [row for row in grid.rows if any(cell.strip() for cell in row)], grid.columns[grid.keyed :]

    def member(row: list[str]) -> Any:
        cells = list(zip(columns, row[grid.keyed :], strict=False))
        if grid.shape == "table":
            return {column.key: column.read(cell) for column, cell in cells if _is_written(column, cell)}
        values = [column.read(cell) for column, cell in cells]
        return values if grid.shape == "list" else values[0]

    if not grid.keyed:
        return list(map(member, rows))
    keys, name = [row[0].strip() for row in rows], ".".join(grid.path)
    if "" in keys:
        raise Refusal(Reason("editor.row_unnamed", key=name))
    if twice := [key for key, count in Counter(keys).items() if count > 1]:
        raise Refusal(Reason("editor.row_twice", key=name, row=twice[0]))
    return dict(zip(keys, map(member, rows), strict=True))


def _table_at(document: Any, path: KeyPath) -> Any:
    for key in path:
        document = document.get(key, {})
    return document


def _put(table: Any, path: KeyPath, new: Any) -> None:
    for key in path[:-1]:
        table = table.setdefault(key, {})
    key = path[-1]
    old = table.get(key)
    if isinstance(old, dict | list) and old.unwrap() == new:  # type: ignore[union-attr]
        return
    if isinstance(old, Table):
        _refill_table(old, new)
    elif isinstance(old, AoT) and new:
        _refill_tables(old, new)
    elif isinstance(old, Array) and len(old) == len(new):
        for index, member in enumerate(new):
            if old.unwrap()[index] != member:
                old[index] = _inline(member)
    elif old is None or (old != new and str(old) != new):  # a date is typed as text
        table[key] = _inline(new)


def _refill_table(table: Table, new: dict[str, Any]) -> None:
    tail = _take_tail(table)
    if list(table) != list(new):
        old = {key: table.item(key) for key in table}
        for key in old:
            del table[key]
        for key, value in new.items():
            table[key] = old[key] if key in old else _inline(value)
    for key, value in new.items():
        _put(table, (key,), value)
    table.value.body.extend(tail)


def _refill_tables(tables: AoT, new: list[dict[str, Any]]) -> None:
    """Tables are added or removed ahead of those that end the list unchanged, which so keep the comments above them."""
    pairs = zip(reversed(tables.unwrap()), reversed(new), strict=False)
    kept = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    changed, wanted = len(tables) - kept, len(new) - kept
    tail = _take_tail(tables[changed - 1]) if changed else []
    for _ in range(changed - wanted):
        del tables[wanted]
    for at in range(changed, wanted):
        tables.insert(at, tomlkit.table())
    for table, values in zip(tables, new, strict=True):
        _refill_table(table, values)
    if wanted:
        _take_tail(tables[wanted - 1])
        tables[wanted - 1].value.body.extend(tail)


def _take_tail(table: Table) -> list[Any]:
    """tomlkit holds the comment above a table at the end of the table before, where it must stay."""
    body, tail = table.value.body, list[Any]()
    while body and isinstance(body[-1][1], Comment | Whitespace):
        tail.insert(0, body.pop())
    return tail


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(any(isinstance(member, dict) for member in value))
    return value


# What differs between two rulebooks of one engine, setting by setting.


_Values: TypeAlias = dict[tuple[str, ...], tuple[Figure, Figure]]
"""Each value with its label, under a key that is the same in both rulebooks."""

_NOTHING = Reason("rulebook.no_value")


def differences(old: Rulebook, new: Rulebook) -> list[Reason]:
    """Such as "K under 1400: 40 → 24". Comments and layout make no difference."""
    before, after = _values(old), _values(new)
    found = []
    for key, (label, _) in (before | after).items():
        was, now = (values[key][1] if key in values else _NOTHING for values in (before, after))
        if was != now:
            found.append(Reason("rulebook.changed", what=label, before=was, after=now))
    return found


def _values(rulebook: Rulebook) -> _Values:
    values: _Values = {}
    for section in outline(rulebook):
        for setting in section.settings:
            values[setting.path] = _label(setting.path), _value(setting.column, setting.typed)
        for grid in section.grids:
            values |= _cells(grid)
    if isinstance(rulebook.settings, ScaSettings) and (steps := rulebook.settings.established.k_steps):
        under = Reason("rulebook.k_under", rating=min(step.reached for step in steps))
        values["established", "k"] = under, values["established", "k"][1]
    return values


def _cells(grid: Grid) -> Iterator[tuple[tuple[str, ...], tuple[Figure, Figure]]]:
    """A row is known by its first cell, so that one added in the middle moves no other."""
    seen: list[str] = []
    for name, *cells in grid.rows:
        seen.append(name)
        row, key = Reason("rulebook.within", whole=_label(grid.path[-1:]), part=name), (name, str(seen.count(name)))
        for column, typed in zip(grid.columns[1:], cells, strict=False):
            if grid.path == ("established", "k_steps"):
                label = Reason("rulebook.k_from", rating=name)
            elif grid.shape == "value":
                label = row
            else:
                part = Reason("rulebook.wins", count=int(column.key)) if grid.shape == "list" else _label((column.key,))
                label = Reason("rulebook.within", whole=row, part=part)
            yield (*grid.path, *key, column.key), (label, _value(column, typed))


def _label(path: KeyPath) -> Reason:
    own = Reason("common.term", text=label_of(path[-1]), context="setting")
    return Reason("rulebook.within", whole=_label(path[:-1]), part=own) if path[:-1] else own


def _value(column: ValueType, typed: str) -> Figure:
    if column.kind is bool:
        return Reason("rulebook.on") if typed else Reason("rulebook.off")
    return (typed.removesuffix(".0") if column.kind is float else typed) or _NOTHING
