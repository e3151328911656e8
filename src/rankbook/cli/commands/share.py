from pathlib import Path

import click

from rankbook.cli.book import data_option, named_event, use_book
from rankbook.cli.output import tell, write
from rankbook.model.reasons import Reason

_EXAMPLES = """\b
Examples:
  rankbook share "Spring Cup" --output spring-cup.json
  rankbook share 12 --output spring-cup.json --data our-club"""


@click.command("share", epilog=_EXAMPLES)
@click.argument("event")
@click.option(
    "--output",
    required=True,
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    metavar="FILE",
    help="The file to write.",
)
@data_option
def command(event: str, output: Path, data: Path) -> None:
    """Write an event's signed file, for other schools and the association.

    EVENT is its name or its id. After a correction, share it again: the later file corrects the earlier.
    """
    use_book(data)
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.club.exchange.identity import ourselves
    from rankbook.club.exchange.sending import event_file, send_event

    row = named_event(event)
    write(send_event(COMMAND_LINE, row.id), output)
    file = event_file(row.id)
    counts = {"children": len(file.children), "games": len(file.games), "certificates": len(file.certificates)}
    tell([Reason("exchange.written", file=str(output), fingerprint=ourselves().fingerprint, **counts)])
