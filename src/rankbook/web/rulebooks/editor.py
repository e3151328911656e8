"""The editor's form, which is made from a rulebook's outline."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext, ngettext, pgettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rankbook.model.reasons import Refusal
from rankbook.rulebooks import Rulebook, parse_rulebook
from rankbook.rulebooks.outline import Grid, KeyPath, RuleSetting, ValueType, label_of, outline, rewritten
from rankbook.web.shell.words import say

_MOST_ROWS = 60
_LONG_LIST = 40
_HEADINGS = {
    "certificates": (_("Entry rank"), ""),
    "first_timers": (_("Entry rank"), ""),
    "fees": (_("From rank"), _("Fee")),
    "starting.levels": (_("Level"), _("Rating")),
    "handicap.boards": (_("Board"), _("Factor")),
}
"""Of a keyed table's first column, and of its values."""


class Box(NamedTuple):
    name: str
    label: str
    column: ValueType
    typed: str
    comment: str = ""
    wrong: bool = False

    @property
    def is_tick(self) -> bool:
        return self.column.kind is bool

    @property
    def is_long(self) -> bool:
        return self.column.many and len(self.typed) > _LONG_LIST


class Editor:
    """Holds all that was typed, right or wrong, until `rulebook` makes a rulebook of it."""

    def __init__(self, base: Rulebook, posted: Mapping[str, Any] | None = None) -> None:
        self.base, self._sections = base, outline(base)
        self.errors: list[str] = []
        self._wrong: set[str] = set()
        if posted is not None:
            for section in self._sections:
                for setting in section.settings:
                    setting.typed = posted.get(_name(setting.path), "")
                for grid in section.grids:
                    _fill(grid, posted)

    def change_rows(self, action: str) -> None:
        """`add:GRID:N` puts an empty row after the first N, and `remove:GRID:N` takes out the Nth."""
        verb, _, rest = action.partition(":")
        name, _, number = rest.rpartition(":")
        for grid in (grid for section in self._sections for grid in section.grids if _name(grid.path) == name):
            at = _count(number, len(grid.rows))
            if verb == "add" and len(grid.rows) < _MOST_ROWS:
                grid.rows.insert(at, [""] * len(grid.columns))
            elif verb == "remove" and at:
                del grid.rows[at - 1]

    def rulebook(self) -> Rulebook | None:
        """None if it is refused, with the reasons in `errors`."""
        try:
            return parse_rulebook(rewritten(self.base.text, self._sections), gettext("Our own"))
        except Refusal as refusal:
            self.errors = [say(problem.reason) for problem in refusal.problems]
            self._wrong = {str(problem.reason.figures.get("key")) for problem in refusal.problems}
            return None

    def sections(self) -> Iterator[dict[str, Any]]:
        for section in self._sections:
            boxes = list(map(self._box, section.settings))
            yield {
                "title": _label(section.path[-1]) if section.path else gettext("General"),
                "comment": _help(section.comment),
                "boxes": [box for box in boxes if not box.is_tick],
                "ticks": [box for box in boxes if box.is_tick],
                "grids": [self._grid(grid, titled=grid.path != section.path) for grid in section.grids],
            }

    def _box(self, setting: RuleSetting) -> Box:
        name, label = _name(setting.path), _label(setting.path[-1])
        wrong = any(key == name or key.startswith(f"{name}[") for key in self._wrong)
        comment = _help(setting.comment).removeprefix("†").strip()
        label += " †" * setting.comment.startswith("†")
        return Box(name, label, setting.column, setting.typed, comment[:1].upper() + comment[1:], wrong)

    def _grid(self, grid: Grid, *, titled: bool) -> dict[str, Any]:
        name, headings, rows = _name(grid.path), [_heading(grid, column) for column in grid.columns], []
        for number, row in enumerate(grid.rows):
            key = f"{name}.{row[0].strip()}" if grid.keyed else f"{name}[{number + 1}]"
            cells = enumerate(zip(headings, grid.columns, row, strict=False))
            rows.append(
                [
                    Box(f"{name}:{number}:{at}", *cell, wrong=bool({key, f"{key}.{cell[1].key}"} & self._wrong))
                    for at, cell in cells
                ]
            )
        title = _label(grid.path[-1]) if titled else ""
        return {"name": name, "title": title, "comment": _help(grid.comment), "headings": headings, "rows": rows}


def _fill(grid: Grid, posted: Mapping[str, Any]) -> None:
    """A table with a column for each number of wins follows `games`: a new column repeats the last."""
    name, width = _name(grid.path), len(grid.columns)
    if grid.shape == "list" and (games := _count(posted.get("games", ""), _MOST_ROWS)):
        width = games + 1
        grid.columns[1:] = [ValueType(str(wins), grid.columns[-1].kind) for wins in range(1, width)]
    grid.rows = []
    for number in range(_count(posted.get(f"{name}:rows", ""), _MOST_ROWS)):
        row: list[str] = []
        for at in range(width):
            row.append(posted.get(f"{name}:{number}:{at}", row[-1] if row and grid.shape == "list" else ""))
        grid.rows.append(row)


def _count(typed: str, most: int) -> int:
    return min(int(typed), most) if typed.strip().isdecimal() and len(typed) < 9 else 0


def _name(path: KeyPath) -> str:
    return ".".join(path)


def _label(key: str) -> str:
    return pgettext("setting", label_of(key))


def _help(comment: str) -> str:
    """Translated for as long as it is the preset's own."""
    return comment and gettext(comment)


def _heading(grid: Grid, column: ValueType) -> str:
    first, value = _HEADINGS.get(_name(grid.path), (pgettext_lazy("of a thing", "Name"), _("Value")))
    if grid.keyed and column is grid.columns[0]:
        return str(first)
    if grid.shape == "list":
        return ngettext("%(wins)d win", "%(wins)d wins", int(column.key)) % {"wins": int(column.key)}
    return str(value) if grid.shape == "value" else _label(column.key)
