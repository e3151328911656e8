from pathlib import Path

import click

from rankbook.cli.book import data_option, use_book
from rankbook.cli.output import printable
from rankbook.model.reasons import Reason
from rankbook.wording import say

_EXAMPLES = """\b
Examples:
  rankbook reset-password
  rankbook reset-password mei --data our-club"""


@click.command("reset-password", epilog=_EXAMPLES)
@click.argument("username", required=False)
@data_option
def command(username: str | None, data: Path) -> None:
    """Give somebody, by default the owner, a new random password."""
    use_book(data)

    from rankbook.club.accounts.people import find_user, random_password

    user = find_user(username)
    password = random_password(user)
    click.echo(printable(say(Reason("accounts.new_password", username=user.username))), err=True)
    click.echo(password)
