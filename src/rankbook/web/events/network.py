"""Letting the hall's phones reach a server that was started for this computer alone."""

import ipaddress
import socket
import threading
from contextlib import suppress
from typing import NamedTuple

import ifaddr
from django.conf import settings

from rankbook.model.reasons import Reason, Refusal
from rankbook.web.events.showing import answer_unchanged
from rankbook.web.hosting import LARGEST_FROM_PHONE, waitress_server
from rankbook.web.settings import setting

_VIRTUAL = ("docker", "veth", "br-", "virbr", "vmnet", "vmware", "virtual", "tun", "utun", "tap")
_listening: set[str] = set()
_turn = threading.Lock()


class Network(NamedTuple):
    address: str
    """This computer's, on it."""
    name: str


def networks() -> list[Network]:
    """The local ones that this computer is on, the likeliest first."""
    found = [
        Network(ip.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and (address := ipaddress.ip_address(ip.ip)).is_private
        if not (address.is_loopback or address.is_link_local)
    ]
    return sorted(found, key=lambda network: any(word in network.name.lower() for word in _VIRTUAL))


def can_let_in() -> bool:
    """Not under another web server, nor where `--host` has named one address."""
    return bool(bound := setting("BOUND")) and bound[0] in ("127.0.0.1", "0.0.0.0")


def let_phones_in(address: str) -> None:
    """Answers on this address of the computer too, until Rankbook stops, and makes links with it."""
    if not can_let_in() or address not in (network.address for network in networks()):
        raise Refusal(Reason("day.network_gone"))
    host, port = setting("BOUND")
    with _turn:
        if host != "0.0.0.0" and address not in _listening:
            _serve(address, port)
            _listening.add(address)
        settings.NETWORK_URL = f"http://{address}:{port}"


def resume() -> str:
    """After a restart, lets phones in as before, if an event still runs and the computer is on the same network."""
    from rankbook.club.events.planning import hall_addresses

    for address in hall_addresses():
        with suppress(Refusal):
            let_phones_in(address)
    return str(setting("NETWORK_URL"))


def _serve(address: str, port: int) -> None:
    from django.core.wsgi import get_wsgi_application

    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        raise Refusal(Reason("day.network_refused", cause=error.strerror or "")) from error
    server = waitress_server(get_wsgi_application(), answer_unchanged, listener, LARGEST_FROM_PHONE)
    threading.Thread(target=server.run, daemon=True).start()
