"""Tells what each sheet holds, and has it read."""

import re
from collections.abc import Iterable

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.limits import MOST_CROSS_TABLE_CELLS, MOST_CROSS_TABLE_ROWS
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.games import read_games
from rankbook.formats.sheets.grid import Sheet
from rankbook.formats.sheets.headers import Content, Header, heading_key, missing_game_columns, nameless_players_header
from rankbook.formats.sheets.players import read_players
from rankbook.formats.source import Source
from rankbook.model.reasons import Note, Place, Reason, Refusal, some
from rankbook.model.record import Record

_STANDINGS = re.compile(r"standings?|results?|cross ?table|place|pos|position|points|pts|score|wins|名次|成绩", re.I)
_ROUND = re.compile(r"(?:round|ronde|tour|rd|r|第)[ ._-]*([1-9][0-9]?) ?[轮輪]?")
_LISTS = re.compile(r"player|student|member|child|pupil|joueur|élève|选手|学生|棋手|名单", re.I)


def read_sheets(source: Source, sheets: list[Sheet]) -> list[Record]:
    """A record for each sheet of games or players. Empty where the file has none."""
    records, problems, unknown = [], [], []
    games = [sheet for sheet in sheets if sheet.header and sheet.header.content is Content.GAMES]
    for sheet in sheets:
        builder = RecordBuilder(source, sheet.name)
        try:
            if not (games and _is_worked_out(sheet)) and _read(sheet, builder, several=len(games) > 1):
                records.append(builder.finish())
            elif sheet.top:
                unknown.append(sheet)
        except Refusal as refusal:
            problems += in_line_order(refusal.problems)
    if not (records or problems or source.packed):
        lists = ((sheet, line) for sheet in unknown if (line := nameless_players_header(sheet.top)))
        problems += [Note(Reason("sheet.no_name_column"), Place(source.name, line, one.name)) for one, line in lists]
    if problems:
        raise Refusal(*problems)
    source.notes += [Note(Reason("sheet.skipped"), Place(source.name, sheet=one.name)) for one in unknown if records]
    return records


def in_line_order(problems: Iterable[Note]) -> list[Note]:
    """They are found a column at a time."""
    return sorted(problems, key=lambda problem: (problem.place and problem.place.line) or 0)


def checked_header(header: Header, builder: RecordBuilder) -> Header:
    if header.repeated:
        raise builder.refusal(Reason("sheet.column_twice", heading=header.repeated[0].strip()), header.line)
    read = set(header.columns.values())
    if unread := [f'"{cells.shown(cell)}"' for at, cell in enumerate(header.cells) if at not in read and cell.strip()]:
        builder.note(Reason("sheet.columns_unread", headings=some(unread), count=len(unread)), header.line)
    return header


def _note_unheaded(sheet: Sheet, header: Header, builder: RecordBuilder) -> None:
    """Of those with words. One with numbers alone only counts the rows."""
    rows = [row for line, row in sheet.top if line > header.line]
    blank = [at for at, heading in enumerate(header.cells) if not heading.strip()]
    worded = [
        at for at in blank if 2 * sum(any(map(str.isalpha, "".join(row[at : at + 1]))) for row in rows) > len(rows)
    ]
    if worded:
        builder.note(Reason("sheet.unheaded_unread", columns=some([at + 1 for at in worded])), header.line)


def _has_results(sheet: Sheet, header: Header) -> bool:
    """Rounds 1 and 2 with figures under them, and a total: the table of an event, and no mere list of players."""
    keys = [heading_key(cell) for cell in header.cells]
    rounds = [at for at, key in enumerate(keys) if re.fullmatch(r"(?:r|rd|rnd|round|ronde|第)?[12](?:rd|轮)?", key)]
    rows = [row for line, row in sheet.top if line > header.line]
    filled = [
        at for at in rounds if 2 * sum(any(map(str.isnumeric, "".join(row[at : at + 1]))) for row in rows) > len(rows)
    ]
    return len(filled) > 1 and any(re.fullmatch(r"total|pts|points|score|wins|总分|积分", key) for key in keys)


def _is_worked_out(sheet: Sheet) -> bool:
    """Standings or a cross table, which beside the games would only repeat them or mistake places for ranks."""
    if sheet.header and sheet.header.content is Content.GAMES:
        return False
    if sheet.header is None or _STANDINGS.search(sheet.name):
        return True
    return not _LISTS.search(sheet.name) and any(_STANDINGS.fullmatch(heading_key(cell)) for cell in sheet.header.cells)


def _read(sheet: Sheet, builder: RecordBuilder, *, several: bool) -> bool:
    header, source = sheet.header, builder.source
    if header and header.content is Content.GAMES:
        round = _ROUND.fullmatch(cells.plain(sheet.name))
        event = f"{source.stem} {sheet.name}" if several and not round else source.stem
        _note_unheaded(sheet, header, builder)
        read_games(sheet, checked_header(header, builder), builder, event)
        if round and not (games := builder.record.games).has("round"):
            games.set_column("round", [int(round[1])] * len(games))
    elif header and header.content is Content.LADDER_LOG:
        if sheet.name:
            return False
        raise builder.refusal(Reason("sheet.is_ladder_log"))
    elif _read_cross_table(sheet, builder):
        pass
    elif lacking := missing_game_columns(sheet.top):
        raise builder.refusal(Reason("sheet.column_missing", column=lacking[1][0]), lacking[0])
    elif header:
        if not source.players_only and _has_results(sheet, header):
            raise builder.refusal(Reason("sheet.rounds_unread"), header.line)
        _note_unheaded(sheet, header, builder)
        read_players(sheet, checked_header(header, builder), builder)
    else:
        return False
    return True


def _read_cross_table(sheet: Sheet, builder: RecordBuilder) -> bool:
    from rankbook.formats import crosstables

    rows: list[list[str]] = []
    cells, whole = 0, True
    for line, row in sheet.rows():
        if any(row):
            cells += len(row)
            if not (whole := line <= MOST_CROSS_TABLE_ROWS and cells <= MOST_CROSS_TABLE_CELLS):
                break
            rows += [*[[]] * (line - len(rows) - 1), row]  # a row's place is its line
    if not crosstables.recognises_rows(rows):
        return False
    if not whole:
        raise builder.refusal(Reason("sheet.too_many_lines", most=len(rows)))
    crosstables.read_rows(rows, builder)
    builder.source.format += " cross table"
    return True
