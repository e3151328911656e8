from pathlib import Path

import click

from rankbook.cli.book import data_option, use_book
from rankbook.cli.output import announce, progress_bar
from rankbook.model.reasons import Reason

_EXAMPLES = """\b
Examples:
  rankbook publish
  rankbook publish --names
  rankbook publish site
  rankbook publish our-website/ratings --data our-club"""


@click.command("publish", epilog=_EXAMPLES)
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, readable=False, path_type=Path)
)
@click.option("--names", is_flag=True, help="Only list every name as it would go out, and write nothing.")
@data_option
def command(folder: Path | None, names: bool, data: Path) -> None:
    """Send the club's site to its web space, or write it to DIR as files for any web host.

    The owner turns each page on, and sets the web space up, in the browser. Only what has changed is sent, and the
    pages that are no longer public are removed.
    """
    from rankbook.web.settings import web_settings

    use_book(data, more_settings=web_settings)
    from rankbook.club.publishing.mirror import Progress
    from rankbook.club.publishing.web_space import web_space
    from rankbook.web.public.people import names_going_out
    from rankbook.web.website.files import publish
    from rankbook.web.website.publisher import publish_now

    if names:
        announce(*(f"{it.shown or '-'}  <-  {it.player.name}" for it in names_going_out()))
        return
    with progress_bar(Reason("publishing.working")) as bar:

        def tell(progress: Progress) -> None:
            if bar:
                bar(progress.done / progress.total)

        done = publish(folder, tell) if folder else publish_now(tell)
    if folder:
        announce(Reason("publishing.written", count=done.pages, folder=str(folder)))
    else:
        announce(Reason("publishing.sent", count=done.sent, place=str(web_space().destination)))
    if done.removed:
        announce(Reason("publishing.removed" if folder else "publishing.taken_down", count=done.removed))
