"""A record written in a format that the user names, for `convert` and `export`."""

from pathlib import Path

from rankbook.cli.output import tell, write, write_csv, write_workbook
from rankbook.formats.registry import convert
from rankbook.model.record import Record

_WRITE = {"csv": write_csv, "players": write_csv, "xlsx": write_workbook}


def write_converted(record: Record, target: str, output: Path | None) -> None:
    data, notes = convert(record, target)
    _WRITE.get(target, write)(data, output)
    tell(notes)
