"""Addresses by which other devices reach this server, and those that they ask from."""

import ipaddress
from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from rankbook.web.settings import setting


def client_address(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))


def can_quit(request: HttpRequest) -> bool:
    """Only where there is no window to close, and only from this computer: never from a phone in the hall."""
    return bool(setting("DESKTOP_KEY")) and client_address(request) == "127.0.0.1"


def only_this_computer(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def shared_url(request: HttpRequest, path: str) -> str:
    """A link for somebody else's device. The teacher's own browser says 127.0.0.1, which no phone can open."""
    url = request.build_absolute_uri(path)
    return f"{network}{path}" if (network := setting("NETWORK_URL")) and only_this_computer(url) else url


def own_path(asked: str, otherwise: str) -> str:
    """Where a visitor asked to go next, if that is on this site; else the route of that name."""
    return asked if asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None) else reverse(otherwise)
