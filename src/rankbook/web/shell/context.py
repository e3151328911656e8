"""What every template can use."""

from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from rankbook.web.navigation import menu
from rankbook.web.settings import setting
from rankbook.web.shell.access import rights_of
from rankbook.web.shell.addresses import can_quit
from rankbook.web.shell.club import club_of, usage_of


def shell(request: HttpRequest) -> dict[str, Any]:
    """Lazy, so that a fragment that shows no menu asks the database nothing for it."""
    return {
        "demo": setting("DEMO"),
        "can_quit": can_quit(request),
        "in_start_menu": bool(setting("DESKTOP_KEY")),
        "club": SimpleLazyObject(lambda: club_of(request)),
        "uses": SimpleLazyObject(lambda: usage_of(request)),
        "can": SimpleLazyObject(lambda: dict.fromkeys(map(str, rights_of(request)), True)),
        "menu": SimpleLazyObject(lambda: menu(request)),
    }
