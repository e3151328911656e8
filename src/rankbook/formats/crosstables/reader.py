"""A cross table's games, each of which must be the same in both players' rows."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import combinations
from typing import Any

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.crosstables.layout import TITLE, Layout, LayoutRow, find_layout
from rankbook.formats.crosstables.notation import Notation, OpponentCell, compact, grid_outcomes
from rankbook.formats.crosstables.text import text_layout
from rankbook.formats.entrants import (
    MOST_CELLS,
    MOST_ROUNDS,
    OUTCOMES,
    RESULTS,
    Entrants,
    Half,
    join_halves,
    number_in,
    numbered_lines,
)
from rankbook.formats.go.egd import place_by_mcmahon
from rankbook.formats.go.people import unless_placeholder
from rankbook.formats.limits import MOST_CROSS_TABLE_ROWS
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.cells import BadCell
from rankbook.formats.sheets.date_column import DateColumn
from rankbook.formats.sheets.headers import heading_key
from rankbook.formats.sheets.outcomes import is_date
from rankbook.formats.sheets.players import player_of
from rankbook.formats.source import Source
from rankbook.model.events import Entry, Event, Setup, Sport, System
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, some
from rankbook.model.record import Record
from rankbook.model.time_control import time_control

# What the lines above a cross table say about its event.


_LABELS = {
    heading_key(label): detail
    for detail, labels in {
        "date": "date dates datum fecha data дата 日期 比赛日期",
        "place": "location venue lieu ort lugar 地点",
        "country": "federation föderation",
        "director": "tournament_director turnierdirektor",
        "time_control": "time_control bedenkzeit cadence",
        "rounds": "number_of_rounds",
        "system": "tournament_type",
    }.items()
    for label in labels.split()
}
_DETAIL = re.compile(r"([^:：(]{1,40})(?:\([^)]{0,40}\) ?)?[:：] ?(.+)")
_UNTIL = re.compile(r" (?:to|bis|au|al|-|–) |[~至]")
_UNNAMED_SHEET = re.compile(r"(?:sheet|feuil|feuille|tabelle|hoja|工作表|シート)? ?\d*", re.IGNORECASE)


def event_of(layout: Layout, sport: Sport | None, builder: RecordBuilder) -> Event:
    """Only chess-results.com is known to put the event's name above its table, on the line after its own."""
    texts = [cells.text(" ".join(dict.fromkeys(row.cells))) for row in layout.above]
    banner = next((at for at, text in enumerate(texts[:-1]) if "chess-results" in text.lower()), None)
    sheet = "" if _UNNAMED_SHEET.fullmatch(builder.sheet) else builder.sheet
    details, lines = {}, {}
    for row, text in zip(layout.above, texts, strict=True):
        if (match := _DETAIL.fullmatch(text)) and (detail := _LABELS.get(heading_key(match[1]))):
            details[detail], lines[detail] = match[2], row.line
    days = _days(details["date"], lines["date"], builder) if "date" in details else []
    country = re.search(r"\( ?([A-Z]{3}) ?\)", details.get("country", ""))
    return Event(
        f"{builder.source.stem} {sheet}".strip() if banner is None else texts[banner + 1].lstrip("# "),
        sport,
        start=min(days, default=None),
        end=max(days, default=None),
        place=details.get("place", ""),
        country=country[1] if country else "",
        director=details.get("director", ""),
        time_control=time_control(details.get("time_control", "")),
        setup=_setup(layout, details.get("system", "").lower(), details.get("rounds", "")),
    )


def _days(text: str, line: int, builder: RecordBuilder) -> list[date]:
    written = _UNTIL.split(text)[:2]
    if not all(map(is_date, written)):
        builder.note(Reason("entrants.not_a_date", text=cells.shown(text)), line)
        return []
    column = DateColumn(builder)
    return [day for day in column.settled(column.days(written, [line] * len(written))) if isinstance(day, date)]


