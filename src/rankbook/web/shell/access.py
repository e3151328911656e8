"""Private by default: a route is served only if its view says who may use it, with `@needs(Right…)` or `@public`."""

import logging
from collections.abc import Callable
from enum import Enum
from typing import Any, TypeAlias, TypeVar
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from rankbook.club.accounts.models import User
from rankbook.club.accounts.rights import Right
from rankbook.club.book.operation import Actor
from rankbook.club.book.players import find_player
from rankbook.model.players import PlayerId

ViewT = TypeVar("ViewT", bound=Callable[..., Any])


class Unsigned(Enum):
    """Routes that need no sign-in."""

    PUBLIC = "public"
    """Open to anybody, or guarded by the view itself, as with a secret in the link."""
    TOKEN = "token"
    """The API, whose every operation checks a token's scope."""


Access: TypeAlias = Right | Unsigned


def needs(access: Access) -> Callable[[ViewT], ViewT]:
    def declare(view: ViewT) -> ViewT:
        view.__dict__["access"] = access
        return view

    return declare


def public(view: ViewT) -> ViewT:
    return needs(Unsigned.PUBLIC)(view)


def access_of(view: Callable[..., Any]) -> Access | None:
    return getattr(view, "access", None)


def rights_of(request: HttpRequest) -> frozenset[Right]:
    user = getattr(request, "user", None)
    return user.rights if isinstance(user, User) else frozenset()


def own_player(request: HttpRequest) -> PlayerId | None:
    player = signed_in(request).player_id
    return player and find_player(player).id


def signed_in(request: HttpRequest) -> User:
    """The person behind a view that `needs` a right."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def actor_of(request: HttpRequest) -> Actor:
    """The same person, as the record book's operations take them."""
    return signed_in(request).actor


class Gate(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: object) -> HttpResponse | None:
        access = access_of(view)
        if access is None:
            logging.getLogger(__name__).error("%s is refused: it declares neither @needs nor @public.", view.__name__)
            raise PermissionDenied
        if isinstance(access, Unsigned) or access in rights_of(request):
            return None
        if request.user.is_authenticated:
            raise PermissionDenied
        if page := request.headers.get("HX-Current-URL"):
            return HttpResponseClientRedirect(redirect_to_login(_path_of(page)).url)
        # A form's target may answer nothing but POST, so the way back is to the page that held the form.
        back = request.get_full_path() if request.method == "GET" else _path_of(request.headers.get("Referer", ""))
        return redirect_to_login(back)


def _path_of(url: str) -> str:
    try:
        return urlsplit(url)._replace(scheme="", netloc="").geturl() or "/"
    except ValueError:
        return "/"
