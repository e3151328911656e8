"""What the operator of a public server sets in its environment, as settings of Django and of waitress."""

import os
from typing import Any
from urllib.parse import urlsplit

from django.core import checks

from rankbook.club.config import public_url
from rankbook.model.reasons import Reason, Refusal

_REQUESTS_A_MINUTE = 30_000
_YEAR = 365 * 24 * 3600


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
