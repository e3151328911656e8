from pathlib import Path

import click

from rankbook.cli.book import data_option, use_book
from rankbook.cli.converted import write_converted
from rankbook.cli.options import output_option
from rankbook.cli.output import tell, write_csv
from rankbook.formats.tables import csv_bytes
from rankbook.model.reasons import Reason

_EXAMPLES = """\b
Examples:
  rankbook export --to csv --output games.csv
  rankbook export --to players --output players.csv
  rankbook export --to roster --output roster.csv"""


@click.command("export", epilog=_EXAMPLES)
@click.option(
    "--to",
    "target",
    required=True,
    type=click.Choice(["csv", "players", "xlsx", "json", "roster", "certificates"], case_sensitive=False),
    help="csv is the games sheet, players the players sheet, and xlsx both. json keeps the events too. "
    "roster is the members as they stand today, and certificates is the register of all that were issued.",
)
@click.option("--everybody", is_flag=True, help="With roster: also guests and those who have left.")
@output_option
@data_option
def command(target: str, everybody: bool, output: Path | None, data: Path) -> None:
    """Write out the record book's games and players."""
    use_book(data)
    if target == "roster":
        from rankbook.club.roster import whole_roster

        write_csv(csv_bytes(whole_roster(everybody=everybody)), output)
        return
    if target == "certificates":
        from rankbook.club.awards.register import register

        write_csv(csv_bytes(register()), output)
        return
    from rankbook.club.book.models import AdjustmentRow
    from rankbook.club.book.records import book_record

    write_converted(book_record(), target, output)
    if AdjustmentRow.objects.exists():
        tell([Reason("backup.adjustments_left_out")])
