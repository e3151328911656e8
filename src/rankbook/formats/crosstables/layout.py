"""Where a cross table stands in a sheet: its header, its players' rows, and its columns of results."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from rankbook.formats.crosstables.notation import (
    compact,
    grid_outcomes,
    is_diagonal,
    is_round_cell,
    names_opponent,
    pairing,
)
from rankbook.formats.entrants import MOST_ROUNDS, rank_in
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.grid import TOP_ROWS
from rankbook.formats.sheets.headers import Content, find_header, heading_key
from rankbook.model.players import name_key

_OWN_HEADINGS = {
    heading_key(heading): column
    for column, headings in {
        "name": "naam nombre nome navn namn nimi spieler teilnehmer jméno nazwisko имя фио игрок "
        "ім'я імя піб гравець участник учасник",
        "rating": "rtgi rtgint eloi fide_rating irtg gor рейт рейтинг",
        "national_rating": "rtgn rtgnat elon loc nrtg dwz twz",
        "club": "club/city verein/ort verein team клуб klub",
        "country": "feder land co cn nat фед страна країна",
        "id": "loc_id",
        "fide_id": "intl_id",
        "egf_pin": "pin",
        "fide_title": "title tit",
        "points": "pts pt points total pkt punkte wins nbw 胜场 总分 очки",
    }.items()
    for heading in headings.split()
}
_START_NUMBER = frozenset({"no", "nr", "sno", "snr", "num", "number", "startno", "startnumber", "序号", "编号", "番号"})
_RANK = frozenset({"rk", "gr", "grade", "level", "niveau", "strength", "kyudan", "dankyu"})
_NOT_RANKS = frozenset({"cat", "category", "group", "form", "year", "klasse"})
_US_CHESS = ["pair", "playername"]
_NUMBERED = re.compile(r"(\D*)([0-9]{1,3})(\D*)")
_CHINESE_NUMBERS = str.maketrans({numeral: str(n) for n, numeral in enumerate("一二三四五六七八九十", 1)})
_PLACE = re.compile(r"[(=#]?([0-9]{1,5})[.)=]?")
_FIRST_ROUND = re.compile(r"(?:r|rd|rnd|round|ronde|runde|第)?1(?:rd|轮)?")
_LIKE_PAIRING = re.compile(r"(?=.*[0-9])(?=.*[-+=/:a-z]).{2,8}")
TITLE = re.compile(r"W?[GIFCN]M|A[GIFC]M")
_MOST_HEADERS = 3
"""Rows that are tried as the header, where several have a heading for names."""


class LayoutRow(NamedTuple):
    line: int
    cells: Sequence[str]

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass
class Layout:
    above: list[LayoutRow]
    """Titles and details."""
    header: LayoutRow
    columns: dict[str, int]
    """Those that describe the players, by the players sheet's names for them."""
    results: dict[int, int]
    """The column of each round or, in a grid, of each opponent."""
    rows: list[LayoutRow] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    """What the cells call each row."""
    start_numbers: list[int] | None = None
    is_grid: bool = False
    second_table: int | None = None
    """The line on which another table begins."""
    skipped: list[int] = field(default_factory=list)
    """The lines among the players' that are not a player's."""

    def grid_cell(self, row: LayoutRow, opponent: int) -> str:
        """A double round robin may have two columns under each heading."""
        width = self.results.get(2, 0) - self.results[1]
        return " ".join(row.at(self.results[opponent] + n) for n in range(width if width == 2 else 1)).strip()


def find_layout(sheet: Sequence[Sequence[str]]) -> Layout | None:
    """None where the rows hold no cross table. A row's place is its line."""
    rows = [LayoutRow(line, row) for line, row in enumerate(sheet, 1) if any(map(str.strip, row))]
    rows = _on_one_line(rows)
    headers = ((at, columns) for at, row in enumerate(rows[:TOP_ROWS]) if (columns := player_columns(row.cells)))
    for at, columns in islice(headers, _MOST_HEADERS):
        header = _over_the_names(rows[at], columns, rows[at + 1 :])
        if layout := _under(rows[:at], header, player_columns(header.cells), rows[at + 1 :]):
            return layout
    return _without_name_heading([row for row in rows if any(map(str.isalnum, "".join(row.cells)))])


