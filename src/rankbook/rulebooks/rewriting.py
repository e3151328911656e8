"""Writing a filled-in outline back into a rulebook's text. Whatever was not changed keeps its layout and comments."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import MISSING
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, Comment, Table, Whitespace

from rankbook.model.reasons import Reason, Refusal
from rankbook.rulebooks.outline import Column, Grid, KeyPath, Section


def rewritten(text: str, sections: Sequence[Section]) -> str:
    """The result has still to be checked, with `parse_rulebook`."""
    document = tomlkit.parse(text)
    for section in sections:
        for setting in section.settings:
            if _is_written(setting.column, setting.typed) or setting.path[-1] in _table_at(document, section.path):
                _put(document, setting.path, setting.column.read(setting.typed))
        for grid in section.grids:
            _put(document, grid.path, _value_of(grid))
    return tomlkit.dumps(document)


def _is_written(column: Column, typed: str) -> bool:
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
