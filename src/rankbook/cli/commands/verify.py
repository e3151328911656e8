from pathlib import Path

import click

from rankbook.cli.book import data_option, use_book
from rankbook.cli.output import announce
from rankbook.model.reasons import Reason, Refusal

_EXAMPLES = """\b
Examples:
  rankbook verify
  rankbook verify --repair"""


@click.command("verify", epilog=_EXAMPLES)
@click.option("--repair", is_flag=True, help="First work every rating out again from the games.")
@data_option
def command(repair: bool, data: Path) -> None:
    """Check that every stored rating equals a fresh replay of the games."""
    use_book(data)
    from rankbook.club.book.cache import verifying

    if repair:
        verifying.repair()
    if problems := verifying.verify():
        raise Refusal(*problems, Reason("verify.remedy"))
    announce(Reason("verify.sound"))