def player_columns(headings: Sequence[str]) -> dict[str, int]:
    """Empty unless one of them is for names."""
    header = find_header([(0, headings)])
    columns = dict(header.columns) if header and header.content is Content.PLAYERS else {}
    keys = [heading_key(heading) for heading in headings]
    if not columns and (name := next((at for at, key in enumerate(keys) if _OWN_HEADINGS.get(key) == "name"), -1)) >= 0:
        return player_columns([*headings[:name], "name", *headings[name + 1 :]])
    for at, key in enumerate(keys if columns else []):
        if key in _OWN_HEADINGS:
            columns.setdefault(_OWN_HEADINGS[key], at)
    return columns


def _on_one_line(rows: list[LayoutRow]) -> list[LayoutRow]:
    """US Chess gives each player a second line, with the state, the id and rating, and each round's colour."""
    top = next((at for at, row in enumerate(rows[:TOP_ROWS]) if [*map(heading_key, row.cells[:2])] == _US_CHESS), None)
    if top is None:
        return rows
    joined, filled = rows[:top], [row for row in rows[top:] if any(map(str.isalnum, "".join(row.cells)))]
    for first, second in pairwise([*filled, LayoutRow(0, [])]):
        if [*map(heading_key, first.cells[:2])] == _US_CHESS:
            rounds = [second.at(at) for at in range(3, len(first.cells))]
            joined.append(LayoutRow(first.line, ["No", "Name", "Rating", "US Chess ID", "Total", *rounds]))
        elif first.at(0).strip().isdecimal():
            id, _, rated = second.at(1).partition("/")
            rating = re.search(r"R: *([0-9]{3,4})", rated.partition("->")[0])
            played = [(cell, second.at(at).strip()) for at, cell in enumerate(first.cells[3:], 3)]
            rounds = [f"{cell}({colour})" if names_opponent(cell) and colour else cell for cell, colour in played]
            joined.append(
                LayoutRow(first.line, [*first.cells[:2], rating[1] if rating else "", id, first.at(2), *rounds])
            )
    return joined


def _over_the_names(header: LayoutRow, columns: Mapping[str, int], below: list[LayoutRow]) -> LayoutRow:
    """Moved to the right where the rows begin with more cells than it has, so that places stand under "Name"."""
    name, sample = columns.get("name", columns.get("family_name", 0)), below[:TOP_ROWS]
    shifts = (n for n in range(4) if 2 * sum(_is_name(row.at(name + n)) for row in sample) > len(sample))
    is_placed = 2 * sum(bool(_PLACE.fullmatch(compact(row.at(name)))) for row in sample) > len(sample)
    shift = next(shifts, 0) if is_placed or not any(row.at(name).strip(" -") for row in sample) else 0
    return LayoutRow(header.line, [*[""] * shift, *header.cells])


def _under(above: list[LayoutRow], header: LayoutRow, columns: dict[str, int], below: list[LayoutRow]) -> Layout | None:
    name = columns.get("name", columns.get("family_name", 0))
    sample = below[:TOP_ROWS]
    numbered = sorted(_numbered_columns(header), key=lambda results: -_pairings(sample, results))
    for results in [*numbered[:3], _opponents_by_name(header, below, name)]:
        if len(results) > 1 and _is_grid(layout := _filled(Layout(above, header, columns, results), below, name)):
            return layout
    headed = next((one for one in numbered if _pairings(sample, one) or _has_rounds(header, sample, one)), {})
    found = _columns_of_pairings(sample, columns)
    if not headed and not found:
        return None
    layout = _filled(Layout(above, header, columns, headed or dict(enumerate(found, 1))), below, name)
    first_rounds = list(layout.results.values())[:5]
    layout.numbers = max(_numberings(layout), key=lambda numbers: _answered(layout.rows, numbers, first_rounds))
    # A column is a round, whatever its heading, if its cells name rows that name them back.
    if more := [at for at in found if at not in headed.values() and _answered(layout.rows, layout.numbers, [at])]:
        layout.results = dict(enumerate(sorted([*headed.values(), *more]), 1))
        return layout
    is_table = _answered(layout.rows, layout.numbers, first_rounds) or _has_rounds(header, sample, headed)
    return layout if headed and layout.rows and is_table else None


