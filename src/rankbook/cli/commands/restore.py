import os
import sys
from pathlib import Path

import click

from rankbook.cli.book import data_option
from rankbook.cli.output import announce, tell
from rankbook.model.reasons import Reason
from rankbook.wording import say

_EXAMPLES = """\b
Examples:
  rankbook restore club.backup
  rankbook restore club.backup --data our-club --overwrite"""


@click.command("restore", epilog=_EXAMPLES)
@click.argument("backup", metavar="IN", type=click.Path(readable=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace the record book that is there, after backing it up.")
@data_option
def command(backup: Path, overwrite: bool, data: Path) -> None:
    """Make a record book from a backup. Stop the server first.

    A backup's passphrase is asked for, or read from RANKBOOK_PASSPHRASE.
    """
    from rankbook.club.database import plain_failures
    from rankbook.club.opening import restore_book

    tell(restore_book(data, backup, overwrite=overwrite, passphrase=_passphrase))
    from rankbook.club.book.cache import replay_worker

    with plain_failures():
        replay_worker.catch_up()
    announce(Reason("backup.restored", file=str(backup)))


def _passphrase() -> str:
    if (given := os.environ.get("RANKBOOK_PASSPHRASE")) or not sys.stdin.isatty():
        return given or ""
    return str(click.prompt(say(Reason("backup.passphrase")), hide_input=True, err=True))