def _setup(layout: Layout, system: str, rounds: str) -> Setup:
    if layout.is_grid:
        return Setup(System.ROUND_ROBIN)
    planned = int(rounds) if re.fullmatch(r"[0-9]{1,3}", rounds) else 0
    kind = System.ROUND_ROBIN if "robin" in system else System.DUTCH if "swiss" in system else None
    return Setup(kind, min(max(planned, *layout.results), MOST_ROUNDS))


# The players of a cross table.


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


def _values(row: LayoutRow, columns: dict[str, int], entrants: Entrants) -> dict[str, Any]:
    values = {}
    for column, at in columns.items():
        try:
            values[column] = _READ[column](row.at(at))
        except BadCell as bad:
            entrants.builder.problem(bad.reason, row.line)
    return values


# A cross table's columns that hold neither a player's details nor the games: places, scores, and the unknown.


_WORKED_OUT = re.compile(
    r"(?:tb|wtg|des|dep|доп)\d*|s+o?[sd]?os+[mw]?\d?|cuss[mw]?|dc|sb|bh\w{0,3}|m?buch\w*|berg\w*|sonn\w*|koya|prog\w*|perf\w*"
    r"|tpr|rp|aro|score|sc|mms?|pts?|points|total|wins|nbw|对手分|小分|бухгольц"
)
"""Headings of what Rankbook works out for itself."""
_MCMAHON = re.compile(r"mms?|mmscore|ma?cmahon(?:score)?")
_PLACES = frozenset({"place", "pl", "pos", "position", "platz", "名次", "место", "місце"})
_HIGHEST_SCORE = 99


def note_unread(layout: Layout, entrants: Entrants, score: int | None) -> None:
    """`score` is the column of McMahon scores, which was read."""
    builder, rounds = entrants.builder, layout.results.values()
    read = {score, *rounds, *(at for name, at in layout.columns.items() if name in DETAILS or name == "points")}
    read |= set(range(min(rounds), max(rounds) + 2)) if layout.is_grid else set()
    headings, unheaded = [], []
    for at in sorted(set(range(max((len(row.cells) for row in layout.rows), default=0))) - read):
        filled = [text for row in layout.rows if any(map(str.isalnum, text := cells.text(row.at(at))))]
        figures = [figure for figure in map(_figure, filled) if figure is not None]
        # Places, start numbers and tie-breaks are small figures. A rating is not, and is worth a note.
        is_small = len(figures) == len(filled) and all(one <= max(len(layout.rows), _HIGHEST_SCORE) for one in figures)
        heading = layout.header.at(at)
        if is_small or _WORKED_OUT.fullmatch(heading_key(heading)) or all(map(TITLE.fullmatch, filled)):
            continue
        if heading.strip():
            headings.append(f'"{cells.shown(heading)}"')
        elif len(figures) < len(filled) or at < min(rounds):
            unheaded.append(at + 1)
    if headings:
        builder.note(Reason("sheet.columns_unread", headings=some(headings), count=len(headings)), layout.header.line)
    if unheaded:
        builder.note(Reason("sheet.unheaded_unread", columns=some(unheaded)))
    if layout.skipped:
        builder.note(Reason("file.lines_unread", lines=some(layout.skipped), count=len(layout.skipped)))


