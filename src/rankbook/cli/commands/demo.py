import os
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from rankbook.cli.output import announce
from rankbook.cli.serving import LOOPBACK, PORT, Server, port_option
from rankbook.model.reasons import Reason

_EXAMPLES = """\b
Examples:
  rankbook demo
  rankbook demo --port 8000"""


@click.command("demo", epilog=_EXAMPLES)
@port_option(PORT + 1)
def command(port: int) -> None:
    """Try Rankbook on a made-up club that is thrown away afterwards."""
    server = Server(LOOPBACK, port)
    for name in ("DATABASE_URL", "RANKBOOK_URL", "RANKBOOK_SMTP_URL"):  # they are a real club's
        os.environ.pop(name, None)
    with TemporaryDirectory(prefix="rankbook-demo-", ignore_cleanup_errors=True) as folder:
        announce(Reason("serve.filling"))
        server.open_book(Path(folder), demo=True)

        from rankbook.club.accounts.people import DEMO_SIGN_IN, add_user
        from rankbook.club.accounts.rights import Role
        from rankbook.club.demo import fill

        add_user(name="Morgan Teacher", role=Role.OWNER, **DEMO_SIGN_IN)
        fill()
        announce(Reason("serve.demo", url=server.url), Reason("serve.demo_sign_in", **DEMO_SIGN_IN))
        server.run(server.url)
