"""One attempt at a webhook, and where it may go."""

import base64
import hmac
import os
import re
import secrets
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from rankbook import __version__
from rankbook.club.outbox.failures import Gone, Unreachable, unreachable
from rankbook.club.outbox.models import Message, Webhook
from rankbook.model.reasons import Reason, Refusal

# Where a webhook may go: to the public internet, and to the networks that the operator allows.


_PORTS = {"http": 80, "https": 443}
_LONGEST_URL = 500
_NAT64 = IPv6Network("64:ff9b::/96")
_UNICAST = IPv6Network("2000::/3")
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")  # older Pythons take most of it for public


class Target(NamedTuple):
    secure: bool
    host: str
    port: int
    path: str


def target_of(url: str) -> Target:
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port or _PORTS[parts.scheme]
        path = quote(parts._replace(scheme="", netloc="", fragment="").geturl(), safe="%/:?=&@+,;$!*'()")
    except (ValueError, KeyError):
        host = ""
    if not re.fullmatch(r"[\w.:-]+", host) or parts.scheme not in _PORTS or "@" in parts.netloc or url[_LONGEST_URL:]:
        raise Refusal(Reason("outbox.bad_url", most=_LONGEST_URL))
    return Target(parts.scheme == "https", host, port, path if path.startswith("/") else f"/{path}")


def checked_addresses(target: Target) -> list[str]:
    """Connect to these and never to the name, which could give another address when it is asked again."""
    try:
        found = [str(each[4][0]) for each in socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)]
    except OSError as error:
        raise unreachable(target.host, error) from error
    allowed = allowed_networks()
    for text in found:
        address = _meant(ip_address(text))
        if not (_is_public(address) or any(address in network for network in allowed)):
            raise Unreachable(Reason("outbox.private_address", host=target.host))
    return list(dict.fromkeys(found))


def allowed_networks() -> list[IPv4Network | IPv6Network]:
    given = os.environ.get("RANKBOOK_WEBHOOK_NETWORKS", "")
    try:
        return [ip_network(network, strict=False) for network in given.replace(",", " ").split()]
    except ValueError:
        raise Refusal(Reason("hosting.bad_networks", value=given)) from None


def _meant(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Several kinds of IPv6 address lead to an IPv4 one."""
    if isinstance(address, IPv4Address):
        return address
    return (
        IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour or address
    )


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    ordinary = address in _UNICAST if address.version == 6 else address not in _PROTOCOL_ASSIGNMENTS
    return ordinary and address.is_global and not address.is_multicast


# One attempt at a webhook, signed as Standard Webhooks says.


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
