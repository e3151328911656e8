"""What the operator of a public server sets in its environment, as settings of Django and of waitress."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from django.core import checks

from rankbook.club.config import public_url
from rankbook.formats.limits import MOST_BYTES
from rankbook.model.reasons import Reason, Refusal

_REQUESTS_A_MINUTE = 30_000
_THREADS, _MOST_KEPT_OPEN = 16, 64
_LONGEST_POLL = 8192
_YEAR = 365 * 24 * 3600
_MB = 1024 * 1024
LARGEST_UPLOAD = MOST_BYTES + 10 * _MB
"""The largest import, with room for its files' names."""
LARGEST_FROM_PHONE = 10 * _MB


def hosted_settings() -> dict[str, Any]:
    """With RANKBOOK_URL, the server answers only under that name, and to programs on its own machine."""
    settings: dict[str, Any] = {"RATE_LIMIT": _rate_limit()}
    if url := public_url():
        hosts = [urlsplit(url).hostname, "localhost", "127.0.0.1", "[::1]"]
        settings |= {"NETWORK_URL": url, "ALLOWED_HOSTS": hosts, "CSRF_TRUSTED_ORIGINS": [url]}
    if url.startswith("https:"):
        settings |= {
            "SECURE_SSL_REDIRECT": True,
            "SECURE_SSL_HOST": urlsplit(url).netloc,
            "SECURE_HSTS_SECONDS": _YEAR,
            "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
            "SECURE_HSTS_PRELOAD": True,
            # With this prefix, no other site of the same school or host can set them.
            "SESSION_COOKIE_NAME": "__Host-rankbook_session",
            "CSRF_COOKIE_NAME": "__Host-rankbook_csrf",
            "SESSION_COOKIE_SECURE": True,
            "CSRF_COOKIE_SECURE": True,
        }
    return settings


class IdleThreads:
    """A condition that wakes the thread that worked last, where waitress's own wakes each in turn.

    Every thread has its own database connection, which is slow to open and slow at first. So few of them should work.
    """

    def __init__(self, lock: "threading.Lock") -> None:
        self._lock, self._waiting = lock, list[threading.Condition]()

    def wait(self) -> None:
        self._waiting.append(own := threading.Condition(self._lock))
        own.wait()

    def notify(self) -> None:
        if self._waiting:
            self._waiting.pop().notify()

    def notify_all(self) -> None:
        while self._waiting:
            self.notify()


class _Lanes:
    """The hall's polls have one thread. After a change they come by the hundred, and no tap waits behind them."""

    def __init__(self) -> None:
        self._polls, self._others = _threads(1), _threads(_THREADS)

    def add_task(self, channel: Any) -> None:
        (self._polls if _is_poll(channel.requests[0]) else self._others).add_task(channel)

    def shutdown(self) -> None:
        self._others.shutdown()
        self._polls.shutdown()


def _threads(count: int) -> Any:
    from waitress.task import ThreadedTaskDispatcher

    threads: Any = ThreadedTaskDispatcher()
    threads.queue_cv = IdleThreads(threads.lock)
    threads.set_thread_count(count)
    return threads


def _is_poll(request: Any) -> bool:
    """Not a board's behind a sign-in, which may write, and so hold all the others up while it waits for the lock."""
    is_hall = getattr(request, "path", "").startswith("/hall/")  # a request that could not be read has none
    return is_hall and request.command == "GET" and "X_SEEN" in request.headers


def _answer_on_arrival(accepted: socket.socket, answer_at_once: Callable[[bytes], bytes | None]) -> bool:
    """If its request has come already. Waitress then sets nothing up for it, which would double the cost."""
    try:
        accepted.setblocking(False)
        request = accepted.recv(_LONGEST_POLL, socket.MSG_PEEK)
    except OSError:
        return False
    if answer := answer_at_once(request):
        with accepted, suppress(OSError):
            accepted.recv(len(request))  # closing with it unread would reset the connection
            accepted.send(answer)
    return bool(answer)


def waitress_server(
    application: WSGIApplication,
    answer_at_once: Callable[[bytes], bytes | None],
    listener: socket.socket,
    largest_body: int = LARGEST_UPLOAD,
    **more: Any,
) -> Any:
    """Waitress puts a whole body on disk before any view can refuse it, and by default takes 1 GiB from anybody.

    Each phone keeps connections open, so a hall of families would use them all up and shut the volunteers out. The
    answer to a poll therefore closes its own, as does every answer past a few dozen.

    `answer_at_once` sees each request first. Handing one to a thread costs more than answering an unchanged poll.
    """
    from waitress.channel import HTTPChannel
    from waitress.server import create_server
    from waitress.task import WSGITask

    class Answer(WSGITask):
        def build_response_header(self) -> bytes:
            if _is_poll(self.request) or len(server.active_channels) > _MOST_KEPT_OPEN:
                self.request.headers["CONNECTION"] = "close"  # type: ignore[attr-defined]
            return super().build_response_header()

    class Connection(HTTPChannel):
        task_class = Answer

        def received(self, data: bytes) -> bool:
            if self.request or self.requests or not (answer := answer_at_once(data)):
                return super().received(data)
            self.send(answer)
            self.handle_close()
            return True

    def accept() -> Any:
        accepted = usual_accept()
        return None if accepted and _answer_on_arrival(accepted[0], answer_at_once) else accepted

    if defer := getattr(socket, "TCP_DEFER_ACCEPT", None):  # Linux hands a connection over once its request is there
        with suppress(OSError):
            listener.setsockopt(socket.IPPROTO_TCP, defer, 1)
    limits: dict[str, Any] = {"max_request_body_size": largest_body, "connection_limit": 200, "channel_timeout": 20}
    limits |= {"cleanup_interval": 5, "_dispatcher": _Lanes()}
    server: Any = create_server(application, sockets=[listener], ident="Rankbook", **limits | more)
    usual_accept, server.accept, server.channel_class = server.accept, accept, Connection
    return server


def proxy_options() -> dict[str, Any]:
    """Only the proxy is believed about who is asking, since sign-ins are throttled by address."""
    if not public_url().startswith("https:"):
        return {}
    return {
        "url_scheme": "https",
        "trusted_proxy": os.environ.get("RANKBOOK_PROXY", "").strip() or "127.0.0.1",
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }


def deployment_warnings() -> list[Reason]:
    """What `check --deploy` finds, for a server behind HTTPS."""
    if not public_url().startswith("https:"):
        return []
    found = checks.run_checks(include_deployment_checks=True)
    return [Reason("hosting.unsafe", text=f"{problem.msg} ({problem.id})") for problem in found]


def _rate_limit() -> int:
    if not (given := os.environ.get("RANKBOOK_RATE_LIMIT", "").strip()):
        return _REQUESTS_A_MINUTE
    if not (given.isdecimal() and int(given)):
        raise Refusal(Reason("hosting.bad_rate_limit", value=given))
    return int(given)