def _without_name_heading(rows: list[LayoutRow]) -> Layout | None:
    """The names are then in the first column of words, from the first row that names an opponent or heads a column."""
    for at, row in enumerate(rows[:TOP_ROWS]):
        name = next((n for n, cell in enumerate(row.cells[:4]) if _is_name(cell)), None)
        if name is None:
            continue
        if any(map(names_opponent, row.cells)) or (at > 0 and row.at(name) in rows[at - 1].cells[name + 1 :]):
            has_header = at > 0 and sum(map(bool, rows[at - 1].cells)) > 1
            header = rows[at - 1] if has_header else LayoutRow(0, [])
            columns = player_columns([*header.cells[:name], "name", *header.cells[name + 1 :]]) | {"name": name}
            if len(row.cells) > name + 2 and not has_header and all(rank_in(one.at(name + 1)) for one in rows[at:]):
                columns["rank"] = name + 1
            return _under(rows[: at - has_header], header, columns, rows[at:])
    return None


def _is_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not (pairing(cell) or rank_in(cell) or TITLE.fullmatch(cell.strip()))


def _numbered_columns(header: LayoutRow) -> list[dict[int, int]]:
    """Each series of headings such as `1.Rd`, `R1`, `TB1` or `1`."""
    series: defaultdict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for at, heading in enumerate(header.cells):
        key = re.sub(r"(?<=\d)(st|nd|rd|th)(?=round|$)", "", heading_key(compact(heading).translate(_CHINESE_NUMBERS)))
        if (match := _NUMBERED.fullmatch(key)) and int(match[2]):
            columns = series[match[1][:1], match[3][:1]]
            columns.setdefault(int(match[2]) if int(match[2]) not in columns else max(columns) + 1, at)
    return [one for one in series.values() if max(one) - min(one) < len(one)][:TOP_ROWS]


def _opponents_by_name(header: LayoutRow, below: list[LayoutRow], name: int) -> dict[int, int]:
    headings = {name_key(heading): at for at, heading in enumerate(header.cells) if heading.strip()}
    found = [headings.get(name_key(row.at(name))) for row in below[: len(headings)]]
    return {number: at for number, at in enumerate(found, 1) if at is not None}


def _pairings(rows: Sequence[LayoutRow], results: Mapping[int, int]) -> int:
    return sum(names_opponent(row.at(at)) for row in rows for at in results.values())


def _columns_of_pairings(rows: Sequence[LayoutRow], columns: Mapping[str, int]) -> list[int]:
    """For rounds whose headings are dates, words or nothing."""
    width = min(max((len(row.cells) for row in rows), default=0), MOST_ROUNDS)
    return [
        at
        for at in range(width)
        if at not in columns.values()
        and 4 * _pairings(rows, {1: at}) > sum(not is_diagonal(row.at(at)) for row in rows)
    ]


def _filled(layout: Layout, below: list[LayoutRow], name: int) -> Layout:
    """Adds the players' rows, without footers, rules or the header where it comes again."""
    heading, repeated = heading_key(layout.header.at(name)), 0
    waiting: list[LayoutRow] = []
    passed: list[int] = []
    is_numbered = bool(below) and any(_place(row, name) for row in below[:3])
    for row in below:
        text = row.at(name)
        if heading and heading_key(text) == heading and not _place(row, name):
            repeated = row.line
            continue
        played = [cell for at in layout.results.values() if (cell := row.at(at)).strip()]
        named = any(map(str.isalnum, text)) and cells.plain(text).rstrip(": ") not in cells.TOTALS
        if (named and (_place(row, name) or any(map(_is_result, played)))) or any(map(names_opponent, played)):
            if repeated and layout.rows and _place(row, name) == 1:
                layout.second_table = repeated
                break
            layout.skipped += passed if layout.rows else []
            layout.rows += [*waiting, row]
            waiting, passed = [], []
        elif named and not is_numbered and len(set(row.cells)) > 1:
            waiting.append(row)  # A player with no games, if more players follow.
        elif any(map(str.isalnum, "".join(row.cells))):
            passed.append(row.line)
    layout.columns = _with_rank(layout)
    starts = [at for at, heading in enumerate(layout.header.cells) if heading_key(heading) in _START_NUMBER]
    layout.start_numbers = next(filter(None, (_numbers_in(layout.rows, at) for at in starts[:3])), None)
    return layout


