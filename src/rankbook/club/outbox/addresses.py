"""Where a webhook may go: to the public internet, and to the networks that the operator allows."""

import os
import re
import socket
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from rankbook.club.outbox.failures import Unreachable, unreachable
from rankbook.model.reasons import Reason, Refusal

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
