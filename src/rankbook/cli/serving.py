"""What `serve` and `demo` share: taking a port, opening the book with its pages, and serving until stopped."""

import errno
import ipaddress
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import click

from rankbook.cli.output import announce, tell
from rankbook.cli.report import CommandT
from rankbook.cli.workers import open_served_book, supervise, waitress
from rankbook.club.config import data_folder, database_url, public_url
from rankbook.model.reasons import Reason, Refusal

LOOPBACK = "127.0.0.1"
PORT = 8361


def port_option(default: int) -> Callable[[CommandT], CommandT]:
    return click.option(
        "--port", type=click.IntRange(0, 65535), default=default, metavar="N", help=f"Default: {default}; 0 takes any."
    )


class Server:
    """Takes its port first, so that a second start is refused before it touches the record book."""

    def __init__(self, host: str, port: int, workers: int = 1) -> None:
        if workers > 1 and not database_url():
            raise Refusal(Reason("serve.workers_on_sqlite"))
        self._workers = workers
        self._socket = click.get_current_context().with_resource(_listen(host, port))
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        own = ("::1" if address.version == 6 else LOOPBACK) if address.is_unspecified else bound
        self.url = _url(own, port)
        """For the browser on this computer."""
        self.network_url = "" if address.is_loopback else _url(_own_name() if address.is_unspecified else bound, port)
        """For other devices, if they can reach it."""

    def open_book(self, folder: Path, *, demo: bool = False, desktop_key: str = "") -> None:
        # A second address for the hall's phones would be one worker's alone, and would lead past a proxy.
        bound = self._socket.getsockname()[:2] if self._workers == 1 and not public_url() else None
        self._network = {"NETWORK_URL": public_url() or self.network_url, "BOUND": bound, "DESKTOP_KEY": desktop_key}
        open_served_book(folder, self._network, demo=demo)

    def run(self, first_page: str, *, has_window: bool = True) -> None:
        """Serves until Ctrl+C, a request to terminate, or Quit on the page."""
        from django.db import connection

        from rankbook.club.book.importing import uploads
        from rankbook.web.hosting import deployment_warnings

        tell(deployment_warnings())
        uploads.sweep()
        connection.close()
        run = waitress(self._socket) if self._workers == 1 else None
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if has_window:
            announce("", Reason("serve.stop"))
        if sys.stdout.isatty() or not has_window:
            threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
        if run:
            run()
        else:
            supervise(self._workers, self._socket, data_folder(), self._network)


def _listen(host: str, port: int) -> socket.socket:
    host = host.strip("[]")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            url = _url(LOOPBACK if host == "0.0.0.0" else host, port)
            raise Refusal(Reason("serve.port_in_use", port=port, url=url)) from error
        if code == errno.EACCES:
            raise Refusal(Reason("serve.port_forbidden", port=port)) from error
        raise Refusal(Reason("serve.bad_host", host=host)) from error


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _own_name() -> str:
    """This computer's address on the local network, or failing that the name that it announces there."""
    from rankbook.web.events.network import networks

    return next((network.address for network in networks()), f"{socket.gethostname().partition('.')[0]}.local")
