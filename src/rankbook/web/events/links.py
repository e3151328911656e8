"""The links and QR codes by which the hall reaches an event."""

import ipaddress
import socket
import threading
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.events.entering import Question, questions
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.planning import edit_hall, renew_key
from rankbook.club.fees.accounts import entry_price
from rankbook.model.events import Sport
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.events.entries import QUESTIONS
from rankbook.web.events.pages import found, page
from rankbook.web.events.showing import answer_unchanged
from rankbook.web.hosting import LARGEST_FROM_PHONE, waitress_server
from rankbook.web.settings import setting
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.addresses import only_this_computer, shared_url
from rankbook.web.shell.words import refusals_told

# Letting the hall's phones reach a server that was started for this computer alone.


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


# The links and QR codes by which the hall reaches an event.


_KEYS: tuple[Literal["hall_key", "volunteer_key", "sign_up_key"], ...] = ("hall_key", "volunteer_key", "sign_up_key")


@needs(Right.ORGANISE)
def hall(request: HttpRequest, pk: int) -> HttpResponse:
    state = found(pk)
    if request.method == "POST":
        with refusals_told(request):
            _change(request, pk)
        return redirect("events:hall", pk)
    day = state.managed
    routes = {"family": day.hall_key, "wall": day.hall_key, "volunteer": day.volunteer_key, "sign-up": day.sign_up_key}
    urls = {
        name.replace("-", "_"): shared_url(request, reverse(f"hall:{name}", args=[key])) for name, key in routes.items()
    }
    is_here = can_let_in() and only_this_computer(request.build_absolute_uri())
    host = urlsplit(urls["wall"]).hostname
    others = [it for it in networks() if it.address != host] if is_here else []
    unreachable = only_this_computer(urls["wall"])
    asked, is_go = questions(state), state.tournament.sport is Sport.GO
    asks = [(it, label, it in asked) for it, label in QUESTIONS.items() if is_go or it is not Question.CERTIFICATE]
    context = {"urls": urls, "unreachable": unreachable, "networks": others, "host": host, "asks": asks}
    return page(request, state, "hall", "hall", price=entry_price(pk), **context)


@needs(Right.RECORD)
def wall(request: HttpRequest, pk: int) -> HttpResponse:
    """Where a wall screen that is signed in finds its new address."""
    return redirect("hall:wall", get_object_or_404(ManagedEvent, pk=pk).hall_key)


def _change(request: HttpRequest, pk: int) -> None:
    actor, given = actor_of(request), request.POST
    if "announcement" in given:
        edit_hall(actor, pk, announcement="" if "clear" in given else given["announcement"])
    if "full_names" in given:
        edit_hall(actor, pk, full_names=bool(given["full_names"]))
    if "signing_up" in given:
        edit_hall(actor, pk, signing_up=bool(given["signing_up"]))
    if "asking" in given:
        edit_hall(actor, pk, sign_up_asks=[it.value for it in Question if it in given.getlist("asks")])
        messages.success(request, _("Saved."))
    for key in _KEYS:
        if given.get("renew") == key:
            renew_key(actor, pk, key)
            messages.success(request, _("There is a new link. The old one no longer works."))
    if address := given.get("address"):
        let_phones_in(address)
        edit_hall(actor, pk, address=address)
        messages.success(request, _("Phones on the same network can now open the codes below."))
