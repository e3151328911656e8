"""The players sheet."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from rankbook.formats.builder import RecordBuilder, is_dummy
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.cells import BadCell, Converter
from rankbook.formats.sheets.date_column import DateColumn
from rankbook.formats.sheets.grid import Block, Sheet
from rankbook.formats.sheets.headers import Header, heading_key
from rankbook.model.games import UNDATED
from rankbook.model.players import Player, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason

_RATINGS = ("rating", "cga_rating", "peak")
_LONGEST_CODE = 3
_YEAR = re.compile(r"(1[89]|20)\d\d")


def _optional_text(cell: str) -> str:
    return (
        ""
        if cells.plain(cell) in ("-", "–", "—", "n/a", "#n/a", "null", "\\n")
        else cells.text(cells.without_error(cell))
    )


def _identifier(cell: str) -> str:
    return cells.identifier(cells.without_error(cell))


def _aliases(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(cells.text, re.split(r"[;|\n；]", _optional_text(cell.replace("\n", ";"))))))


def _titles(cell: str) -> tuple[str, ...]:
    """A space parts codes, as in `CC CA`, but not the words of a name such as `Chess Conqueror`."""
    titles: list[str] = []
    for part in () if cells.is_blank(cell) else re.split(r"[,;|/，；、]", _optional_text(cell.replace("\n", ";"))):
        words = part.split()
        titles += words if all(len(word) <= _LONGEST_CODE for word in words) else [" ".join(words)]
    return tuple(titles)


def _rating(column: str) -> Callable[[str], float | None]:
    return partial(cells.number, column, -99_999, 99_999)


_READ: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("name", "family_name", "given_name"), cells.name),
    **dict.fromkeys(("print_name", "native_name", "club", "country", "sex", "email", "level"), _optional_text),
    **dict.fromkeys(("id", "household", "egf_pin", "aga_id", "ffg_licence", "fide_id"), _identifier),
    **{column: _rating(column) for column in _RATINGS},
    **{column: partial(cells.whole_number, column, 9_999_999) for column in ("games", "cga_games")},
    **{column: partial(cells.flag, column) for column in ("subscriber", "anchor")},
    **dict.fromkeys(("rank", "certificate"), cells.rank),
    "aliases": _aliases,
    "titles": _titles,
    **dict.fromkeys(("fide_title", "section", "school_class"), _optional_text),
    "deviation": partial(cells.number, "deviation", 0, 9_999),
    "volatility": partial(cells.number, "volatility", 0, 99),
    "confidence": partial(cells.number, "confidence", 0, 100),
}
_DATES = ("born", "as_of", "last_played")


def read_players(sheet: Sheet, header: Header, builder: RecordBuilder) -> None:
    builder.record.has_players_sheet = True
    converters = {column: Converter(read, builder) for column, read in _READ.items() if column in header.columns}
    dates = DateColumn(builder)
    lines: list[int] = []
    columns: dict[str, list[Any]] = {column: [] for column in header.columns}
    years: list[str] = []
    for whole in sheet.blocks(header, builder):
        block = whole.only([_is_player(whole, row, header) for row in range(len(whole.lines))])
        lines += block.lines
        builder.check_players(len(lines))
        for column, index in header.columns.items():
            written = block.columns[index]
            if column == "born":
                found = [year if _YEAR.fullmatch(year := cells.identifier(cell)) else "" for cell in written]
                written = ["" if year else cell for year, cell in zip(found, written, strict=True)]
                years += found
            elif column in _RATINGS:
                written = cells.ungrouped(written, sheet.separator)
            read = dates.days if column in _DATES else converters[column].column
            columns[column] += read(written, block.lines)
    if any(problem.reason.key == "sheet.error_value" for problem in builder.problems):
        return  # a text that was refused is None, of which no player can be made
    for column in columns.keys() & {"as_of", "last_played"}:
        columns[column] = [None if day == UNDATED else day for day in dates.settled(columns[column])]
    builder.note_scale(cell for column in ("rank", "certificate") for cell in converters.get(column, ()))
    if sheet.name and _are_shares(columns.get("confidence", [])):
        columns["confidence"] = [share and round(100 * share, 10) for share in columns["confidence"]]
        builder.note(Reason("sheet.confidence_shares"))
    if "level" in columns and "rank" not in columns:
        _take_ranks_from_levels(columns, builder)
    for column in columns.keys() & {"section", "club", "school_class"}:  # u10 and U10 are one
        first: dict[str, str] = {}
        columns[column] = [first.setdefault(name_key(name), name) for name in columns[column]]
    if "born" in columns:
        columns["born"] = [year or day for year, day in zip(years, dates.birthdays(columns["born"]), strict=True)]
    rows: Iterator[dict[str, Any]] = (
        dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
    )
    if "family_name" in columns and "given_name" not in columns and "family_name" not in header.cells:
        rows = map(_beside_surname, rows)
    _add_players([(line, player_of(row)) for line, row in zip(lines, rows, strict=True)], builder)


def _take_ranks_from_levels(columns: dict[str, list[Any]], builder: RecordBuilder) -> None:
    """Under `Level` a chess academy writes `Beginner`, and a Go teacher `15 kyu`."""
    ranks: dict[str, Rank] = {}
    for level in dict.fromkeys(columns["level"]):
        with suppress(BadCell):
            if rank := cells.rank(level):
                ranks[level] = rank
    if ranks:
        columns["rank"] = [ranks.get(level) for level in columns["level"]]
        columns["level"] = ["" if level in ranks else level for level in columns["level"]]
        builder.note(Reason("sheet.levels_are_ranks"))
        builder.note_scale(ranks)


def _beside_surname(row: dict[str, Any]) -> dict[str, Any]:
    """Under `Name, Surname` the name is the given one, unless it has the surname in it."""
    name, family = row.get("name"), row["family_name"]
    if name and family and name_key(family) not in name_key(name):
        return row | {"name": "", "given_name": name}
    return row


def _are_shares(confidences: list[float | None]) -> bool:
    """A workbook keeps 45% as 0.45."""
    return any(confidences) and max(filter(None, confidences)) <= 1


def _is_player(block: Block, row: int, header: Header) -> bool:
    """Not an empty row, the header again, or a sum."""
    known = [(block.columns[index][row], header.cells[index]) for index in header.columns.values()]
    if all(heading_key(cell) == heading_key(heading) for cell, heading in known):
        return False
    filled = next((cell for cell, _ in known if any(map(str.isalnum, cell))), None)
    return filled is not None and cells.plain(filled).rstrip(": ") not in cells.TOTALS


def player_of(row: dict[str, Any]) -> Player:
    name, family, given = (row.pop(column, None) or "" for column in ("name", "family_name", "given_name"))
    if given and not family and name and name_key(given) not in name_key(name):  # "Name" beside "First name"
        name, family = "", name
    if family and not given and not name:  # "Nom" alone
        name, family = family, ""
    unspaced = all(part and min(part) >= "\u3400" for part in (family, given))
    name = name or ("" if unspaced else " ").join(filter(None, (family, given)))
    return Player(name, family_name=family, given_name=given, **row)


def _add_players(rows: list[tuple[int, Player]], builder: RecordBuilder) -> None:
    first: dict[tuple[str, str], tuple[int, Player]] = {}
    for line, player in _with_namesakes_apart(rows):
        if not player.name:
            if not any(problem.place and problem.place.line == line for problem in builder.problems[-20:]):
                builder.problem(Reason("sheet.name_missing"), line)
            continue
        earlier_line, earlier = first.setdefault((name_key(player.name), player.id), (line, player))
        if earlier_line != line and earlier == replace(player, name=earlier.name):
            builder.note(Reason("sheet.player_repeated", name=player.name, line=earlier_line), line)
        elif earlier_line != line:
            builder.problem(Reason("sheet.player_twice", name=player.name, line=earlier_line), line)
        elif not is_dummy(player.name):
            builder.add_player(player)


def _with_namesakes_apart(rows: list[tuple[int, Player]]) -> list[tuple[int, Player]]:
    """Rows of one name are two children where a detail shows it. Each gets its line as an id, for games to name."""
    kinds: dict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    firsts = [
        line if player.id else kinds[name_key(player.name)].setdefault(_particulars(player), line)
        for line, player in rows
    ]
    several = {name for name, found in kinds.items() if any(len(set(it) - {""}) > 1 for it in zip(*found, strict=True))}
    return [
        (line, replace(player, id=player.id or f"#{first}") if name_key(player.name) in several else player)
        for (line, player), first in zip(rows, firsts, strict=True)
    ]


def _particulars(player: Player) -> tuple[str, ...]:
    numbers = (player.fide_id, player.egf_pin, player.aga_id, player.ffg_licence)
    return name_key(player.club), name_key(player.school_class), name_key(player.household), player.born[:4], *numbers
