from contextlib import suppress
from pathlib import Path

import click

from rankbook.cli.book import data_option, use_book
from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.output import announce
from rankbook.model.events import Sport
from rankbook.model.reasons import Reason, Refusal

_EXAMPLES = """\b
Examples:
  rankbook import spring-open.xml
  rankbook import games.xlsx --players students.csv --sport chess
  rankbook import games.xlsx --take-changes
  rankbook import visitors.csv --another "Mei Lin" --guests
  rankbook import spring-cup.json --trust"""


@click.command("import", epilog=_EXAMPLES)
@reads_files(required=False, prints_names=True)
@click.option("--sport", type=click.Choice([sport.value for sport in Sport]), help="Where the files do not say.")
@click.option("--take-changes", is_flag=True, help="Correct the results and details that differ from the files'.")
@click.option(
    "--another", "others", metavar="NAME", multiple=True, help="This is not the record book's player of that name."
)
@click.option("--guests", is_flag=True, help="The new players are guests, and stay off the club's own lists.")
@click.option("--trust", is_flag=True, help="Take signed files from a new sender, whose fingerprint you have checked.")
@data_option
def command(
    inputs: Inputs,
    sport: str | None,
    take_changes: bool,
    others: tuple[str, ...],
    guests: bool,
    trust: bool,
    data: Path,
) -> None:
    """Add results and players to the record book, wholly or not at all.

    A file that was imported before adds only its new games, and its changed results are listed.
    """
    if any(map(_is_signed, inputs.files)):
        _take_signed(inputs, data, trust=trust, others=others, same_child=take_changes)
        return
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


def _is_signed(file: Path) -> bool:
    """A file that cannot be read is left to the readers, who say why."""
    from rankbook.formats.exchange import is_exchange_file

    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return is_exchange_file(opened.read(1024))
    return False


def _take_signed(inputs: Inputs, data: Path, *, trust: bool, others: tuple[str, ...], same_child: bool) -> None:
    from rankbook.formats.exchange import MOST_MEGABYTES, read_letter

    if inputs.players or not all(map(_is_signed, inputs.files)):
        raise Refusal(Reason("exchange.mixed_files"))
    letters = {}
    for file in inputs.files:
        with file.open("rb") as opened:
            letters[str(file)] = read_letter(opened.read((MOST_MEGABYTES << 20) + 1), str(file))
    use_book(data, create=True)
    from rankbook.club.book.cache import replay_worker
    from rankbook.club.book.operation import COMMAND_LINE, operation
    from rankbook.club.exchange.receiving import Replies, receive

    replies = Replies(trust, others=others, same_child=same_child)
    with operation(COMMAND_LINE):
        notes = [note for name, it in letters.items() for note in receive(COMMAND_LINE, it, name, replies).notes]
    replay_worker.catch_up()
    announce(*notes)
