"""Any files that Rankbook knows, read into one record."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from rankbook.formats.chess.swiss_manager import is_swiss_manager
from rankbook.formats.joining import FileRecord, join
from rankbook.formats.limits import MOST_PROBLEMS
from rankbook.formats.registry import read_recognised
from rankbook.formats.sheets.delimited import Delimited
from rankbook.formats.sheets.grid import Sheet
from rankbook.formats.sheets.headers import Content
from rankbook.formats.sheets.reader import read_sheets
from rankbook.formats.source import ReadOptions, Source
from rankbook.formats.unpacking import ZIP, FilePath, distinct, sources_at, unpacked
from rankbook.model.reasons import Note, Reason, Refusal, some
from rankbook.model.record import Record

Progress: TypeAlias = Callable[[float], None]
"""Told the share of all the input that has been read."""

_NO_OPTIONS = ReadOptions()
_OLE = b"\xd0\xcf\x11\xe0"
_JSON_OR_MARKUP = re.compile(r'(?m)^[ \t\[]*\{\s*"[^"\n]{1,80}"\s*:|\A\s*<[?!\w]')
"""A key or a tag called `name` would pass for the header of a players sheet."""


def read_files(
    paths: Iterable[FilePath], players: FilePath | None = None, options: ReadOptions = _NO_OPTIONS
) -> Record:
    """Files, folders, zips or `-` for stdin, joined with an optional players sheet, with the games in play order."""
    return read_sources(sources_at(paths, options), sources_at([players], options) if players else None)


def read_sources(
    sources: Sequence[Source], players: Source | Sequence[Source] | None = None, progress: Progress | None = None
) -> Record:
    """The same for uploads, made with `Source.of`."""
    return read_described(sources, players, progress)[0]


def read_described(
    sources: Sequence[Source], players: Source | Sequence[Source] | None = None, progress: Progress | None = None
) -> tuple[Record, list[Source]]:
    """The record, and each plain file that went into it, which now knows its format and encoding."""
    notes: list[Note] = []
    parts = players_parts(players, notes) + _parts(distinct(unpacked(sources), notes), notes, progress)
    record, _ = join(parts, parts[0].source.options if parts else _NO_OPTIONS)
    record.notes[:0] = notes
    return record, list({id(part.source): part.source for part in parts}.values())


def players_parts(players: Source | Sequence[Source] | None, notes: list[Note]) -> list[FileRecord]:
    """What was given as the players sheet. Of a file that has games too, only the players count."""
    sources = unpacked([players] if isinstance(players, Source) else players or [])
    parts = _parts([replace(source, players_only=True) for source in sources], notes, None)
    sheets = [part for part in parts if part.record.has_players_sheet] or parts
    return [
        FileRecord(source, Record(record.players, notes=record.notes, has_players_sheet=True))
        for source, record in sheets
    ]


def sheets_of(source: Source) -> list[Sheet]:
    """The file's sheets, if it is a workbook, or else its text as one."""
    if source.data(len(_OLE)).startswith((_OLE, *ZIP)):
        from rankbook.formats.sheets.workbook import workbook_sheets

        return workbook_sheets(source)
    sheet = Delimited(source)
    source.format = "TSV" if sheet.separator == "\t" else "CSV"
    return [sheet]


def _parts(sources: list[Source], notes: list[Note], progress: Progress | None) -> list[FileRecord]:
    """Every file is read, so that one refusal lists the problems of them all."""
    parts: list[FileRecord] = []
    problems: list[Note] = []
    skipped: list[str] = []
    sizes = [source.size() if progress else 0 for source in sources]
    done, total = 0, sum(sizes) or 1
    for source, size in zip(sources, sizes, strict=True):
        if progress:
            source.progress = partial(_report, progress, done / total, size / total)
            source.progress(0)
            done += size
        try:
            if not (records := _read(source)) and not source.packed:
                raise source.refusal(Reason("file.unknown_format") if source.head().strip() else Reason("file.empty"))
        except Refusal as refusal:
            problems += refusal.problems
            # A wrong guess makes nonsense of the cells, and is then the cause of their problems.
            if any(not str(one.reason.figures.get("text", "")).isascii() for one in refusal.problems):
                problems += [note for note in source.notes if note.reason.key == "file.encoding_assumed"]
            if len(problems) >= MOST_PROBLEMS:
                break
            continue
        parts += [FileRecord(source, record) for record in records]
        notes += source.notes if records else []
        skipped += [] if records else [source.name]
    if skipped and not parts and not problems:
        problems.append(Note(Reason("file.none_known", files=some(skipped))))
    if problems:
        raise Refusal(*problems)
    if skipped:
        notes.append(Note(Reason("file.skipped", files=some(skipped), count=len(skipped))))
    return parts


def _report(progress: Progress, start: float, part: float, share: float) -> None:
    progress(start + part * share)


def _read(source: Source) -> list[Record]:
    """Empty for a file of no known format."""
    if is_swiss_manager(source):
        if source.packed:
            return []
        raise source.refusal(Reason("crosstable.swiss_manager"))
    # Game records come by the thousand, and looking for a sheet's header in one takes longer than reading it.
    if source.data(2) == b"(;" and (game_record := read_recognised(source)):
        return [game_record]
    sheets = sheets_of(source)
    if sheets and isinstance(sheet := sheets[0], Delimited):
        head, header = source.head(), sheet.likely_header
        if header is None or header.content is Content.PLAYERS or head.lstrip().startswith(("{", "<")):
            record = read_recognised(source) or _read_text_table(source, head)
            if record is not None:
                return [record]
            if _JSON_OR_MARKUP.search(head):
                return []
        if header is None and not _may_be_a_sheet(sheet, head):
            return []
    return read_sheets(source, sheets)


def _may_be_a_sheet(sheet: Delimited, head: str) -> bool:
    """A cross table has no header of ours. Why another file in a folder cannot be read as a sheet concerns nobody."""
    try:
        return "\0" not in head and sheet.separator in head and bool(sheet.top)
    except Refusal:
        if sheet.source.packed:
            return False
        raise


def _read_text_table(source: Source, head: str) -> Record | None:
    from rankbook.formats import crosstables

    if not crosstables.recognises(head):
        return None
    source.format = "cross table"
    return crosstables.read(source)
