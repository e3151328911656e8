"""The log of a challenge ladder, in any kind of sheet."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time
from functools import partial
from typing import Any

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.joining import FileRecord, join
from rankbook.formats.reading import players_parts, sheets_of
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.cells import BadCell, Converter
from rankbook.formats.sheets.date_column import DateColumn
from rankbook.formats.sheets.grid import Sheet
from rankbook.formats.sheets.headers import Content, Header, heading_key
from rankbook.formats.sheets.reader import checked_header, in_line_order, read_sheets
from rankbook.formats.source import Source
from rankbook.formats.unpacking import unpacked
from rankbook.model.games import UNDATED
from rankbook.model.ladder import NEEDS_OPPONENT, Action, Verb
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.model.record import Record

_OTHER_WORDS = {"leave": Verb.WITHDRAW, "won": Verb.WIN, "wins": Verb.WIN, "beat": Verb.WIN, "drew": Verb.DRAW}
_VERBS = {verb.value: verb for verb in Verb} | _OTHER_WORDS


def read_ladder_log(source: Source, players: Source | Sequence[Source] | None = None) -> tuple[Record, list[Action]]:
    """Everybody in the log or on the players sheet, and the actions in time order, equal times in file order."""
    notes: list[Note] = []
    parts = players_parts(players, notes)
    logs = []
    for plain in unpacked([source]):
        for sheet in sheets_of(plain):
            if sheet.header and sheet.header.content is Content.LADDER_LOG:
                logs.append((plain, sheet, sheet.header))
            elif sheet.header and sheet.header.content is Content.PLAYERS and (sheet.name or plain.packed):
                parts += [FileRecord(plain, one) for one in read_sheets(plain, [sheet]) if one.has_players_sheet]
        notes += plain.notes
    if len(logs) != 1:
        raise source.refusal(Reason("sheet.several_logs") if logs else Reason("sheet.no_ladder_log"))
    plain, sheet, header = logs[0]
    builder = RecordBuilder(plain, sheet.name)
    actions = _actions(sheet, checked_header(header, builder), builder)
    if builder.problems:
        raise Refusal(*in_line_order(builder.problems))
    record, numbers = join([*parts, FileRecord(plain, builder.record)], source.options)
    record.notes[:0] = notes
    if any(old != new for old, new in numbers[-1].items()):
        number = {NOBODY: NOBODY} | numbers[-1]
        actions = [replace(one, player=number[one.player], opponent=number[one.opponent]) for one in actions]
    return record, sorted(actions, key=lambda action: action.time)


def _actions(sheet: Sheet, header: Header, builder: RecordBuilder) -> list[Action]:
    at, dates = header.columns, DateColumn(builder)
    players: Converter[PlayerId] = Converter(partial(_player, builder), builder)
    converters: dict[str, Converter[Any]] = {
        "action": Converter(_verb, builder),
        "player": players,
        "opponent": players,
        "value": Converter(partial(cells.number, "value", -99_999, 99_999), builder),
    }
    columns: dict[str, list[Any]] = {name: [] for name in ("line", "day", "clock", *converters)}
    heading = heading_key(header.cells[at["action"]])
    for whole in sheet.blocks(header, builder):
        rows = zip(whole.columns[at["action"]], whole.columns[at["player"]], strict=True)
        block = whole.only([cells.text(verb + name) and heading_key(verb) != heading for verb, name in rows])
        written = dates.written(block, at) if "date" in at else block.columns[at["time"]]
        columns["line"] += block.lines
        columns["day"] += dates.days(written or [], block.lines)
        columns["clock"] += dates.times(written or [], block.lines)
        for name, converter in converters.items():
            column = block.columns[at[name]] if name in at else [""] * len(block.lines)
            if name == "value":  # beside any other action it is a remark
                verbs = columns["action"][len(columns["value"]) :]
                column = [cell if verb is Verb.RATING else "" for verb, cell in zip(verbs, column, strict=True)]
                column = cells.ungrouped(column, sheet.separator)
            columns[name] += converter.column(column, block.lines)
    columns["day"] = list(dates.settled(columns["day"]))
    reported = {problem.place.line for problem in builder.problems if problem.place}
    actions = []
    for line, day, clock, verb, player, opponent, value in zip(*columns.values(), strict=True):
        lacks = {
            "time": day == UNDATED,
            "player": player == NOBODY,
            "opponent": opponent == NOBODY and verb in NEEDS_OPPONENT,
            "value": value is None and verb is Verb.RATING,
        }
        if line in reported:
            continue
        if any(lacks.values()):
            builder.problem(
                Reason("sheet.action_lacks", action=verb.value, column=max(lacks, key=lacks.__getitem__)), line
            )
        else:
            against = opponent if verb in NEEDS_OPPONENT else NOBODY
            actions.append(Action(datetime.combine(day, clock or time.min), verb, player, against, value, line))
    return actions


def _player(builder: RecordBuilder, cell: str) -> PlayerId:
    name = cells.name(cell)
    return builder.player(name) if name.strip("-–—") and name not in ("N/A", "NULL") else NOBODY


def _verb(cell: str) -> Verb:
    if (word := cells.plain(cell).rstrip(".")) not in _VERBS:
        raise BadCell(Reason("sheet.unknown_action", text=cells.shown(cell), actions=tuple(map(str, Verb))))
    return _VERBS[word]
