from datetime import datetime
from pathlib import Path

import click

from rankbook.cli.book import data_option, use_book

_EXAMPLES = """\b
Examples:
  rankbook token "Game server"
  rankbook token "School website" --scope read --until 2030-12-31

The owner sees and revokes tokens on the club's page "API tokens"."""
_SCOPES = ("read", "record", "organise")


@click.command("token", epilog=_EXAMPLES)
@click.argument("name")
@click.option(
    "--scope",
    "scopes",
    type=click.Choice(_SCOPES),
    multiple=True,
    default=_SCOPES,
    help="What the token may do; repeat it for several. Default: all, an organiser's rights.",
)
@click.option("--until", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Its last day. Default: none.")
@data_option
def command(name: str, scopes: tuple[str, ...], until: datetime | None, data: Path) -> None:
    """Print a new API token. It cannot be shown again."""
    use_book(data, create=True)

    from rankbook.club.accounts.rights import Right
    from rankbook.club.accounts.tokens import create_token

    click.echo(create_token(name, map(Right, scopes), until=until.date() if until else None))
