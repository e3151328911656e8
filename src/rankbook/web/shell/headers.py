"""The headers that keep a page to itself. A view that must differ sets the header first."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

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
