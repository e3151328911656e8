from pathlib import Path

import click

from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.summary import summary_json
from rankbook.formats.tables import Table
from rankbook.model.reasons import Reason
from rankbook.wording import say

_EXAMPLES = """\b
Examples:
  rankbook inspect results.xlsx
  rankbook inspect season.zip --players students.csv
  rankbook inspect games.csv --encoding gb18030 --same "Jon Li=John Li\""""

_EVENT_COLUMNS = ("name", "start", "end", "players", "rounds", "games", "forfeits", "unfinished", "byes", "absences")


@click.command("inspect", epilog=_EXAMPLES)
@reads_files(required=False)
@reports
def command(inputs: Inputs, format: str | None, output: Path | None) -> None:
    """Show what is in files, what was assumed, and which names may be one person."""
    found = summary_json(*inputs.read_described(quiet=True))
    events = table_of("events", found["events"], _EVENT_COLUMNS)
    files = table_of("files", found["files"], ("name", "format", "encoding"))
    notes = table_of("notes", found["notes"], ("reason", "message"))
    counts = {name: found[name] for name in ("players", "games", "byes")}
    total = say(Reason("file.summary", events=len(found["events"]), **counts))
    tables = [files, events] if found["events"] else [files]
    screen: list[Table | str] = [*tables, total, *(note["message"] for note in found["notes"])]
    emit(Report(found, [events, files, notes], screen), format, output)
