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
@click.option("--remove-second-factor", is_flag=True, help="For somebody who has lost their phone and recovery codes.")
@data_option
def command(username: str | None, remove_second_factor: bool, data: Path) -> None:
    """Give somebody, by default the owner, a new random password."""
    use_book(data)

    from rankbook.club.accounts.people import find_user, random_password
    from rankbook.club.accounts.second_factor import switch_off
    from rankbook.club.book.operation import COMMAND_LINE

    user = find_user(username)
    if remove_second_factor:
        switch_off(COMMAND_LINE, user)
    password = random_password(user)
    click.echo(printable(say(Reason("accounts.new_password", username=user.username))), err=True)
    click.echo(password)