def follow_scores(layout: Layout, entrants: Entrants, points: Mapping[PlayerId, float]) -> int | None:
    """Makes a McMahon of an event whose table is in the order of such a score, and gives that score's column."""
    players = [entrants.ids[number] for number in layout.numbers]
    won = [points.get(player, 0) for player in players if player != NOBODY]
    by_wins = won == sorted(won, reverse=True)
    taken = {*layout.results.values(), *(at for name, at in layout.columns.items() if name != "points")}
    for at in sorted(set(range(max((len(row.cells) for row in layout.rows), default=0))) - taken):
        heading = heading_key(layout.header.at(at))
        found = {player: _figure(row.at(at)) for player, row in zip(players, layout.rows, strict=True)}
        shown = {player: score for player, score in found.items() if player != NOBODY and score is not None}
        scores = list(shown.values())
        if len(scores) < max(len(won), 1) or scores == won or max(scores) > _HIGHEST_SCORE:
            continue
        orders = scores == sorted(scores, reverse=True) and len(set(scores)) > 1
        head_start = heading == "score" and scores[0] > 3 * len(layout.results)
        if _MCMAHON.fullmatch(heading) or ("rank" in layout.columns and orders and (head_start or not by_wins)):
            place_by_mcmahon(entrants.builder.record, shown, ("MMS", "SOSM", "SOSOSM"))
            entrants.builder.note(Reason("crosstable.mcmahon", column=at + 1), layout.header.line or None)
            return at
    if not by_wins and any(heading_key(heading) in _PLACES for heading in layout.header.cells):
        entrants.builder.note(Reason("crosstable.other_order"), layout.header.line)
    return None


def _figure(cell: str) -> float | None:
    """Also a place such as `3.` or `=3`, and a score whose half is written ½ or =."""
    return number_in(re.sub(r"(?<=\d)=$|½", ".5", compact(cell)).strip("(=#).") if compact(cell) != "½" else "0.5")


# A cross table's games, each of which must be the same in both players' rows.


_TYPED_RESULTS = {outcomes: result for result, outcomes in OUTCOMES.items()}
"""In a table typed by hand, a game that both players lost is a slip unless it is marked as a forfeit."""


def recognises_rows(rows: Sequence[Sequence[str]]) -> bool:
    return find_layout(rows) is not None


def read_rows(rows: Sequence[Sequence[str]], builder: RecordBuilder) -> None:
    """A row's place is its line."""
    _read(find_layout(rows), builder)


def recognises(head: str) -> bool:
    """Only a table set out with spaces. One with tabs or other separators is a sheet."""
    return text_layout(head.split("\n")) is not None


def read(source: Source) -> Record:
    builder = RecordBuilder(source)
    lines: list[str] = []
    for line, text in numbered_lines(builder):
        if line > MOST_CROSS_TABLE_ROWS:
            raise builder.refusal(Reason("sheet.too_many_lines", most=MOST_CROSS_TABLE_ROWS))
        lines += [*[""] * (line - len(lines) - 1), text]
    _read(text_layout(lines), builder)
    return builder.record


def _read(layout: Layout | None, builder: RecordBuilder) -> None:
    if layout is None:
        raise builder.refusal(Reason("crosstable.unclear"))
    if layout.second_table:
        raise builder.refusal(Reason("crosstable.second_table"), layout.second_table)
    if len(layout.rows) * len(layout.results) > MOST_CELLS:
        raise builder.refusal(Reason("entrants.too_large", most=MOST_CELLS))
    entrants = Entrants(builder)
    add_players(layout, entrants)
    notation = Notation([] if layout.is_grid else (row.at(at) for row in layout.rows for at in layout.results.values()))
    sport = _sport(layout, notation)
    if layout.is_grid:
        _read_grid(layout, entrants)
    else:
        for round in sorted(layout.results):
            _read_round(layout, notation, round, entrants)
    _check_width(layout, builder)
    points: defaultdict[PlayerId, float] = defaultdict(float)
    for game in builder.record.games:
        for player in game.players:
            points[player] += game.points(player)
    _check_totals(layout, entrants, points)
    entrants.finish(event_of(layout, sport, builder))
    note_unread(layout, entrants, follow_scores(layout, entrants, points))


def _check_width(layout: Layout, builder: RecordBuilder) -> None:
    """Under a header that is too short the wrong columns are taken for rounds, and their cells are not to blame."""
    headings, *widths = (
        max((at for at, cell in enumerate(row.cells, 1) if cell.strip()), default=0)
        for row in (layout.header, *layout.rows)
    )
    if builder.problems and layout.header.line and 2 * sum(width > headings for width in widths) > len(widths):
        builder.problems.clear()
        raise builder.refusal(
            Reason("crosstable.short_header", headings=headings, cells=max(widths)), layout.header.line
        )


