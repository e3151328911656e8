"""The formats that Rankbook reads and writes. Each module is imported only when a file needs it."""

from collections.abc import Callable
from importlib import import_module

from rankbook.formats.source import Source
from rankbook.formats.written import Written
from rankbook.model.record import Record

READERS = {
    "Rankbook JSON": "native",
    "OpenGotha XML": "go.opengotha",
    "Pairgoth": "go.pairgoth",
    "SGF": "go.sgf",
    "PGN": "chess.pgn",
    "TRF": "chess.trf",
    "AGA results": "go.aga",
    "FFG table": "go.ffg",
    "EGD table": "go.egd",
}
"""Modules with `recognises(head)` and `read(source)`, in the order in which they are asked. Sheets are not here."""

WRITERS = {
    "csv": "sheets.writing:write_games",
    "players": "sheets.writing:write_players",
    "xlsx": "sheets.writing:write_workbook",
    "json": "native:write",
    "trf": "chess.trf_writer:write",
    "h9": "go.egd_writer:write",
    "opengotha": "go.opengotha_writer:write",
    "aga": "go.aga:write",
    "tou": "go.ffg:write",
    "pgn": "chess.pgn:write",
}


def read_recognised(source: Source) -> Record | None:
    """The file as read by the first reader that knows it."""
    head = source.head()
    for name, path in READERS.items():
        module = import_module(f"rankbook.formats.{path}")
        if module.recognises(head):
            source.format = name
            record: Record = module.read(source)
            return record
    return None


def convert(record: Record, target: str) -> Written:
    """The record in one of the formats of `WRITERS`. The notes begin with what a federation would find missing."""
    path, function = WRITERS[target].split(":")
    write: Callable[[Record], Written] = getattr(import_module(f"rankbook.formats.{path}"), function)
    data, notes = write(record)
    if path.startswith(("go.", "chess.")):
        from rankbook.formats.needs import gaps

        notes = (*(gap.reason for gap in gaps(record, target)), *notes)
    return Written(data, notes)
