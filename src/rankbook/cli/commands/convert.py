from pathlib import Path

import click

from rankbook.cli.converted import write_converted
from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.options import output_option
from rankbook.cli.team_options import TeamOptions, has_teams
from rankbook.formats.registry import WRITERS

_EXAMPLES = """\b
Examples:
  rankbook convert event.xml --to xlsx --output event.xlsx
  rankbook convert records/ --to csv --output games.csv
  rankbook convert open.trf --to players
  rankbook convert games.csv --players students.csv --to h9"""


@click.command("convert", epilog=_EXAMPLES)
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
def command(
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
