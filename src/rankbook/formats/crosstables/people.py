"""The players of a cross table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rankbook.formats.crosstables.layout import TITLE, Layout, Row
from rankbook.formats.entrants import Entrants
from rankbook.formats.go.people import unless_placeholder
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.cells import BadCell
from rankbook.formats.sheets.players import player_of
from rankbook.model.events import Entry


def _text(cell: str) -> str:
    return unless_placeholder(cells.text(cell))


def _identifier(cell: str) -> str:
    text = cells.identifier(cell)
    return text if text.strip("0") else ""


def _title(cell: str) -> str:
    return title if TITLE.fullmatch(title := cells.text(cell).upper()) else ""


_READ: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("name", "family_name", "given_name"), cells.name),
    **dict.fromkeys(("club", "country", "print_name", "native_name"), _text),
    **dict.fromkeys(("id", "fide_id", "egf_pin", "aga_id", "ffg_licence"), _identifier),
    **dict.fromkeys(("rating", "national_rating"), partial(cells.number, "rating", -99_999, 99_999)),
    "fide_title": _title,
    "sex": lambda cell: {"m": "m", "w": "f", "f": "f"}.get(cells.plain(cell), ""),
    "rank": cells.rank,
}


DETAILS = frozenset(_READ)


def add_players(layout: Layout, entrants: Entrants) -> None:
    columns = {column: at for column, at in layout.columns.items() if column in _READ}
    if (before := columns.get("name", 0) - 1) >= 0 and not layout.header.at(before).strip():
        columns.setdefault("fide_title", before)
    # An id that only numbers the rows would make one player of the first rows of two events.
    ids = {_identifier(row.at(columns.get("id"))) for row in layout.rows}
    if ids == {str(number) for number in range(1, len(layout.rows) + 1)}:
        del columns["id"]
    entrants.builder.note_scale(row.at(columns.get("rank")) for row in layout.rows)
    starts = dict(zip(layout.numbers, layout.start_numbers or [], strict=False))
    for number, row in zip(layout.numbers, layout.rows, strict=True):
        values = _values(row, columns, entrants)
        national = values.pop("national_rating", None)
        player = player_of(values | {"rating": values.get("rating") or national or None})
        family, _, given = (part.strip() for part in player.name.partition(","))
        if given and not player.given_name:
            player = replace(player, family_name=family, given_name=given)
        entrants.add(number, player, Entry(starts.get(number), player.rank, player.rating, player.club), row.line)


def _values(row: Row, columns: dict[str, int], entrants: Entrants) -> dict[str, Any]:
    values = {}
    for column, at in columns.items():
        try:
            values[column] = _READ[column](row.at(at))
        except BadCell as bad:
            entrants.builder.problem(bad.reason, row.line)
    return values
