"""What the server logs. Logs are pasted into bug reports, so names and the secrets of links stay out of them."""

import logging
import re
from traceback import format_tb
from typing import Any

from django.http import HttpRequest

from rankbook.club.config import public_url
from rankbook.club.database import trouble
from rankbook.web.shell.addresses import client_address
from rankbook.wording import say

_SECRET_IN_PATH = re.compile(r"(?<=/)[\w-]{22,}")
_ABOUT_CODE = (AttributeError, ImportError, NameError, TypeError)
"""The messages of other exceptions may quote a value, such as a child's name."""

_security = logging.getLogger("rankbook.security")
_security.setLevel(logging.INFO)


def note(request: HttpRequest, event: str, account: Any = None) -> None:
    """A line for a public server's operator, by default about whoever asks. A teacher's window is spared them."""
    if public_url():
        number = getattr(account or getattr(request, "user", None), "pk", None)
        route = request.resolver_match.view_name if request.resolver_match else "-"
        _security.info(
            "security=%s account=%s address=%s route=%s", event, number or "-", client_address(request), route
        )


class WithoutSecrets(logging.Formatter):
    default_time_format = "%Y-%m-%dT%H:%M:%S%z"
    default_msec_format = None

    def formatException(self, ei: Any) -> str:
        """Trouble with the disk or the database is no bug, and gets its remedy in place of a traceback."""
        if reason := trouble(error := ei[1]):
            return say(reason)
        chain: list[BaseException] = []
        while error is not None and error not in chain:
            chain.insert(0, error)
            error = error.__cause__ or error.__context__
        return "\n\n".join(map(_traceback, chain))

    def formatMessage(self, record: logging.LogRecord) -> str:
        return _SECRET_IN_PATH.sub("…", super().formatMessage(record))


def _traceback(error: BaseException) -> str:
    said = error if isinstance(error, _ABOUT_CODE) else getattr(error, "strerror", None)
    frames = "".join(format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}{f': {said}' if said else ''}"
