"""Names by which every child in a hall can find their own line. No two look alike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from rankbook.club.book.models import PlayerRow
from rankbook.club.book.names import EAST_ASIAN, search_words, split_name
from rankbook.model.players import PlayerId

_MOST_LETTERS = 3
_LONGEST_TAG = 20
_SPELLINGS = _MOST_LETTERS + 1


def short_names(rows: Iterable[PlayerRow], *, full: bool = False) -> dict[PlayerId, str]:
    """Two who would both be “Mei A.” become “Mei Ap.” and “Mei As.”, and “王○○” becomes “王○明” or “○明”.

    Those whom the name cannot tell apart get their school or class, or failing that a number. With `full` the names are
    whole, and only that last step applies.
    """
    players = {row.id: row for row in sorted(rows, key=lambda row: row.id)}
    names = {id: row.name if full else row.public_name for id, row in players.items()}
    if not _alike(names):
        return names
    for step in () if full else range(2, _SPELLINGS + 1):
        _tell_apart(names, {id: _longer(row, step) or names[id] for id, row in players.items()})
    _tell_apart(names, {id: _tagged(names[id], row.school) for id, row in players.items()})
    _tell_apart(names, {id: _tagged(names[id], row.school_class) for id, row in players.items()})
    while groups := _alike(names):
        names |= {id: f"{names[id]} #{place}" for group in groups for place, id in enumerate(group, 1)}
    return names


def _tell_apart(names: dict[PlayerId, str], longer: Mapping[PlayerId, str]) -> None:
    """Gives more away only where it helps."""
    for group in _alike(names):
        tried = {id: longer[id] for id in group}
        if len(set(map(_look, tried.values()))) > 1:
            names |= tried


def _alike(names: Mapping[PlayerId, str]) -> list[list[PlayerId]]:
    groups = defaultdict(list)
    for id, name in names.items():
        groups[_look(name)].append(id)
    return [group for group in groups.values() if len(group) > 1]


def _look(name: str) -> str:
    """From across a hall, capitals and accents make no difference."""
    return "".join(search_words(name))


def _tagged(name: str, tag: str) -> str:
    return f"{name} ({tag if len(tag) <= _LONGEST_TAG else tag[: _LONGEST_TAG - 1] + '…'})" if tag else name


def _longer(row: PlayerRow, step: int) -> str | None:
    """More first letters, and at the last step the end. Never the whole name, nor more than a family chose."""
    if row.display_name:
        return None
    name, parts = row.public_name, split_name(row.name)
    if name.endswith("○○"):
        native = "".join(re.findall(EAST_ASIAN, row.family_name + row.given_name)) or parts.native
        if len(native) < 3:
            return f"○{native[1]}" if native[1:] else None
        return f"{native[0]}○{native[-1]}" if step < _SPELLINGS else f"○{native[1:]}"
    if name.endswith("…"):
        return f"{name}{parts.given[-1]}" if len(parts.given) > len(name) else None
    given, initial = name[:-3], name[-2:-1]
    spelt = (row.family_name, parts.family, parts.given)
    family = next((word for word in spelt if name.endswith(".") and word[:1].upper() == initial), "")
    if len(family) < 2:
        return None
    if step == _SPELLINGS:
        return f"{given} {initial if len(family) > 2 else ''}…{family[-1]}"
    return f"{given} {initial}{family[1 : min(step, len(family) - 1)]}."