def _sport(layout: Layout, notation: Notation) -> Sport | None:
    if "rank" in layout.columns:
        return Sport.GO
    if notation.styles & {"chess", "letter first"} or {"rating", "country"} <= layout.columns.keys():
        return Sport.CHESS
    return None


def _read_round(layout: Layout, notation: Notation, round: int, entrants: Entrants) -> None:
    halves, unpaired, unread = {}, [], set()
    column = layout.results[round]
    for number, row in zip(layout.numbers, layout.rows, strict=True):
        written = row.at(column)
        found = notation.read(written)
        if isinstance(found, OpponentCell):
            halves[number] = Half(
                found.opponent, found.colour, found.outcome, cells.shown(written), row.line, found.stones
            )
        elif found is None:
            unread.add(number)
            entrants.builder.problem(Reason("crosstable.bad_cell", round=round, text=cells.shown(written)), row.line)
        elif "rank" in layout.columns and compact(written) == "0=":
            unpaired.append((number, Result.ABSENT))  # McMahon's half point for a missed round is no half win.
        else:
            unpaired.append((number, found))
    from_program = compact(layout.header.at(column)) == f"{round}.rd"
    readable = {number: half for number, half in halves.items() if half.opponent not in unread}
    join_halves(entrants, round, readable, RESULTS if from_program else _TYPED_RESULTS)
    for number, result in unpaired:
        if halves or result is not Result.ABSENT:
            entrants.add_game(Game(entrants.ids[number], NOBODY, result, round=round))


def _read_grid(layout: Layout, entrants: Entrants) -> None:
    """Beside 1 and 0, plus and minus are forfeits. Alone they are Go's wins and losses."""
    rows, builder = dict(zip(layout.numbers, layout.rows, strict=True)), entrants.builder
    has_points = any("1" in layout.grid_cell(row, number) for row in layout.rows for number in rows)
    for first, second in combinations(sorted(rows), 2):
        cell, other_cell = layout.grid_cell(rows[first], second), layout.grid_cell(rows[second], first)
        mine, theirs = (grid_outcomes(one, signs_are_forfeits=has_points) for one in (cell, other_cell))
        for outcomes, text, number in ((mine, cell, first), (theirs, other_cell, second)):
            if outcomes is None:
                builder.problem(Reason("crosstable.bad_grid_cell", text=cells.shown(text)), rows[number].line)
        if mine is None or theirs is None:
            continue
        results = [_TYPED_RESULTS.get(both) for both in zip(mine, theirs, strict=False)]
        if None in results or len(mine) != len(theirs):
            names = {"name": entrants.name(first), "opponent": entrants.name(second)}
            written = {"cell": cells.shown(cell), "other_cell": cells.shown(other_cell)}
            builder.problem(Reason("crosstable.grid_disagrees", **names, **written), rows[first].line)
            continue
        for result in filter(None, results):
            entrants.add_game(Game(entrants.ids[first], entrants.ids[second], result, colours_known=False))


def _check_totals(layout: Layout, entrants: Entrants, points: Mapping[PlayerId, float]) -> None:
    """Where most totals differ they count something else, such as McMahon points, and prove nothing."""
    wrong = []
    for number, row in zip(layout.numbers, layout.rows, strict=True):
        total = number_in(compact(row.at(layout.columns.get("points"))).replace("½", ".5"))
        if total is not None and (player := entrants.ids[number]) != NOBODY and total != points[player]:
            wrong.append((entrants.name(number), row.line))
    if 0 < len(wrong) <= len(layout.rows) / 2:
        entrants.builder.note(Reason("crosstable.totals", names=some([name for name, _ in wrong])), wrong[0][1])
