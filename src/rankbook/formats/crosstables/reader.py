"""A cross table's games, each of which must be the same in both players' rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.crosstables.details import event_of
from rankbook.formats.crosstables.layout import Layout, find_layout
from rankbook.formats.crosstables.notation import Notation, Pairing, compact, grid_outcomes
from rankbook.formats.crosstables.other_columns import follow_scores, note_unread
from rankbook.formats.crosstables.people import add_players
from rankbook.formats.crosstables.text import text_layout
from rankbook.formats.entrants import Entrants
from rankbook.formats.fields import MOST_CELLS, number_in, numbered_lines
from rankbook.formats.halves import OUTCOMES, RESULTS, Half, join_halves
from rankbook.formats.limits import MOST_CROSS_TABLE_ROWS
from rankbook.formats.sheets import cells
from rankbook.formats.source import Source
from rankbook.model.events import Sport
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, some
from rankbook.model.record import Record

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
        if isinstance(found, Pairing):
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
