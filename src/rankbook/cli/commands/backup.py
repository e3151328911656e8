from pathlib import Path

import click

from rankbook.cli.book import data_option, use_book
from rankbook.cli.output import announce
from rankbook.model.reasons import Reason

_EXAMPLES = """\b
Examples:
  rankbook backup club.backup
  rankbook backup E:/club.backup --data our-club"""


@click.command("backup", epilog=_EXAMPLES)
@click.argument("out", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@data_option
def command(out: Path, data: Path) -> None:
    """Save the whole record book as one file. The server can keep running."""
    use_book(data)
    from rankbook.club.backups import write_backup

    write_backup(out)
    announce(Reason("backup.written", file=str(out)))
