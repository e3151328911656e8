"""What every command on a club's record book shares."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rankbook.cli.output import tell
from rankbook.cli.report import CommandT
from rankbook.club.config import default_folder

if TYPE_CHECKING:
    from rankbook.club.opening import MoreSettings


def data_option(command: CommandT) -> CommandT:
    """Adds --data, as the argument `data`: always a path."""
    return click.option(
        "--data",
        type=click.Path(file_okay=False, readable=False, path_type=Path),
        default=default_folder,
        metavar="DIR",
        help="The folder of the record book. Default: your data folder. DATABASE_URL selects PostgreSQL.",
    )(command)


def use_book(data: Path, *, create: bool = False, more_settings: "MoreSettings | None" = None) -> None:
    """Opens the book for the running command. Import its models and operations only after this."""
    from rankbook.club.database import plain_failures
    from rankbook.club.opening import open_book

    tell(open_book(data, create=create, more_settings=more_settings))
    click.get_current_context().with_resource(plain_failures())
