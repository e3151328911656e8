"""What `serve` and `demo` share: taking a port, opening the book, and the processes that answer requests."""

import errno
import gc
import ipaddress
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from rankbook.cli.output import announce, tell, tell_refusal
from rankbook.cli.report import CommandT
from rankbook.club.config import data_folder, database_url, public_url
from rankbook.model.reasons import Reason, Refusal

# A process that answers requests, and several of them taking turns at one listening socket.


_PAUSE_BEFORE_RESTART = 1
_SECONDS_TO_STOP = 15
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""More than a request makes. A worker starts with Python's 700, and would look through each long list many times."""


def open_served_book(folder: Path, network: dict[str, Any], *, demo: bool = False) -> None:
    from rankbook.club.opening import note_serving, open_book
    from rankbook.web.settings import web_settings

    tell(open_book(folder, create=True, more_settings=lambda book: web_settings(book, demo=demo) | network))
    note_serving()

    from rankbook.club.outbox import delivery

    delivery.refuse_bad_settings()


def waitress(listener: socket.socket) -> Callable[[], None]:
    """Starts the background work, and gives what serves until it is interrupted."""
    from django.core.wsgi import get_wsgi_application

    from rankbook.club import processes, safekeeping
    from rankbook.club.book.cache import replay_worker
    from rankbook.club.outbox import delivery
    from rankbook.web.events.showing import answer_unchanged
    from rankbook.web.hosting import proxy_options, waitress_server
    from rankbook.web.website import publisher

    server = waitress_server(get_wsgi_application(), answer_unchanged, listener, **proxy_options())
    import_module("rankbook.web.urls")  # imports every view now, and not during the first request
    gc.freeze()  # or each full collection would pause a request to look through all of that again
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    replay_worker.start()
    delivery.start()
    safekeeping.start()
    publisher.start()

    def run() -> None:
        try:
            server.run()
        finally:
            processes.abandon_all()

    return run


def supervise(count: int, listener: socket.socket, folder: Path, network: dict[str, Any]) -> None:
    """Keeps so many running until Ctrl+C or a request to terminate. The book must have been opened once already."""
    import multiprocessing
    from multiprocessing.connection import wait
    from multiprocessing.process import BaseProcess

    def started() -> BaseProcess:
        # Not forked, so that each has database connections and threads of its own, on every system.
        worker = multiprocessing.get_context("spawn").Process(target=_work, args=(listener, folder, network))
        worker.start()
        return worker

    workers: list[BaseProcess] = []
    try:
        with suppress(KeyboardInterrupt):
            while True:
                while len(workers) < count:
                    workers.append(started())
                ended = wait([worker.sentinel for worker in workers])
                time.sleep(_PAUSE_BEFORE_RESTART)
                for worker in [worker for worker in workers if worker.sentinel in ended]:
                    worker.join()
                    tell([Reason("serve.worker_ended", status=worker.exitcode or 0)])
                    workers.remove(worker)
    finally:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(_SECONDS_TO_STOP)
            worker.kill()


def _work(listener: socket.socket, folder: Path, network: dict[str, Any]) -> None:
    from rankbook.club.processes import end_with_parent

    end_with_parent()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            open_served_book(folder, network)
            waitress(listener)()
    except Refusal as refusal:
        tell_refusal(refusal)
        raise SystemExit(2) from None


# What `serve` and `demo` share: taking a port, opening the book with its pages, and serving until stopped.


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
    from rankbook.web.events.links import networks

    return next((network.address for network in networks()), f"{socket.gethostname().partition('.')[0]}.local")
