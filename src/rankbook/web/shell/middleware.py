"""What every request passes through: the headers that keep a page to itself, and its language."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation.trans_real import parse_accept_lang_header

from rankbook.web.api.problems import is_api
from rankbook.web.shell.club import club_of
from rankbook.wording.languages import supported

# The headers that keep a page to itself. A view that must differ sets the header first.


POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def protect(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.setdefault("Content-Security-Policy", POLICY)
        # On a shared laptop, Back after signing out must show no child's details.
        response.setdefault("Cache-Control", "no-store")
        if request.is_secure():
            response.setdefault("Cross-Origin-Opener-Policy", "same-origin")
        return response

    return middleware


# Which language a request is answered in.


_A_YEAR = 365 * 24 * 3600


class Languages(MiddlewareMixin):
    """That of `?language=`, which the device then remembers; else the browser's; else the club's."""

    def process_request(self, request: HttpRequest) -> None:
        translation.activate(translation.to_language(_asked_for(request) or "en"))

    def process_view(self, request: HttpRequest, *arguments: object) -> None:
        if not (_asked_for(request) or is_api(request) or request.path == reverse("home:health")):
            translation.activate(translation.to_language(club_of(request).language))

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # A list in a frame on another site is given its language by that site, and not by the visitor.
        if (chosen := _switched_to(request)) and request.headers.get("Sec-Fetch-Dest") != "iframe":
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                chosen,
                max_age=_A_YEAR,
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
        response.setdefault("Content-Language", translation.get_language())
        patch_vary_headers(response, ["Accept-Language"])
        translation.deactivate()
        return response


def _switched_to(request: HttpRequest) -> str | None:
    return supported(request.GET.get("language", "")[:20])


def _asked_for(request: HttpRequest) -> str | None:
    remembered = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")[:20]
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    wanted = [remembered, *(code for code, weight in accepted if weight)]
    return _switched_to(request) or next(filter(None, map(supported, wanted)), None)
