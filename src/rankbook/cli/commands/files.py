"""The commands that show and convert files."""

from pathlib import Path

import click

from rankbook.cli.event_options import TeamOptions, has_teams
from rankbook.cli.inputs import Inputs, reads_files, write_converted
from rankbook.cli.options import output_option
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.registry import WRITERS
from rankbook.formats.summary import summary_json
from rankbook.formats.tables import Table
from rankbook.model.reasons import Reason
from rankbook.wording import say

_INSPECT_EXAMPLES = """\b
Examples:
  rankbook inspect results.xlsx
  rankbook inspect season.zip --players students.csv
  rankbook inspect games.csv --encoding gb18030 --same "Jon Li=John Li\""""

_EVENT_COLUMNS = ("name", "start", "end", "players", "rounds", "games", "forfeits", "unfinished", "byes", "absences")


@click.command("inspect", epilog=_INSPECT_EXAMPLES)
@reads_files(required=False)
@reports
def inspect_command(inputs: Inputs, format: str | None, output: Path | None) -> None:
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


_CONVERT_EXAMPLES = """\b
Examples:
  rankbook convert event.xml --to xlsx --output event.xlsx
  rankbook convert records/ --to csv --output games.csv
  rankbook convert open.trf --to players
  rankbook convert games.csv --players students.csv --to h9"""


@click.command("convert", epilog=_CONVERT_EXAMPLES)
@reads_files(required=False, prints_names=True)
@click.option(
    "--to",
    "target",
    required=True,
    type=click.Choice(list(WRITERS), case_sensitive=False),
    help="csv is the games sheet, players the players sheet, and xlsx both. json keeps everything.",
)
@click.option("--champions", is_flag=True, help="Only the dan players' games of a rating tournament, for the CGA.")
@click.option("--event", metavar="NAME", help="Only this event. A federation's format holds one.")
@has_teams
@output_option
def convert_command(
    inputs: Inputs, event: str | None, target: str, champions: bool, teams: TeamOptions, output: Path | None
) -> None:
    """Write results in another format."""
    record = inputs.read(needs_games=target == "csv")
    if event is not None:
        from rankbook.formats.single_event import only_event

        record = only_event(record, event)
    if champions:
        from rankbook.tournament.systems.groups import champions_record
        from rankbook.tournament.tournament import Tournament

        record = champions_record(Tournament.of(record))
    if teams.given:
        from rankbook.tournament.tournament import Tournament

        record = teams.applied(Tournament.of(record)).record()
    write_converted(record, target, output)
