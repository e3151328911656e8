from pathlib import Path

import click

from rankbook.cli.book import data_option, use_book
from rankbook.cli.output import announce
from rankbook.model.reasons import Reason

_EXAMPLES = """\b
Examples:
  rankbook publish site --names
  rankbook publish site
  rankbook publish our-website/ratings --data our-club"""


@click.command("publish", epilog=_EXAMPLES)
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, readable=False, path_type=Path))
@click.option("--names", is_flag=True, help="Only list every name as it would go out, and write nothing.")
@data_option
def command(folder: Path, names: bool, data: Path) -> None:
    """Write the club's public pages as files for any web host.

    The owner turns each page on in the browser. Publishing again removes the pages that are no longer public.
    """
    from rankbook.web.settings import web_settings

    use_book(data, more_settings=web_settings)
    from django.utils import timezone

    from rankbook.club.book.club import the_club
    from rankbook.web.public.files import publish
    from rankbook.web.public.people import names_going_out

    if names:
        announce(*(f"{it.shown or '-'}  <-  {it.player.name}" for it in names_going_out()))
        return
    with timezone.override(the_club().time_zone):
        done = publish(folder)
    announce(Reason("publishing.written", count=done.pages, folder=str(folder)))
    if done.removed:
        announce(Reason("publishing.removed", count=done.removed))
