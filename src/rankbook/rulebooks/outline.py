"""A rulebook laid out for a form: its settings dataclass says what may be typed, and its comments say what it means."""

import re
import tomllib
import types
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, Union, get_args, get_origin, get_type_hints

from rankbook.model.ranks import Rank
from rankbook.rulebooks import Rulebook

KeyPath: TypeAlias = tuple[str, ...]
_HEADER = re.compile(r"\s*\[\[?\s*([\w.-]+)\s*\]")
_KEY = re.compile(r"""\s*["']?([\w-]+)["']?\s*=""")
_COMMENT = re.compile(r"""(?:[^"'#]|"[^"]*"|'[^']*')*#(.*)""")


class Column(NamedTuple):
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
class Setting:
    path: KeyPath
    column: Column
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
    columns: list[Column]
    rows: list[list[str]]


@dataclass
class Section:
    path: KeyPath
    comment: str
    settings: list[Setting] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)


def outline(rulebook: Rulebook) -> list[Section]:
    """The general settings first, then each table in the order of the dataclass."""
    table, comments = tomllib.loads(rulebook.text), _comments(rulebook.text)
    sections = list(_sections(type(rulebook.settings), table, (), comments))
    sections[0].settings.insert(0, Setting(("title",), Column("title", str), "", rulebook.title))
    return sections


def _sections(kind: Any, table: Mapping[str, Any], path: KeyPath, comments: Mapping[KeyPath, str]) -> Iterator[Section]:
    own, later = Section(path, comments.get(path, "")), list[Section]()
    for key, hint, default in _fields(kind):
        at, comment = (*path, key), comments.get((*path, key), "")
        if _is_table(hint):
            later += _sections(hint, table.get(key, {}), at, comments)
        elif get_origin(hint) is dict or (get_origin(hint) is tuple and _is_table(get_args(hint)[0])):
            grid = _grid(hint, table.get(key), at, comment)
            if path:
                own.grids.append(grid)
            else:
                later.append(Section(at, "", grids=[grid]))
        else:
            column = _column(key, hint, default)
            own.settings.append(Setting(at, column, comment, column.show(table.get(key, default))))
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
        grid.columns.insert(0, Column("key", str))
        grid.rows = [[key, *row] for key, row in zip(value or {}, grid.rows, strict=True)]
    return grid


def _fields(kind: Any) -> list[tuple[str, Any, Any]]:
    hints = get_type_hints(kind)
    return [(each.name, _bare(hints[each.name]), each.default) for each in fields(kind)]


def _column(key: str, hint: Any, default: Any = MISSING) -> Column:
    many = get_origin(hint) is tuple
    kind = _bare(get_args(hint)[0]) if many else hint
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    return Column(key, kind if kind in (bool, int, float) else str, choices, many, default)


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
