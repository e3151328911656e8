"""A record written in a format that the user names, for `convert` and `export`."""

import codecs
import sys
from pathlib import Path

from rankbook.cli.output import tell, write
from rankbook.formats.registry import convert
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record


def write_converted(record: Record, target: str, output: Path | None) -> None:
    to_stdout = output is None or str(output) == "-"
    if target == "xlsx" and to_stdout and sys.stdout.isatty():
        raise Refusal(Reason("cli.needs_output"))
    data, notes = convert(record, target)
    # Excel needs the byte-order mark to read a file as UTF-8; a pipe is better without.
    write(codecs.BOM_UTF8 + data if target in ("csv", "players") and not to_stdout else data, output)
    tell(notes)
