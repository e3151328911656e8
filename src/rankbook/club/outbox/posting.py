"""One attempt at a webhook, signed as Standard Webhooks says."""

import base64
import hmac
import secrets
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection

from rankbook import __version__
from rankbook.club.outbox.addresses import Target, checked_addresses, target_of
from rankbook.club.outbox.failures import Gone, unreachable
from rankbook.club.outbox.models import Message, Webhook
from rankbook.model.reasons import Reason, Refusal

_PREFIX = "whsec_"
_SECONDS_TO_CONNECT = 5
_SECONDS_TO_ANSWER = 15
_MOST_ADDRESSES = 4


def new_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def signed_headers(secret: str, id: str, timestamp: int, body: bytes) -> dict[str, str]:
    key = base64.b64decode(secret.removeprefix(_PREFIX))
    signature = base64.b64encode(hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")).decode()
    return {"webhook-id": id, "webhook-timestamp": str(timestamp), "webhook-signature": f"v1,{signature}"}


def post(webhook: Webhook, message: Message) -> None:
    """A redirect is a failure and is never followed, so it cannot lead past the check of the address."""
    target, body = target_of(webhook.url), message.body.encode()
    headers = signed_headers(webhook.secret, message.public_id, int(time.time()), body)
    headers |= {"Content-Type": "application/json", "User-Agent": f"Rankbook/{__version__}"}
    try:
        with _connected(target) as connection:
            connection.request("POST", target.path, body, headers)
            with connection.getresponse() as reply:
                status = reply.status
    except (OSError, HTTPException) as error:
        raise unreachable(target.host, error) from error
    if status == HTTPStatus.GONE:
        raise Gone(Reason("outbox.gone"))
    if status // 100 == 3:
        raise Refusal(Reason("outbox.redirected", status=status))
    if status // 100 != 2:
        raise Refusal(Reason("outbox.not_taken", status=status))


@contextmanager
def _connected(target: Target) -> Iterator[HTTPConnection]:
    # A socket's timeout is for each read, so a receiver that drips its answer is cut off through a second handle.
    with _socket(target) as plain, plain.dup() as handle:
        plain.settimeout(_SECONDS_TO_ANSWER)
        deadline = threading.Timer(_SECONDS_TO_ANSWER, _cut_off, [handle])
        deadline.start()
        try:
            if target.secure:
                context = ssl.create_default_context()
                connection: HTTPConnection = HTTPSConnection(target.host, target.port, context=context)
                connection.sock = context.wrap_socket(plain, server_hostname=target.host)
            else:
                connection = HTTPConnection(target.host, target.port)
                connection.sock = plain
            with closing(connection):
                yield connection
        finally:
            deadline.cancel()


def _socket(target: Target) -> socket.socket:
    *earlier, last = checked_addresses(target)[:_MOST_ADDRESSES]
    for address in earlier:
        with suppress(OSError):
            return socket.create_connection((address, target.port), _SECONDS_TO_CONNECT)
    return socket.create_connection((last, target.port), _SECONDS_TO_CONNECT)


def _cut_off(handle: socket.socket) -> None:
    with suppress(OSError):
        handle.shutdown(socket.SHUT_RDWR)
