from pathlib import Path

import click

from rankbook.cli.book import data_option, use_book
from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.output import announce
from rankbook.model.events import Sport

_EXAMPLES = """\b
Examples:
  rankbook import spring-open.xml
  rankbook import games.xlsx --players students.csv --sport chess
  rankbook import games.xlsx --take-changes
  rankbook import visitors.csv --another "Mei Lin" --guests"""


@click.command("import", epilog=_EXAMPLES)
@reads_files(required=False, prints_names=True)
@click.option("--sport", type=click.Choice([sport.value for sport in Sport]), help="Where the files do not say.")
@click.option("--take-changes", is_flag=True, help="Correct the results and details that differ from the files'.")
@click.option(
    "--another", "others", metavar="NAME", multiple=True, help="This is not the record book's player of that name."
)
@click.option("--guests", is_flag=True, help="The new players are guests, and stay off the club's own lists.")
@data_option
def command(
    inputs: Inputs, sport: str | None, take_changes: bool, others: tuple[str, ...], guests: bool, data: Path
) -> None:
    """Add results and players to the record book, wholly or not at all.

    A file that was imported before adds only its new games, and its changed results are listed.
    """
    record, sources = inputs.read_described()
    use_book(data, create=True)
    from rankbook.club.book.cache import replay_worker
    from rankbook.club.book.importing.applying import apply_import
    from rankbook.club.book.importing.plan import Choices
    from rankbook.club.book.importing.summary import summary
    from rankbook.club.book.operation import COMMAND_LINE

    choices = Choices(take_changes=take_changes, sport=sport or "", others=others, guests=guests)
    imported = apply_import(COMMAND_LINE, record, [source.name for source in sources], choices)
    replay_worker.catch_up()
    announce(*summary(imported.plan, take_changes=take_changes), *imported.notes)
