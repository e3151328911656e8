"""What differs between two rulebooks of one engine, setting by setting."""

from collections.abc import Iterator
from typing import TypeAlias

from rankbook.model.reasons import Figure, Reason
from rankbook.rulebooks import Rulebook
from rankbook.rulebooks.outline import Column, Grid, KeyPath, label_of, outline
from rankbook.rules.sca.settings import ScaSettings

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


def _value(column: Column, typed: str) -> Figure:
    if column.kind is bool:
        return Reason("rulebook.on") if typed else Reason("rulebook.off")
    return (typed.removesuffix(".0") if column.kind is float else typed) or _NOTHING