def _is_result(cell: str) -> bool:
    return is_round_cell(cell) or bool(grid_outcomes(cell) or _LIKE_PAIRING.fullmatch(compact(cell))) or "*" in cell


def _place(row: LayoutRow, name: int) -> int | None:
    return next((int(match[1]) for cell in row.cells[:name] if (match := _PLACE.fullmatch(compact(cell)))), None)


def _with_rank(layout: Layout) -> dict[str, int]:
    """`Rank` and `Rk` head places as often as they head Go ranks."""
    columns = {column: at for column, at in layout.columns.items() if column not in ("rank", "level")}
    headed = [at for at, heading in enumerate(layout.header.cells) if heading_key(heading) in _RANK]
    for at in (layout.columns.get("rank"), layout.columns.get("level"), *headed[:3]):
        if at is not None and any(rank_in(row.at(at)) for row in layout.rows):
            return columns | {"rank": at}
    # Ranks are plain to see under a heading in any language.
    for at in sorted(set(range(min(layout.results.values(), default=0))) - set(columns.values())):
        ranks = [rank_in(row.at(at)) for row in layout.rows[:TOP_ROWS]]
        if 2 * sum(map(bool, ranks)) > len(ranks) and heading_key(layout.header.at(at)) not in _NOT_RANKS:
            return columns | {"rank": at}
    return columns


def _numbers_in(rows: Sequence[LayoutRow], column: int) -> list[int] | None:
    numbers = [int(match[1]) for row in rows if (match := _PLACE.fullmatch(compact(row.at(column))))]
    return numbers if len(set(numbers)) == len(rows) and all(numbers) else None


def _numberings(layout: Layout) -> Iterator[list[int]]:
    """The cells name rows by their position unless the table was sorted afterwards, or shows start numbers."""
    yield list(range(1, len(layout.rows) + 1))
    yield from filter(None, (_numbers_in(layout.rows, at) for at in range(min(*layout.results.values(), 6))))


def _answered(rows: Sequence[LayoutRow], numbers: Sequence[int], columns: Sequence[int]) -> int:
    """How many cells of these columns name a row that names theirs."""
    count = 0
    for at in columns:
        found = ((number, pairing(row.at(at))) for number, row in zip(numbers, rows, strict=True))
        opponents = {number: one.opponent for number, one in found if one and one.opponent != number}
        count += sum(opponents.get(opponent) == number for number, opponent in opponents.items())
    return count


def _has_rounds(header: LayoutRow, rows: Sequence[LayoutRow], results: Mapping[int, int]) -> bool:
    """Headed as rounds and filled like them, even if no cell can be read: that is no list of players."""
    filled = [text for row in rows for at in results.values() if (text := compact(row.at(at)))]
    is_headed = _FIRST_ROUND.fullmatch(heading_key(header.at(results.get(1))))
    return bool(is_headed) and 2 * sum(bool(_LIKE_PAIRING.fullmatch(text)) for text in filled) > len(filled)


def _is_grid(layout: Layout) -> bool:
    if sorted(layout.results) != list(range(1, len(layout.rows) + 1)):
        return False
    filled = [cell for row in layout.rows[:TOP_ROWS] for n in layout.results if (cell := layout.grid_cell(row, n))]
    marks = [cell for cell in filled if not is_diagonal(cell)]
    if 2 * sum(grid_outcomes(cell) is not None for cell in marks) <= len(marks):
        return False
    for numbers in _numberings(layout):
        own = zip(numbers, layout.rows, strict=True)
        if all(number in layout.results and is_diagonal(layout.grid_cell(row, number)) for number, row in own):
            layout.numbers, layout.is_grid = numbers, True
            break
    return layout.is_grid
