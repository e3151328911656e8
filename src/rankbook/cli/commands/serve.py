from pathlib import Path

import click

from rankbook.cli.book import data_option
from rankbook.cli.output import announce
from rankbook.cli.serving import LOOPBACK, PORT, Server, port_option
from rankbook.club.config import data_folder, public_url
from rankbook.model.reasons import Reason

_EXAMPLES = """\b
Examples:
  rankbook serve
  rankbook serve --host 0.0.0.0          let phones on the same network in
  rankbook serve --data our-club --port 8000"""


@click.command("serve", epilog=_EXAMPLES)
@click.option("--host", default=LOOPBACK, metavar="H", help=f"The address to listen on. Default: {LOOPBACK}.")
@port_option(PORT)
@click.option(
    "--workers", type=click.IntRange(1, 64), default=1, metavar="N", help="Processes, on PostgreSQL. Default: 1."
)
@data_option
def command(host: str, port: int, workers: int, data: Path) -> None:
    """Serve the club's record book, and open it in the browser."""
    server = Server(host, port, workers)
    server.open_book(data)

    from django.urls import reverse

    from rankbook.club.accounts.links import first_run_link
    from rankbook.web.events.network import resume

    announce(Reason("serve.running", url=server.url))
    if (network_url := resume()) and not public_url():
        announce(Reason("serve.network", url=network_url))
    announce(Reason("serve.folder", folder=str(data_folder())))
    first_page = public_url() or server.url
    if secret := first_run_link():
        first_page += reverse("setup:first-run", args=[secret])
        announce("", Reason("serve.first_run"), f"  {first_page}")
    server.run(first_page)
