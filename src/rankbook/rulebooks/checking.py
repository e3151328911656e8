"""Turns a TOML table into a settings dataclass, and names each key and value that does not fit."""

import math
import re
import types
from dataclasses import MISSING, fields, is_dataclass
from datetime import date, time
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin, get_type_hints

from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.rules.system import BadSetting, Bounds

KeyPath: TypeAlias = tuple[str | int, ...]
_LARGEST_NUMBER = 1e9


class Checker:
    def __init__(self, file: str, text: str) -> None:
        self._file = file
        self._lines = text.split("\n")
        self._problems: list[Note] = []

    def settings(self, kind: type, table: dict[str, Any]) -> Any:
        settings = self._read(kind, table, ())
        if self._problems:
            raise Refusal(*self._problems)
        return settings

    def _read(self, kind: Any, value: Any, path: KeyPath) -> Any:
        origin, arguments = get_origin(kind), get_args(kind)
        if origin is Annotated:
            return self._bounded(self._read(arguments[0], value, path), arguments[1], path)
        if origin in (Union, types.UnionType):  # TOML has no null, so "" stands for None
            return None if value == "" else self._read(arguments[0], value, path)
        if origin is Literal:
            fits = value in arguments
            return value if fits else self._wrong(path, value, Reason("rulebook.one_of", choices=arguments))
        if origin is tuple:
            if not isinstance(value, list):
                return self._wrong(path, value, Reason("rulebook.a_list"))
            return tuple(self._read(arguments[0], member, (*path, i)) for i, member in enumerate(value))
        if kind is not Rank and (origin is dict or is_dataclass(kind)):
            if not isinstance(value, dict):
                return self._wrong(path, value, Reason("rulebook.a_table"))
            if origin is not dict:
                return self._dataclass(kind, value, path)
            key_kind, value_kind = arguments
            return {
                self._read(key_kind, k, (*path, k)): self._read(value_kind, v, (*path, k)) for k, v in value.items()
            }
        return self._scalar(kind, value, path)

    def _scalar(self, kind: type, value: Any, path: KeyPath) -> Any:
        is_number = type(value) in (int, float) and abs(value) <= _LARGEST_NUMBER and math.isfinite(value)
        try:
            if kind is Rank and isinstance(value, str):
                return Rank.parse(value)
            if kind in (date, time) and isinstance(value, str):
                return (date if kind is date else time).fromisoformat(value)
        except ValueError:
            return self._wrong(path, value, _WANTED[kind])
        if kind in (int, float):
            fits = is_number and (kind is float or value == int(value))
            return kind(value) if fits else self._wrong(path, value, _WANTED[kind])
        return value if type(value) is kind else self._wrong(path, value, _WANTED[kind])

    def _bounded(self, value: float | None, bounds: Bounds, path: KeyPath) -> float | None:
        if value is None:
            return None
        if bounds.above is not None and value <= bounds.above:
            self._wrong(path, value, Reason("rulebook.above", bound=bounds.above))
        elif bounds.least is not None and value < bounds.least:
            self._wrong(path, value, Reason("rulebook.at_least", bound=bounds.least))
        elif bounds.most is not None and value > bounds.most:
            self._wrong(path, value, Reason("rulebook.at_most", bound=bounds.most))
        return value

    def _dataclass(self, kind: Any, table: dict[str, Any], path: KeyPath) -> Any:
        hints, before = get_type_hints(kind, include_extras=True), len(self._problems)
        absent = {field.name: field for field in fields(kind) if field.name not in table}
        for key in (key for key in table if key not in hints):
            from difflib import get_close_matches

            if meant := get_close_matches(key, absent, n=1):
                del absent[meant[0]]
                self._report((*path, key), Reason("rulebook.misspelt_key", key=_dotted((*path, key)), meant=meant[0]))
            else:
                self._report((*path, key), Reason("rulebook.unknown_key", key=_dotted((*path, key)), keys=tuple(hints)))
        for key, field in absent.items():
            if field.default is MISSING and field.default_factory is MISSING:
                self._report(path, Reason("rulebook.missing_key", key=_dotted((*path, key))))
        values = {key: self._read(hints[key], value, (*path, key)) for key, value in table.items() if key in hints}
        if len(self._problems) > before:
            return None
        try:
            return kind(**values)
        except BadSetting as bad:
            where = (*path, *bad.key.split("."))
            return self._report(where, Reason("rulebook.bad_setting", key=_dotted(where), cause=bad.reason))

    def _wrong(self, path: KeyPath, value: Any, wanted: Reason) -> None:
        shown = (
            f'"{value}"' if isinstance(value, str) else str(value).lower() if isinstance(value, bool) else str(value)
        )
        self._report(path, Reason("rulebook.wrong_value", key=_dotted(path), value=shown[:60], wanted=wanted))

    def _report(self, path: KeyPath, reason: Reason) -> None:
        self._problems.append(Note(reason, Place(self._file, self._line(path))))

    def _line(self, path: KeyPath) -> int | None:
        """tomllib keeps no positions, so follow the path through the text: each key after the one before."""
        at, found, pattern = 0, None, ""
        for step in path:
            if isinstance(step, str):
                pattern, skip = rf'(^|[\[{{,.])\s*"?{re.escape(step)}"?\s*[=\].]', 0
            else:
                # A member of a list: the nth [[table]] of that name, or the nth line that opens a { }.
                pattern, skip = pattern if self._lines[at].lstrip().startswith("[[") else r"^\s*\{", step
                if not any(re.search(pattern, line) for line in self._lines[at : at + 2]):
                    continue
            hits = [i for i in range(at, len(self._lines)) if re.search(pattern, self._lines[i].partition("#")[0])]
            if len(hits) <= skip:
                break
            at = found = hits[skip]
        return None if found is None else found + 1


_WANTED: dict[type, Reason] = {
    bool: Reason("rulebook.a_bool"),
    int: Reason("rulebook.a_whole_number"),
    float: Reason("rulebook.a_number"),
    str: Reason("rulebook.a_text"),
    Rank: Reason("rulebook.a_rank"),
    date: Reason("rulebook.a_date"),
    time: Reason("rulebook.a_time"),
}


def _dotted(path: KeyPath) -> str:
    return "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")
