"""Public names by which every child in a hall can find their own line."""

from collections import defaultdict
from collections.abc import Iterable

from rankbook.club.book.models import PlayerRow
from rankbook.model.players import PlayerId

_MOST_LETTERS = 3


def short_names(rows: Iterable[PlayerRow]) -> dict[PlayerId, str]:
    """Two who would both be “Mei A.” become “Mei Ap.” and “Mei As.”, and “王○○” becomes “王○明”."""
    alike = defaultdict(list)
    for row in rows:
        alike[row.public_name].append(row)
    names: dict[PlayerId, str] = {}
    for group in alike.values():
        lengths = ({row.id: _longer(row, letters) for row in group} for letters in range(1, _MOST_LETTERS + 1))
        names |= max(lengths, key=lambda tried: len(set(tried.values())))
    return names


def _longer(row: PlayerRow, letters: int) -> str:
    """Never the whole name, and never more than a name that the family chose."""
    name = row.public_name
    if row.display_name or letters == 1:
        return name
    if name.endswith("○○"):
        return name[:-1] + row.name[-1] if len("".join(row.name.split())) > 2 else name
    family = row.family_name or "".join(row.name.partition(",")[0].split()[-1:])
    if name.endswith(f" {family[:1].upper()}."):
        return f"{name[:-1]}{family[1 : min(letters, len(family) - 1)]}."
    return name
