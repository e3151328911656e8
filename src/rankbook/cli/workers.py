"""A process that answers requests, and several of them taking turns at one listening socket."""

import gc
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from rankbook.cli.output import tell, tell_refusal
from rankbook.model.reasons import Reason, Refusal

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
